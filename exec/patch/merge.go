package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Merge combines two changes to base, or reports that they touch the same lines.
func Merge(base, ours, theirs string) (merged string, ok bool) {
	return mergeEdits(base, udiff.Lines(base, ours), udiff.Lines(base, theirs))
}

// MergeStrictly is Merge for a result that nobody will look at. It also refuses an insertion
// among lines that the other side changed, and two in one place, since one is often the other, edited.
func MergeStrictly(base, ours, theirs string) (merged string, ok bool) {
	one, other := udiff.Lines(base, ours), udiff.Lines(base, theirs)
	for _, edit := range one {
		if !slices.Contains(other, edit) && Collides(edit, other) {
			return "", false
		}
	}
	return mergeEdits(base, one, other)
}

// Collides reports whether an edit overlaps one of the others, or inserts where one does.
func Collides(edit udiff.Edit, others []udiff.Edit) bool {
	return slices.ContainsFunc(others, func(other udiff.Edit) bool {
		return edit.Start < other.End && other.Start < edit.End || edit.Start == other.Start && edit.End == other.End
	})
}

func mergeEdits(base string, ours, theirs []udiff.Edit) (string, bool) {
	edits, ok := udiff.Merge(ours, theirs)
	isOpen := false // the last line has no line end, so what follows would join it
	for _, edit := range edits {
		if edit.New != "" {
			ok, isOpen = ok && !isOpen, !strings.HasSuffix(edit.New, "\n")
		}
	}
	if !ok {
		return "", false
	}
	merged, err := udiff.Apply(base, edits)
	return merged, err == nil
}

// OutdatedError means that files changed after the changes were staged, and nothing was written.
type OutdatedError struct {
	Changes   []Change // all of them, against today's files
	Merged    []string // paths in which both changes survive
	Conflicts []string // paths in which Changes would replace the other change
}

func (e *OutdatedError) Error() string {
	return strings.Join(slices.Concat(e.Merged, e.Conflicts), ", ") + " changed meanwhile"
}

// Onto makes the same edit to another version of the file. Where that cannot be, the result is the change's own.
func (c Change) Onto(other Version) Version {
	next := c.New()
	if c.IsText() && !c.Created && !c.Deleted && other.IsFile() && other.Blob == "" {
		if text, ok := Merge(c.Before, c.After, other.Text); ok {
			next.Text = text
		}
	}
	return next
}
