package diffview

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A change replaces the old lines [Start, End) with the new [ReplStart, ReplEnd).
type change = lcs.Diff

// splitLines keeps the line ends, so that a change of only those is a change.
func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// compare returns the changes in order. The library gives up after about 100
// differences and calls the rest one replacement, so it is shown only the lines
// that both sides have, and is asked again about what it gave up on.
func compare(before, after []string) []change {
	oldLines, oldIndex := shared(before, after)
	newLines, newIndex := shared(after, before)
	var changes []change
	var next change
	end := func(oldLine, newLine int) {
		if next.End, next.ReplEnd = oldLine, newLine; next.Start < oldLine || next.ReplStart < newLine {
			changes = append(changes, next)
		}
		next = change{Start: oldLine + 1, ReplStart: newLine + 1}
	}
	matchLines(oldLines, newLines, change{End: len(oldLines), ReplEnd: len(newLines)}, func(i, j int) {
		end(oldIndex[i], newIndex[j])
	})
	end(len(before), len(after))
	return changes
}

// shared returns those of lines that others has too, and their indexes.
func shared(lines, others []string) (kept []string, indexes []int) {
	if len(lines) == 0 {
		return nil, nil
	}
	present := make(map[string]bool, len(others))
	for _, line := range others {
		present[line] = true
	}
	for i, line := range lines {
		if present[line] {
			kept, indexes = append(kept, line), append(indexes, i)
		}
	}
	return kept, indexes
}

// matchLines reports, in order, the pairs of equal lines within a range of a and b.
func matchLines(a, b []string, within change, match func(i, j int)) {
	i, j := within.Start, within.ReplStart
	if i == within.End || j == within.ReplEnd {
		return
	}
	for _, d := range lcs.DiffLines(a[i:within.End], b[j:within.ReplEnd]) {
		d = change{
			Start: within.Start + d.Start, End: within.Start + d.End,
			ReplStart: within.ReplStart + d.ReplStart, ReplEnd: within.ReplStart + d.ReplEnd,
		}
		for ; i < d.Start; i, j = i+1, j+1 {
			match(i, j)
		}
		if d != within {
			matchLines(a, b, d, match)
		}
		i, j = d.End, d.ReplEnd
	}
	for ; i < within.End; i, j = i+1, j+1 {
		match(i, j)
	}
}

// Line is one of two texts that are read as one. Its mark is '-' if only the first has it, '+' if only the second, and else ' '.
type Line struct {
	Mark byte
	Text string
}

// Interleave returns all lines of both, with those that were replaced above their replacements.
func Interleave(before, after []string) (lines []Line) {
	add := func(mark byte, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{mark, text})
		}
	}
	next := 0
	for _, c := range compare(before, after) {
		add(' ', after[next:c.ReplStart])
		add('-', before[c.Start:c.End])
		add('+', after[c.ReplStart:c.ReplEnd])
		next = c.ReplEnd
	}
	add(' ', after[next:])
	return lines
}

func count(changes []change) (added, removed int) {
	for _, c := range changes {
		added += c.ReplEnd - c.ReplStart
		removed += c.End - c.Start
	}
	return added, removed
}
