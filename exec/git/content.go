package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// hasher gives versions the blobs that git add would, with one call of git for all that need no conversion.
type hasher struct {
	*work
	scratch   string
	committed versions
	contents  map[[2]string]*content // by path and hash
}

type content struct {
	path    string
	isLink  bool
	write   func(io.Writer) error
	holders []*version
}

func (h *hasher) add(holder *version, path string, v patch.Version, write func(io.Writer) error) {
	switch {
	case !v.Exists:
		return
	case v.IsLink():
		holder.mode = linkMode
	case v.Mode == 0 || !h.hasModes:
	case v.Mode&0o100 != 0:
		holder.mode = executableMode
	default:
		holder.mode = plainMode
	}
	key := [2]string{path, v.Hash() + strconv.FormatBool(v.IsLink())}
	if h.contents[key] == nil {
		h.contents[key] = &content{path: path, isLink: v.IsLink(), write: write}
	}
	h.contents[key].holders = append(h.contents[key].holders, holder)
}

func (c *content) setBlob(blob string) {
	for _, holder := range c.holders {
		holder.blob = blob
	}
}

func (h *hasher) store(ctx context.Context) error {
	filtered, err := h.filteredPaths(ctx)
	if err != nil {
		return err
	}
	var plain []*content
	var plainFiles strings.Builder
	var converting errgroup.Group
	converting.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, c := range slices.Collect(maps.Values(h.contents)) {
		file := filepath.Join(h.scratch, strconv.Itoa(i))
		hasReturn, err := c.writeTo(file)
		if err != nil {
			return errors.Join(err, converting.Wait())
		}
		if c.isLink || !filtered[c.path] && (!hasReturn || h.keepsLineEnds(ctx, c.path)) {
			plain = append(plain, c)
			plainFiles.WriteString(file + "\n")
			continue
		}
		converting.Go(func() error {
			blob, err := h.line(ctx, "", "hash-object", "-w", "--path="+c.path, "--", file)
			c.setBlob(blob)
			return err
		})
	}
	output, err := h.run(ctx, plainFiles.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	for i, blob := range strings.Fields(output) {
		plain[i].setBlob(blob)
	}
	return cmp.Or(converting.Wait(), err, h.failure)
}

// filteredPaths are those whose content git may change in more than its line ends.
func (h *hasher) filteredPaths(ctx context.Context) (map[string]bool, error) {
	var paths strings.Builder
	for path := range h.byPath {
		paths.WriteString(path + "\x00")
	}
	output, err := h.run(ctx, paths.String(), "check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding")
	filtered := map[string]bool{}
	for answer := range slices.Chunk(strings.Split(output, "\x00"), 3) {
		if len(answer) == 3 && answer[2] != "unspecified" && answer[2] != "unset" {
			filtered[answer[0]] = true
		}
	}
	return filtered, err
}

// keepsLineEnds is true, as with git add, of a file that was committed with CRLF, under this name or the one before.
func (h *hasher) keepsLineEnds(ctx context.Context, path string) bool {
	head := h.committed[path]
	if source := h.byPath[path][0].source; !head.exists() && source != nil {
		head = h.committed[source.Path]
	}
	text, isText := h.text(ctx, head)
	return isText && strings.Contains(text, "\r\n")
}

func (c *content) writeTo(path string) (hasReturn bool, err error) {
	file, err := os.Create(path)
	if err != nil {
		return false, err
	}
	var seen returnFinder
	err = errors.Join(c.write(io.MultiWriter(file, &seen)), file.Close())
	return bool(seen), err
}

// returnFinder becomes true once a carriage return is written to it.
type returnFinder bool

func (f *returnFinder) Write(data []byte) (int, error) {
	*f = *f || bytes.IndexByte(data, '\r') >= 0
	return len(data), nil
}

// text is a file's content, if that is text. Nothing counts as empty.
func (k *work) text(ctx context.Context, v version) (string, bool) {
	if !v.exists() || !v.isFile() {
		return "", !v.exists()
	}
	known, ok := k.texts[v.blob]
	if !ok {
		size, err := k.line(ctx, "", "cat-file", "-s", v.blob)
		if bytes, _ := strconv.Atoi(size); err == nil && bytes <= workspace.MaxFileSize {
			var text string
			if text, err = k.run(ctx, "", "cat-file", "blob", v.blob); workspace.IsText(text) {
				known = &text
			}
		}
		k.texts[v.blob], k.failure = known, cmp.Or(k.failure, err)
	}
	if known == nil {
		return "", false
	}
	return *known, true
}

// allText is the text of each version, if all have one.
func (k *work) allText(ctx context.Context, all ...version) (texts []string, ok bool) {
	for _, v := range all {
		text, isText := k.text(ctx, v)
		if !isText {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

func (k *work) storeText(ctx context.Context, text string) string {
	blob, err := k.line(ctx, text, "hash-object", "-w", "--no-filters", "--stdin")
	k.texts[blob], k.failure = &text, cmp.Or(k.failure, err)
	return blob
}
