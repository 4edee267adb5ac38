package copies

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

const (
	// maxChanges is the most files that one command may change.
	maxChanges = 20_000
	// maxText is the most text that one command's changes hold themselves.
	maxText = 4 << 20
	// lostBase stands for content that was not recorded. Any two versions both replace its one line, so they never merge.
	lostBase = "(the file as it was, which teamtui does not hold)\n"
)

func checkCount(paths []string) error {
	if len(paths) <= maxChanges {
		return nil
	}
	counts, most := map[string]int{}, ""
	for _, path := range paths {
		top, _, _ := strings.Cut(path, "/")
		if counts[top]++; counts[top] > counts[most] {
			most = top
		}
	}
	return fmt.Errorf("%d files changed, %d of them in %s, and at most %d can be kept at once; change fewer, or add generated files to .gitignore",
		len(paths), counts[most], most, maxChanges)
}

func isSame(a, b patch.Version) bool { return a.Mode == b.Mode && a.Hash() == b.Hash() }

// changes reads the paths, which are marked if they are ignored, and takes them for reported.
func (a *area) changes(changed map[string]bool, inline int) (changes []patch.Change, err error) {
	if len(changed) == 0 {
		return nil, nil
	}
	w, paths := a.store.config.Workspace, sortedPaths(changed)
	if err := checkCount(paths); err != nil {
		return nil, err
	}
	// Ignored files come last, so that they take no room for text from the others.
	paths = slices.Concat(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return changed[path] }),
		slices.DeleteFunc(paths, func(path string) bool { return !changed[path] }))
	next, err := w.VersionsAt(a.files.root, paths, inline)
	if err != nil {
		return nil, err
	}
	current, err := a.currentVersions(paths, inline)
	if err != nil {
		return nil, err
	}
	outward := a.files.inward.reversed()
	for i, path := range paths {
		next[i].Text = outward.apply(next[i].Text)
		if old := a.oldVersion(path, current[path], next[i]); !isSame(old, next[i]) {
			change := patch.Between(path, old, next[i])
			change.Ignored = changed[path]
			changes = append(changes, change)
		}
	}
	markRenames(changes)
	if err := spill(w, changes, inline); err != nil {
		return nil, err
	}
	for i, path := range paths {
		a.known[path] = next[i]
		a.memory.Times[path] = placed{contentOf(next[i]), a.files.seen[path].Modified}
	}
	slices.SortFunc(changes, func(a, b patch.Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, a.memory.save()
}

// markRenames gives each deleted file to one new file at most. It reads no blob, of which there may be thousands.
func markRenames(changes []patch.Change) {
	sources := workspace.Sources(changes, func(v patch.Version) (string, bool) { return v.Text, v.Blob == "" && !v.IsLink() })
	taken := map[int]bool{}
	for i := range changes {
		source, found := sources[i]
		if c, old := &changes[i], changes[source]; found && !taken[source] && c.Created && old.Deleted && c.New().IsLink() == old.Old().IsLink() {
			c.From, taken[source] = old.Path, true
		}
	}
}

// currentVersions reads from the workspace the paths whose old version can only be there.
func (a *area) currentVersions(paths []string, inline int) (map[string]patch.Version, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, isKnown := a.known[path]
		return isKnown || !a.hadFile(path) && !itemOf(a.dir, path).isFile()
	})
	for tries := 1; ; tries++ {
		versions, err := a.store.config.Workspace.VersionsAt(a.files.actual, paths, inline)
		if errors.Is(err, fs.ErrNotExist) && tries < 5 { // the human has just removed one
			continue
		}
		current := map[string]patch.Version{}
		for i, v := range versions {
			current[paths[i]] = v
		}
		return current, err
	}
}

// oldVersion returns what the command found at a path. Where that is lost, it returns what makes Apply see a conflict.
func (a *area) oldVersion(path string, current, next patch.Version) patch.Version {
	if known, ok := a.known[path]; ok {
		return known
	}
	if _, isUnchanged := a.isUnchanged(path); isUnchanged {
		return current
	}
	old, isRecorded := a.recordedBase(path)
	switch {
	case isSame(current, next), isRecorded && old.Exists && includes(next, current, old):
		return current // the command saw the human's edit, which is then no part of its change
	case isRecorded:
		return old
	case current.Exists && next.Exists:
		return patch.Version{}
	}
	return patch.Version{Exists: true, Text: lostBase, Mode: 0o644}
}

// includes reports whether a version of a text has all the edits that another has made to their base.
func includes(version, other, base patch.Version) bool {
	if !version.Exists || !other.Exists || version.Blob != "" || other.Blob != "" || other.Mode != base.Mode {
		return false
	}
	merged, ok := patch.Merge(base.Text, other.Text, version.Text)
	return ok && merged == version.Text
}

// spill moves to the workspace's blobs the text that is ignored, too large, or beyond maxText.
func spill(w *workspace.Workspace, changes []patch.Change, inline int) error {
	var blobs []*string
	var contents []func() (io.ReadCloser, error)
	room := maxText
	for i := range changes {
		c := &changes[i]
		size := len(c.Before) + len(c.After)
		if !c.Ignored && size <= room && max(len(c.Before), len(c.After)) <= inline {
			room -= size
			continue
		}
		move := func(text, blob *string, mode fs.FileMode) {
			if content := *text; content != "" && mode&fs.ModeSymlink == 0 {
				*text, blobs = "", append(blobs, blob)
				contents = append(contents, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil })
			}
		}
		move(&c.Before, &c.BeforeBlob, c.BeforeMode)
		move(&c.After, &c.AfterBlob, c.AfterMode)
	}
	if len(blobs) == 0 {
		return nil
	}
	hashes, err := w.Blobs().Put(contents...)
	for i, hash := range hashes {
		*blobs[i] = hash
	}
	return err
}
