package prover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/exec/breaks"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

const (
	maxLineShown  = 200 // letters
	maxNamedFiles = 8
)

// fault is a break, with the text that it is made in.
type fault struct {
	breaks.Break
	sound string
	turn  int // among those of its file
}

func (f fault) gap() record.Gap {
	return record.Gap{Path: f.Path, Line: f.Line, Code: phrase.Clip(f.Code, maxLineShown), Broken: phrase.Clip(cmp.Or(f.Broken, record.Deleted), maxLineShown)}
}

func (f fault) String() string {
	if f.Broken == "" {
		return fmt.Sprintf("%s:%d is deleted", f.Path, f.Line)
	}
	return fmt.Sprintf("%s:%d becomes %s", f.Path, f.Line, f.gap().Broken)
}

func (l *lab) ownFaults() []fault {
	if l.faults == nil {
		l.faults = l.faultsOf(l.changes)
	}
	return l.faults
}

// faultsOf takes turns among the files. It leaves the tests alone, also where they share a file with the code.
func (l *lab) faultsOf(changes []patch.Change) (all []fault) {
	for _, change := range changes {
		if script.IsTestConfig(change.Path) {
			continue
		}
		isInTest := testLines(change)
		for turn, b := range breaks.Of(change) {
			if holdsSecret := l.site.Mask(b.Code) != b.Code; !isInTest[b.Line] && !holdsSecret { // altered, it would be masked no more
				all = append(all, fault{b, change.After, turn})
			}
		}
	}
	ranks := map[string]int{}
	for _, change := range changes {
		if !project.IsSource(change.Path) {
			ranks[change.Path] = 2
		}
	}
	rank := func(f fault) int {
		isHint := slices.ContainsFunc(l.plan.Hints, func(hint record.Gap) bool {
			return hint.Code == f.Code && hint.Broken == cmp.Or(f.Broken, record.Deleted)
		})
		switch {
		case isHint && !f.Blunt:
			return -1
		case f.Blunt:
			return ranks[f.Path] + 1
		}
		return ranks[f.Path]
	}
	slices.SortStableFunc(all, func(a, b fault) int { return cmp.Or(rank(a)-rank(b), a.turn-b.turn) })
	return all
}

func testLines(change patch.Change) map[int]bool {
	lines := map[int]bool{}
	for _, test := range verdict.Declared(change.Path, change.After) {
		above, _, _ := strings.Cut(test.Text, test.Name)
		first := test.Line - strings.Count(above, "\n")
		for i := range strings.Count(strings.TrimRight(test.Text, "\n"), "\n") + 1 {
			lines[first+i] = true
		}
	}
	return lines
}

// textOf is the check's script with the sources of some of its tests.
func (l *lab) textOf(check int, tests []verdict.Test) string {
	parts, seen := []string{l.plan.Checks[check].Work.Run.Command.Script}, map[string]bool{}
	for _, test := range tests {
		if !seen[test.File] {
			text, _ := l.site.Read(test.File)
			parts, seen[test.File] = append(parts, text), true
		}
	}
	return strings.Join(parts, "\n")
}

// namedIn takes as new the source files that some tests name, or that lie beside them under a like name.
func (l *lab) namedIn(text string, tests []verdict.Test) (whole []patch.Change) {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, isNoPartOfName) {
		words[word] = true
	}
	for _, file := range l.site.Files() {
		isBeside := slices.ContainsFunc(tests, func(test verdict.Test) bool { return isNamedAfter(test.File, file) })
		if len(whole) == maxNamedFiles || !words[stemOf(file)] && !isBeside || !project.IsSource(file) || script.IsTest(file) {
			continue
		}
		if content, exists := l.site.Read(file); exists {
			whole = append(whole, patch.Change{Path: file, After: content, Created: true})
		}
	}
	return whole
}

func isNoPartOfName(r rune) bool {
	return r < 0x80 && !strings.ContainsRune("_-", r) && !isAlphanumeric(r)
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isNamedAfter reports whether a test file has a source file's name in its own.
func isNamedAfter(test, source string) bool {
	return test != "" && strings.Contains(strings.ToLower(stemOf(test)), strings.ToLower(strings.Trim(stemOf(source), "_")))
}
