package git

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// read gives the files their content on both sides, as the workspace would have held it.
func (r repository) read(ctx context.Context, w *workspace.Workspace, files []differingFile) (diff Diff, err error) {
	root, err := os.OpenRoot(w.Dir())
	if err != nil {
		return diff, err
	}
	defer root.Close()
	conversions, err := r.conversions(ctx, files)
	if err != nil {
		return diff, err
	}
	sizes, err := r.sizes(ctx, files)
	if err != nil {
		return diff, err
	}
	var kept []differingFile
	var paths []string
	secrets, total := w.Secrets(), 0
	for _, file := range files {
		info, _ := workspace.Lstat(root, file.path)
		size := 0
		if info != nil {
			size = int(info.Size())
		}
		isHidden := w.IsProtected(file.path) || slices.Contains(secrets, file.path)
		isAbsent := file.isListed && info == nil // from a sparse checkout
		if isHidden || isAbsent || file.isNested || conversions[file.path].isFiltered || max(size, sizes[file.old.blob]) > maxDiffFile {
			diff.LeftOut = append(diff.LeftOut, file.path)
			continue
		}
		kept, paths, total = append(kept, file), append(paths, file.path), total+size+sizes[file.old.blob]
	}
	if total > maxDiffBytes {
		return diff, locale.Errorf("the changed files hold over %d MB; ignore what is generated, or review a folder with -C", maxDiffBytes>>20)
	}
	news, err := w.VersionsAt(root, paths, maxDiffText)
	if err != nil {
		return diff, err
	}
	contents, err := r.contents(ctx, kept, sizes)
	if err != nil {
		return diff, err
	}
	hasModes := r.setting(ctx, "core.fileMode", "true")
	for i, file := range kept {
		content := contents[file.old.blob]
		if conversions[file.path].endsLines && workspace.IsText(content) && !strings.Contains(content, "\r") {
			now, _ := w.Text(news[i])
			content = patch.WithLineEndsOf(now, content)
		}
		old, err := oldVersion(w, file.old, content, news[i], hasModes)
		if err != nil {
			return diff, err
		}
		if !old.HasContentOf(news[i]) || old.Mode != news[i].Mode {
			diff.Changes = append(diff.Changes, patch.Between(file.path, old, news[i]))
		}
	}
	for i, source := range workspace.Sources(diff.Changes, w.Text) {
		if diff.Changes[i].Created && diff.Changes[source].Deleted {
			diff.Changes[i].From = diff.Changes[source].Path
		}
	}
	return diff, nil
}

// oldVersion has the mode of today's file, unless git has seen that change.
func oldVersion(w *workspace.Workspace, v version, content string, now patch.Version, hasModes bool) (patch.Version, error) {
	if !v.exists() {
		return patch.Version{}, nil
	}
	old := patch.Version{Exists: true, Text: content, Mode: 0o644}
	switch isExecutable := v.mode == executableMode; {
	case v.mode == linkMode:
		old.Mode = fs.ModeSymlink
	case now.IsFile() && (!hasModes || isExecutable == (now.Mode&0o100 != 0)):
		old.Mode = now.Mode
	case isExecutable:
		old.Mode = 0o755
	}
	if len(content) <= maxDiffText && workspace.IsText(content) {
		return old, nil
	}
	hashes, err := w.Blobs().Put(func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil })
	if err != nil {
		return old, err
	}
	old.Text, old.Blob = "", hashes[0]
	return old, nil
}

// conversion is what git does to a file on its way into a commit.
type conversion struct {
	endsLines  bool
	isFiltered bool // its old content would take a program to restore, which may decrypt or download
}

func (r repository) conversions(ctx context.Context, files []differingFile) (map[string]conversion, error) {
	var paths strings.Builder
	for _, file := range files {
		paths.WriteString(file.path + "\x00")
	}
	output, err := r.run(ctx, paths.String(), "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", "eol", "text")
	autocrlf, _ := r.line(ctx, "", "config", "core.autocrlf")
	isAutomatic := strings.EqualFold(autocrlf, "input") || r.setting(ctx, "core.autocrlf", "false")
	all := map[string]conversion{}
	for answer := range slices.Chunk(strings.Split(output, "\x00"), 3) {
		if len(answer) < 3 {
			continue
		}
		c, isSet := all[answer[0]], answer[2] != "unspecified" && answer[2] != "unset"
		switch answer[1] {
		case "eol":
			c.endsLines = isSet
		case "text":
			c.endsLines = answer[2] != "unset" && (c.endsLines || isSet || isAutomatic)
		default:
			c.isFiltered = c.isFiltered || isSet
		}
		all[answer[0]] = c
	}
	return all, err
}

func oldBlobs(files []differingFile) string {
	var blobs strings.Builder
	for _, file := range files {
		if file.old.exists() && !file.isNested {
			blobs.WriteString(file.old.blob + "\n")
		}
	}
	return blobs.String()
}

// sizes are those of the old versions, by blob.
func (r repository) sizes(ctx context.Context, files []differingFile) (map[string]int, error) {
	output, err := r.run(ctx, oldBlobs(files), "cat-file", "--batch-check=%(objectname) %(objectsize)")
	sizes := map[string]int{}
	for line := range strings.Lines(output) {
		blob, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		if sizes[blob], err = strconv.Atoi(size); err != nil {
			return nil, locale.Errorf("git lacks the object %s; fetch it first", blob)
		}
	}
	return sizes, err
}

// contents are those of the old versions, by blob.
func (r repository) contents(ctx context.Context, files []differingFile, sizes map[string]int) (map[string]string, error) {
	rest, err := r.run(ctx, oldBlobs(files), "cat-file", "--batch=%(objectname)")
	contents := map[string]string{}
	for rest != "" {
		blob, body, _ := strings.Cut(rest, "\n")
		size := min(sizes[blob], len(body))
		contents[blob], rest = body[:size], strings.TrimPrefix(body[size:], "\n")
	}
	return contents, err
}
