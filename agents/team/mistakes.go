package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/visible"
)

const mistakesShown = 20

// Mistake is one fault in a team file.
type Mistake struct {
	File string
	Line int
	What string
}

func (m Mistake) String() string {
	return visible.Line(fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.What))
}

// Mistakes is the error for a team file that was found and is not valid.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	var lines []string
	for _, mistake := range m[:min(len(m), mistakesShown)] {
		lines = append(lines, mistake.String())
	}
	if len(m) > mistakesShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(m)-mistakesShown))
	}
	return strings.Join(lines, "\n")
}

func (m *Mistakes) add(at *node, format string, args ...any) {
	*m = append(*m, Mistake{at.file, at.line, fmt.Sprintf(format, args...)})
}

// oneOf reports a name that is not among the known ones.
func (m *Mistakes) oneOf(at *node, what, name string, known []string) bool {
	found := slices.Contains(known, name)
	if !found {
		m.add(at, "unknown %s %.80q%s", what, name, suggestion(name, known))
	}
	return found
}

// err puts the mistakes in reading order. An alias or a copied role repeats a mistake, which is told once.
func (m Mistakes) err() error {
	if len(m) == 0 {
		return nil
	}
	slices.SortFunc(m, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.What, b.What))
	})
	return slices.Compact(m)
}

// suggestion ends a message with the known name that was probably meant, or else with all of them.
func suggestion(name string, known []string) string {
	if near := closest(name, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	if len(known) == 0 {
		return "; there is none to choose from"
	}
	return "; use one of " + strings.Join(known, ", ")
}

func closest(name string, known []string) (best string) {
	typed := []rune(strings.ToLower(name))
	if len(typed) > maxName {
		return ""
	}
	least := len(typed)/3 + 2
	for _, candidate := range known {
		letters := []rune(strings.ToLower(candidate))
		if edits := editDistance(typed, letters[:min(len(letters), maxName)]); edits < least && edits < len(typed) {
			best, least = candidate, edits
		}
	}
	return best
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
