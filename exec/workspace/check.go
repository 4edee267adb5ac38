package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"

	"golang.org/x/sys/unix"
)

// checker decides whether changes can be written, before any is.
type checker struct {
	*batch
	secrets  []string
	deleted  map[string]bool
	byFolded map[string]string // deleted paths, by their lower case
	written  map[string]bool
}

// check returns the changes that are not on disk yet, or the reason to write none.
func (b *batch) check() ([]swap, error) {
	c := checker{batch: b, secrets: b.Secrets(), deleted: map[string]bool{}, byFolded: map[string]string{}, written: map[string]bool{}}
	for _, change := range b.changes {
		if c.deleted[change.Path] || c.written[change.Path] {
			return nil, fmt.Errorf("%s is changed twice", change.Path)
		} else if c.written[change.Path] = !change.Deleted; change.Deleted {
			c.deleted[change.Path], c.byFolded[strings.ToLower(change.Path)] = true, change.Path
		}
	}
	var swaps []swap
	var stale []int
	mergedWith := map[int]string{} // hashes
	outdated := &patch.OutdatedError{Changes: slices.Clone(b.changes)}
	for i, change := range b.changes {
		if change.Created && change.Deleted {
			continue
		}
		s, result, err := c.fit(i)
		if err != nil {
			return nil, err
		}
		now, next, seen := s.old, s.next, s.seen
		switch {
		case result == merging:
			outdated.Merged, mergedWith[i] = append(outdated.Merged, change.Path), now.Hash()
			outdated.Changes[i].After, outdated.Changes[i].AfterBlob = next.Text, next.Blob
		case result == conflicting:
			outdated.Conflicts = append(outdated.Conflicts, change.Path)
		case markOf(now) != markOf(next):
			if err := c.checkWritable(change, now, seen); err != nil {
				return nil, describe(change.Path, err)
			}
			swaps = append(swaps, swap{i, now, c.withModeOfSource(change, next), seen})
		}
		if result != fitting {
			if stale = append(stale, i); change.AfterMode != 0 {
				outdated.Changes[i].AfterMode = next.Mode
			}
		}
	}
	if len(stale) > 0 {
		return nil, b.rebase(outdated, stale, mergedWith)
	}
	return swaps, nil
}

// fit lays a change onto today's file. A save between reading its hash and its text only looks like a conflict.
func (c *checker) fit(index int) (swap, fit, error) {
	for tries := 1; ; tries++ {
		now, seen, err := c.look(c.changes[index])
		if err != nil {
			return swap{}, conflicting, err
		}
		next, result := c.onto(c.changes[index], now, patch.Merge)
		if result != conflicting || tries == mostTries || !c.wasSavedSince(index, seen) {
			return swap{index, now, next, seen}, result, nil
		}
	}
}

// rebase has the stale changes start from today's files, and returns the error that tells of them.
func (b *batch) rebase(outdated *patch.OutdatedError, stale []int, mergedWith map[int]string) error {
	paths := make([]string, len(stale))
	for n, i := range stale {
		paths[n] = b.changes[i].Path
	}
	found, err := b.VersionsAt(b.root, paths, MaxFileSize)
	if err != nil {
		return err
	}
	for n, i := range stale {
		change, now := &outdated.Changes[i], found[n]
		if hash, isMerged := mergedWith[i]; isMerged && hash != now.Hash() {
			*change = b.changes[i] // saved again since, so the merge would undo that; the next try merges anew
			continue
		}
		if change.BeforeMode == 0 && change.AfterMode == 0 && !now.IsLink() {
			now.Mode = 0 // the change stays one of content alone
		}
		change.Before, change.BeforeBlob, change.BeforeMode, change.Created = now.Text, now.Blob, now.Mode, !now.Exists
	}
	return outdated
}

// look is Look for a path that may be written.
func (c *checker) look(change patch.Change) (patch.Version, fs.FileInfo, error) {
	path := change.Path
	if !filepath.IsLocal(path) || filepath.Clean(path) != path || path == "." {
		return patch.Version{}, nil, fmt.Errorf("%s is no plain path inside the workspace", path)
	}
	if _, isSecret := slices.BinarySearch(c.secrets, path); isSecret || c.IsProtected(path) {
		return patch.Version{}, nil, fmt.Errorf("%s is protected from the team; leave it out, and change it yourself", path)
	}
	now, seen, err := Look(c.root, path)
	if err != nil {
		return now, seen, err
	}
	// Where the file system ignores case, the old name of a renamed file answers to the new one.
	if former, ok := c.byFolded[strings.ToLower(path)]; ok && change.Created && now.Exists {
		if info, _ := Lstat(c.root, former); info != nil && os.SameFile(info, seen) && !c.isListed(path) {
			return patch.Version{}, seen, nil
		}
	}
	if now.IsLink() && change.Old().IsFile() && !change.New().IsLink() {
		return now, seen, fmt.Errorf("%s now leads to %s, by a symlink; have the change made to that file", path, c.through(path))
	}
	return now, seen, nil
}

func (c *checker) isListed(path string) bool {
	names, _ := fs.ReadDir(c.root.FS(), filepath.Dir(path))
	return slices.ContainsFunc(names, func(name fs.DirEntry) bool { return name.Name() == filepath.Base(path) })
}

func (c *checker) through(path string) string {
	return strings.TrimPrefix(RealPath(filepath.Join(c.dir, path)), c.dir+"/")
}

func (c *checker) checkWritable(change patch.Change, now patch.Version, seen fs.FileInfo) error {
	nearest := ""
	for folder := range downTo(ParentOf(change.Path)) {
		info, err := c.root.Lstat(folder)
		switch {
		case c.written[folder] && !change.Deleted:
			return fmt.Errorf("%s is written as a file too; drop one of the two", folder)
		case err != nil || c.deleted[folder] || nearest != ParentOf(folder):
		case info.IsDir():
			nearest = folder
		case info.Mode()&fs.ModeSymlink != 0:
			return fmt.Errorf("it now leads to %s, by a symlink; have the change made to that file", c.through(change.Path))
		default:
			return fmt.Errorf("%s is a file and not a folder; move it first", folder)
		}
	}
	// A change that knows the mode comes from a command, which has dealt with it.
	knowsMode := change.BeforeMode == now.Mode && (change.Deleted || change.AfterMode != 0)
	switch {
	case unix.Access(filepath.Join(c.dir, nearest), unix.W_OK) != nil:
		return errors.New("its folder is read-only; make that writable first")
	case now.IsFile() && now.Mode&0o200 == 0 && !knowsMode:
		return errors.New("it is read-only; make it writable first")
	case seen == nil || now.Exists:
	case seen.IsDir():
		if file := firstFile(c.root, change.Path, func(path string) bool { return c.deleted[path] }); file != "" {
			return fmt.Errorf("it is a folder that holds %s; move that first", file)
		}
	case seen.Mode().Type()&^fs.ModeSymlink != 0:
		return errors.New("it is a special file; move it first")
	}
	return nil
}

func (c *checker) withModeOfSource(change patch.Change, next patch.Version) patch.Version {
	if next.Exists && next.Mode == 0 && change.From != "" {
		if info, _ := Lstat(c.root, change.From); info != nil && info.Mode().IsRegular() {
			next.Mode = info.Mode().Perm()
		}
	}
	return next
}
