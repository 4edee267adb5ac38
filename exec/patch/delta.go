package patch

import (
	"slices"
	"strings"
)

// The lines that are stored around an edit. A new secret is known by its surroundings, such as a key block's first line.
const editContext = 100

// Delta says which of some changes are stored only as they differ from earlier ones of the same path.
type Delta struct {
	Same  []int   `json:"same,omitempty"` // given by path alone
	Alike []Alike `json:"alike,omitempty"`
}

// Alike marks a change that has the earlier one's Before, and so many lines at each end of its After.
// Lines are counted, since a secret whose value is lost comes back as a mask of another length.
type Alike struct {
	Change int `json:"change"`
	Head   int `json:"head"`
	Tail   int `json:"tail"`
}

// Pack shortens changes by what earlier ones already say.
func Pack(changes, earlier []Change) (packed []Change, delta Delta) {
	packed, byPath := slices.Clone(changes), ByPath(earlier)
	for i, change := range changes {
		last := byPath[change.Path]
		if last == change {
			delta.Same, packed[i] = append(delta.Same, i), Change{Path: change.Path}
		} else if head, middle, tail := differingLines(last.After, change.After); head+tail > 0 && last.Before == change.Before {
			delta.Alike = append(delta.Alike, Alike{i, head, tail})
			packed[i].Before, packed[i].After = "", middle
		}
	}
	return packed, delta
}

// Unpack is the inverse of Pack.
func (d Delta) Unpack(packed, earlier []Change) []Change {
	changes, byPath := slices.Clone(packed), ByPath(earlier)
	for _, i := range d.Same {
		changes[i] = byPath[changes[i].Path]
	}
	for _, like := range d.Alike {
		change := &changes[like.Change]
		last := byPath[change.Path]
		lines := strings.SplitAfter(last.After, "\n")
		change.Before, change.After = last.Before, strings.Join(slices.Replace(lines, like.Head, len(lines)-like.Tail, change.After), "")
	}
	return changes
}

// differingLines gives how many lines at each end of next can be taken from last, and the text between them.
func differingLines(last, next string) (head int, middle string, tail int) {
	a, b := strings.SplitAfter(last, "\n"), strings.SplitAfter(next, "\n")
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head, tail = max(head-editContext, 0), max(tail-editContext, 0)
	return head, strings.Join(b[head:len(b)-tail], ""), tail
}
