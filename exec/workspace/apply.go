package workspace

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"teamtui/exec/patch"
)

// Apply is ApplyOnce for a write that nothing will resume. What it keeps counts as changed just after it.
func (w *Workspace) Apply(changes []patch.Change) error {
	_, err := w.ApplyOnce("", changes)
	return err
}

// ApplyOnce writes the changes, and removes the folders that they empty. It writes nothing if one of them
// is refused or outdated. Once it has begun it goes to the end, merging with whatever is edited meanwhile.
// Where that fails the edit stays, and the path is in kept.
//
// Calling it again completes a call that was interrupted. If id is that of a finished call it writes
// nothing, so a caller that died before noting the result gets it again, whatever became of the files.
func (w *Workspace) ApplyOnce(id string, changes []patch.Change) (kept []string, err error) {
	key := keyOf(changes)
	err = w.inBatch(changes, func(b *batch) (err error) {
		r := w.loadReceipt(key)
		switch {
		case r != nil && r.Finished && id != "" && r.ID == id:
		case r != nil && !r.Finished && b.hasWritten(r):
			r.ID, err = id, b.finish(key, r)
		default:
			b.discard()
			if r, err = b.begin(key, id, r); err == nil {
				err = b.finish(key, r)
			}
		}
		if err == nil {
			w.receipts[key], kept = r, r.Kept
		}
		return err
	})
	return kept, err
}

func (b *batch) hasWritten(r *receipt) bool {
	return b.has(begunMark) && slices.ContainsFunc(slices.Collect(maps.Keys(r.Written)), func(i int) bool { return !b.isDue(i) })
}

// begin checks and stages everything, and then writes what is still as it was checked.
func (b *batch) begin(key, id string, earlier *receipt) (*receipt, error) {
	swaps, err := b.check()
	if err != nil {
		return nil, err
	}
	r := &receipt{ID: id, Written: map[int]modes{}, Folders: map[string]fs.FileMode{}}
	if earlier != nil && !earlier.Finished && earlier.Written != nil { // its batch may have been cleaned away
		r.Written, r.Folders = earlier.Written, earlier.Folders
	}
	if len(swaps) == 0 {
		return r, nil
	}
	if err := b.stage(swaps); err != nil {
		return nil, err
	}
	// Staging can take long, and an edit during it can still be shown to the human first.
	if slices.ContainsFunc(swaps, func(s swap) bool { return b.wasSavedSince(s.index, s.seen) }) {
		if _, err := b.check(); err != nil {
			return nil, err
		}
	}
	for _, s := range swaps {
		r.Written[s.index] = modes{s.old.Mode, s.next.Mode}
		for folder := range downTo(b.changes[s.index].Path) {
			if _, known := r.Folders[folder]; !known {
				r.Folders[folder] = FolderMode(b.root, folder)
			}
		}
	}
	b.saveReceipt(key, r)
	return r, b.run(swaps)
}

// mostTries bounds the merges with a file that the human saves again during each.
const mostTries = 10

// writeDue writes what is still due onto today's files, and reports whether another try could write more.
func (b *batch) writeDue(r *receipt, indices []int) (again bool, err error) {
	var swaps []swap
	for _, i := range indices {
		if !b.isDue(i) {
			continue
		}
		change := b.changes[i]
		now, seen, err := Look(b.root, change.Path)
		if err != nil {
			continue
		}
		if !now.Exists && change.AfterMode == 0 {
			change.AfterMode = r.Written[i].After // its source may have gone by now
		}
		next, result := b.onto(change, now, patch.MergeStrictly)
		if result == conflicting {
			again = again || b.wasSavedSince(i, seen)
		} else if markOf(next) != markOf(now) {
			swaps = append(swaps, swap{i, now, next, seen})
		} else if err := b.root.Remove(b.slot(i)); err != nil {
			return false, err
		}
	}
	if len(swaps) == 0 {
		return again, nil
	}
	if err := b.stage(swaps); err != nil {
		return false, err
	}
	return true, b.run(swaps)
}

func (b *batch) wasSavedSince(index int, seen fs.FileInfo) bool {
	now, _ := Lstat(b.root, b.changes[index].Path)
	return !isUnchanged(seen, now)
}

// finish writes what is still due, and closes the receipt.
func (b *batch) finish(key string, r *receipt) error {
	indices := slices.Sorted(maps.Keys(r.Written))
	for range mostTries {
		if again, err := b.writeDue(r, indices); err != nil {
			return err
		} else if !again {
			break
		}
	}
	emptied := map[string]bool{}
	for _, i := range indices {
		if change := b.changes[i]; b.isDue(i) {
			r.Kept = append(r.Kept, change.Path)
			delete(r.Written, i)
		} else if change.Deleted {
			for folder := range downTo(ParentOf(change.Path)) {
				emptied[folder] = true
			}
		}
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(emptied))) {
		RemoveEmpty(b.root, folder)
	}
	r.Kept, r.Finished = append(r.Kept, b.rescued...), true
	b.saveReceipt(key, r)
	return nil
}

// fit is how a change goes with what its path holds.
type fit int

const (
	fitting fit = iota
	merging
	conflicting
)

// onto gives what a change makes of the version that Look found. In a conflict that is the change's own.
func (b *batch) onto(change patch.Change, now patch.Version, merge func(base, ours, theirs string) (string, bool)) (patch.Version, fit) {
	old, next := change.Old(), change.New()
	if next.IsLink() {
		next.Mode = fs.ModeSymlink
	} else if next.Mode = next.Mode.Perm(); next.Exists && now.IsFile() {
		next.Mode = MergeModes(old.Mode, now.Mode, next.Mode)
	}
	switch {
	case now.HasContentOf(old), now.HasContentOf(next):
		return next, fitting
	case !old.IsFile() || !now.IsFile() || !next.IsFile():
		return next, conflicting
	}
	if old.HasContentOf(next) { // only the mode changes, which goes with any content
		if found, err := b.VersionsAt(b.root, []string{change.Path}, MaxFileSize); err == nil && found[0].HasContentOf(now) {
			found[0].Mode = next.Mode
			return found[0], merging
		}
		return next, conflicting
	}
	base, isBaseText := b.Text(old)
	theirs, isTheirsText := b.Text(next)
	if ours, isText := TextAt(b.root, change.Path, now.Hash()); isText && isBaseText && isTheirsText {
		if text, ok := merge(base, ours, theirs); ok {
			return patch.Version{Exists: true, Text: text, Mode: next.Mode}, merging
		}
	}
	return next, conflicting
}

// MergeModes changes in now the bits in which next differs from old. A mode of 0 is not known.
func MergeModes(old, now, next fs.FileMode) fs.FileMode {
	if old.Perm() == 0 || next == 0 {
		return cmp.Or(next, now)
	}
	changed := old ^ next
	return now&^changed | next&changed
}
