package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/internal/yamlfile"
)

const mistakesShown = 20

// Mistake is one fault in a team file.
type Mistake struct {
	File string
	Line int
	What error
}

func (m Mistake) Error() string {
	return visible.Line(fmt.Sprintf("%s:%d: %v", m.File, m.Line, m.What))
}

// Unwrap gives the mistake's words, which locale.Explain can translate.
func (m Mistake) Unwrap() error { return m.What }

// Mistakes is the error for a team file that was found and is not valid.
type Mistakes []Mistake

func (m Mistakes) Error() string { return m.Unwrap().Error() }

// Unwrap joins the mistakes that are shown.
func (m Mistakes) Unwrap() error {
	var lines []error
	for _, mistake := range m[:min(len(m), mistakesShown)] {
		lines = append(lines, mistake)
	}
	if len(m) > mistakesShown {
		lines = append(lines, locale.Errorf("and %d more", len(m)-mistakesShown))
	}
	return errors.Join(lines...)
}

func (m *Mistakes) add(at *yamlfile.Node, what error) {
	*m = append(*m, Mistake{at.File, at.Line, what})
}

var (
	errUnknownKey        = locale.Errorf("unknown key")
	errUnknownStep       = locale.Errorf("unknown step")
	errUnknownRole       = locale.Errorf("unknown role")
	errUnknownRoleOrStep = locale.Errorf("unknown role or step")
	errUnknownTool       = locale.Errorf("unknown tool")
	errUnknownEffort     = locale.Errorf("unknown effort")
	errUnknownKind       = locale.Errorf("unknown kind")
	errUnknownProduct    = locale.Errorf("unknown product")
	errUnknownHeading    = locale.Errorf("unknown heading")
	errUnknownChoice     = locale.Errorf("unknown choice")
	errUnknownEvidence   = locale.Errorf("unknown evidence")
	errUnknownResult     = locale.Errorf("unknown result")
)

// oneOf reports a name that is not among the known ones.
func (m *Mistakes) oneOf(at *yamlfile.Node, unknown error, name string, known []string) bool {
	found := slices.Contains(known, name)
	if !found {
		m.add(at, locale.Errorf("%w %.80q; %w", unknown, name, suggestion(name, known)))
	}
	return found
}

// err puts the mistakes in reading order. An alias or a copied role repeats a mistake, which is told once.
func (m Mistakes) err() error {
	if len(m) == 0 {
		return nil
	}
	slices.SortFunc(m, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.What.Error(), b.What.Error()))
	})
	return slices.CompactFunc(m, func(a, b Mistake) bool {
		return a.File == b.File && a.Line == b.Line && a.What.Error() == b.What.Error()
	})
}

// suggestion ends a message with the known name that was probably meant, or else with all of them.
func suggestion(name string, known []string) error {
	if near := closest(name, known); near != "" {
		return locale.Errorf("did you mean %q?", near)
	}
	if len(known) == 0 {
		return locale.Errorf("there is none to choose from")
	}
	return locale.Errorf("use one of %s", strings.Join(known, ", "))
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
