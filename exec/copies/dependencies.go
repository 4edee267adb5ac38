package copies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"teamtui/exec/workspace"
)

// delivery is what a command changed in the dependency folders of one tree.
type delivery struct {
	*tree
	now     listing
	written listing
	tops    map[string]string // for each written path, the one that is put in place with all below it
	removed []string
}

// KeepDependencies puts what the command changed in dependency folders in the real place.
// All is written beside its place first, so a full disk changes nothing.
func (v *Visit) KeepDependencies() error {
	return v.with(func(a *area) error {
		var deliveries []*delivery
		var err error
		for _, t := range a.trees() {
			d := a.plan(t)
			deliveries = append(deliveries, d)
			if err = d.stage(); err != nil {
				break
			}
		}
		for _, d := range deliveries {
			if err == nil {
				err = d.commit()
			}
			d.clear()
		}
		if err != nil {
			// The cause is not wrapped, since a full disk here is the workspace's and not the copies'.
			return fmt.Errorf("the installed packages could not be kept: %s; mend that and run the command again", err.Error())
		}
		return nil
	})
}

func (a *area) plan(t *tree) *delivery {
	d := &delivery{tree: t, now: listingOf(t.scan(true)), written: listing{}, tops: map[string]string{}}
	for _, path := range sortedPaths(d.now) {
		it := d.now[path]
		top, isBelowTop := d.tops[workspace.ParentOf(path)]
		switch {
		case it.Kind != dependency:
			d.noteHidden(a.hiddenBy(path, it, d.now))
		case !it.isFile() && !it.isFolder():
			if it.Hides && !isBelowTop {
				d.removed = append(d.removed, path)
			}
		case isBelowTop:
			d.written[path], d.tops[path] = it, top
		case d.isNew(path, it):
			d.written[path], d.tops[path] = it, path
		}
	}
	for path, it := range t.seen {
		if it.Kind == dependency && !d.now[path].exists() {
			d.removed = append(d.removed, path)
		}
	}
	return d
}

func (d *delivery) noteHidden(hidden names) {
	for _, entry := range hidden {
		if entry.Dependency {
			d.removed = append(d.removed, entry.Path)
		}
	}
}

// isNew reports a file that was written, or a folder that has nothing in common with the real one.
func (d *delivery) isNew(path string, it item) bool {
	if d.overlay && it.isFolder() && (it.Hides || anyAbove(path, func(folder string) bool { return d.now[folder].Hides })) {
		return !it.same(d.seen[path])
	}
	return !it.same(d.seen[path]) && (it.isFile() || !itemOf(d.actual.Name(), path).isFolder())
}

func staged(top string) string   { return top + workspace.PendingSuffix }
func replaced(top string) string { return top + ".old" + workspace.PendingSuffix }

func (d *delivery) stage() error {
	target := func(path string) string { return staged(d.tops[path]) + path[len(d.tops[path]):] }
	d.clear()
	for _, path := range sortedPaths(d.written) {
		var err error
		if parent := workspace.ParentOf(path); d.tops[path] == path && parent != "" {
			err = d.actual.MkdirAll(parent, 0o777)
		}
		if it := d.written[path]; err == nil && it.isFolder() {
			err = d.actual.Mkdir(target(path), it.Mode.Perm()|0o700)
		}
		if err != nil {
			return err
		}
	}
	_, _, err := copyFiles(context.Background(), d.root, d.actual, d.written, d.inward.reversed(), target)
	return err
}

func (d *delivery) commit() error {
	slices.SortFunc(d.removed, comparePaths)
	for _, path := range slices.Backward(d.removed) {
		var err error
		if d.overlay {
			err = removeBelow(d.actual, path)
		} else if err = d.actual.Remove(path); d.seen[path].isFolder() {
			err = nil // it holds what the human has installed meanwhile
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
			return err
		}
		delete(d.seen, path)
	}
	for path, top := range d.tops {
		if path == top {
			if err := swap(d.actual, top, d.written[top].isFolder()); err != nil {
				return err
			}
		}
		d.seen[path] = d.written[path]
	}
	return nil
}

// swap puts what was staged in its place. Only a file can be renamed over a file.
func swap(root *os.Root, top string, isFolder bool) error {
	var err error
	if old := itemOf(root.Name(), top); old.isFolder() || old.exists() && isFolder {
		err = root.Rename(top, replaced(top))
	}
	return cmp.Or(err, root.Rename(staged(top), top))
}

func (d *delivery) clear() {
	for path, top := range d.tops {
		if path == top {
			// Their names keep what stays of them out of every listing.
			_, _ = removeBelow(d.actual, staged(top)), removeBelow(d.actual, replaced(top))
		}
	}
}
