package patchtext

import (
	"slices"
	"strings"

	"teamtui/exec/patch"
)

// AreMade reports whether the change from one content to another plainly includes each hunk, at the place that it names.
// With nothing before, it reports whether the content is already as the hunks would leave it.
func AreMade(hunks []Hunk, before, after string) bool {
	was, is := linesOf(before), linesOf(after)
	shift := 0
	for _, hunk := range hunks {
		if hunk.Line > 0 {
			hunk.Line += shift
		}
		old, next := linesOf(hunk.Old()), linesOf(hunk.New())
		if !slices.Equal(old, next) && !hunk.isMade(was, is) {
			return false
		}
		shift += len(next) - len(old)
	}
	return true
}

func (h Hunk) isMade(before, after []string) bool {
	old, next := linesOf(h.Old()), linesOf(h.New())
	from, err := h.afterAnchors(after)
	if err != nil {
		return false
	}
	isPlaced := h.Line > 0 || from > 0
	start := max(from-1, 0)
	olds, nexts := places(after, old, start), places(after, next, start)
	// Where lines are only added, the old ones are still there, inside the new.
	olds = slices.DeleteFunc(olds, func(at int) bool {
		return len(next) > len(old) && slices.ContainsFunc(nexts, func(made int) bool { return made <= at && at+len(old) <= made+len(next) })
	})
	hasGained := len(places(after, next, 0)) > len(places(before, next, 0))
	hasLost := len(places(after, old, 0)) < len(places(before, old, 0))
	switch {
	case len(next) == 0:
		return hasLost && len(olds) == 0
	case len(nexts) == 0, !hasGained && !hasLost:
		return false
	case len(old) == 0 && isPlaced:
		at, _ := h.place(after, 0) // its anchors are found
		return slices.Contains(nexts, at)
	case len(olds) == 0:
		return true
	case h.Line > 0:
		return slices.Contains(nexts, h.Line-1) && !slices.Contains(olds, h.Line-1)
	}
	return isPlaced && nexts[0] < olds[0]
}

// places gives each index, from one on, at which lines have the wanted ones.
func places(lines, wanted []string, from int) (found []int) {
	for at := from; len(wanted) > 0 && at+len(wanted) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(wanted)], wanted) {
			found = append(found, at)
		}
	}
	return found
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, patch.ByteOrderMark)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
