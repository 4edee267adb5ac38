package source

import (
	"slices"
	"strings"

	"teamtui/exec/patch"
)

// Changed is a file as a change leaves it. Comments, docstrings and the spaces within a line count for nothing.
type Changed struct {
	*File
	Lines  []int // the lines of code that are new, in order
	Beside []int // the lines of code next to a place from which some were only removed
}

// ReadChange reads the new file. One that is deleted, a link or not text is read as empty.
func ReadChange(change patch.Change) Changed {
	if change.Deleted || !change.IsText() || strings.Contains(change.After, "\x00") {
		return Changed{File: Read("", "")}
	}
	c := Changed{File: Read(change.Path, change.After)}
	_, old := tokenise(c.Language, change.Before).code()
	numbers, next := c.code()
	compare(old, next, 0, func(first, end int) {
		c.Lines = append(c.Lines, numbers[first:end]...)
		if first == end {
			c.Beside = append(c.Beside, numbers[max(first-1, 0):min(first+1, len(numbers))]...)
		}
	})
	return c
}

// code gives the lines that have tokens, and for each a text that is the same for lines that mean the same.
func (f *File) code() (numbers []int, lines []string) {
	var line strings.Builder
	inside := 0 // the end of the outermost brackets
	for i, token := range f.Tokens {
		if line.Len() == 0 && (f.Language.Name == Python && i >= inside || f.Language.Layout == Data) {
			line.WriteString(f.Text[f.lineStarts[token.Line-1]:token.Start])
		}
		inside = max(inside, token.Pair+1)
		line.WriteString(token.Text)
		line.WriteByte(' ')
		if i+1 == len(f.Tokens) || f.Tokens[i+1].Line != token.Line {
			numbers, lines = append(numbers, token.Line), append(lines, line.String())
			line.Reset()
		}
	}
	return numbers, lines
}

// compare reports each stretch of next that stands in place of another. It is a patience diff, since the
// library's gives up on a long change and calls all of its middle new.
func compare(old, next []string, offset int, differs func(first, end int)) {
	for len(old) > 0 && len(next) > 0 && old[0] == next[0] {
		old, next, offset = old[1:], next[1:], offset+1
	}
	for len(old) > 0 && len(next) > 0 && old[len(old)-1] == next[len(next)-1] {
		old, next = old[:len(old)-1], next[:len(next)-1]
	}
	if len(old)+len(next) == 0 {
		return
	}
	anchors := anchorsOf(old, next)
	if len(anchors) == 0 {
		differs(offset, offset+len(next))
		return
	}
	var from anchor
	for _, to := range append(anchors, anchor{len(old), len(next)}) {
		compare(old[from.old:to.old], next[from.next:to.next], offset+from.next, differs)
		from = anchor{to.old + 1, to.next + 1}
	}
}

// anchor is a line's place in both texts.
type anchor struct{ old, next int }

// anchorsOf gives the longest run, in order in both texts, of lines that each has equally often.
func anchorsOf(old, next []string) []anchor {
	places, surplus := map[string][]int{}, map[string]int{}
	for i, line := range old {
		places[line] = append(places[line], i)
		surplus[line]++
	}
	for _, line := range next {
		surplus[line]--
	}
	type run struct {
		anchor
		before *run
	}
	var best []*run // for each length, the run that ends earliest
	for i, line := range next {
		if surplus[line] != 0 {
			continue
		}
		r := &run{anchor: anchor{places[line][0], i}}
		places[line] = places[line][1:]
		length, _ := slices.BinarySearchFunc(best, r.old, func(r *run, old int) int { return r.old - old })
		if length > 0 {
			r.before = best[length-1]
		}
		if length == len(best) {
			best = append(best, nil)
		}
		best[length] = r
	}
	anchors := make([]anchor, len(best))
	for i := len(best) - 1; i >= 0; i-- {
		anchors[i] = best[i].anchor
		if i > 0 {
			best[i-1] = best[i].before
		}
	}
	return anchors
}
