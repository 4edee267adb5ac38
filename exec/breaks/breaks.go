// Package breaks makes small faults in the changed lines of a file, which a good test notices. It runs nothing.
//
// Its rules work on tokens, so they serve any language. Nearly all breaks still compile, and few loop for ever.
package breaks

import (
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/source"
)

// Break is one fault.
type Break struct {
	Path    string
	Line    int    // from 1, in the new file
	Code    string // the line, trimmed
	Broken  string // what it became, trimmed and without what only satisfies a compiler; "" if deleted
	Blunt   bool   // it makes a result nothing at all, which even a weak test may notice
	Telling bool   // its survival is worth a warning

	rule      rule
	edits     []source.Edit
	unchecked []source.Edit // the same for all of a file's breaks
}

// Apply gives the whole file, broken. The text is the change's After. Line ends and a byte order mark stay as they are.
func (b Break) Apply(text string) string {
	return source.Apply(text, slices.Concat(b.unchecked, b.edits))
}

// Lines lists the changed lines that hold code, and not only comments, docstrings or spaces.
func Lines(change patch.Change) []int { return source.ReadChange(change).Lines }

// Of lists a change's breaks. The first are the likeliest to fail an assertion, and are spread over functions and
// statements. Blunt ones come last.
func Of(change patch.Change) []Break {
	m := newMaker(source.ReadChange(change))
	if m.Language.Layout == source.Data {
		m.breakData()
	} else {
		m.breakCode()
	}
	faults, unchecked := m.ordered(), m.unchecked()
	found := make([]Break, 0, len(faults))
	for _, f := range faults {
		line, start := m.Line(f.line)
		line = strings.TrimRight(line, "\r\n")
		b := Break{Path: change.Path, Line: f.line, Code: strings.TrimSpace(line), Blunt: f.rule == emptied, Telling: f.telling, rule: f.rule}
		if b.edits, b.unchecked = f.edits, unchecked; f.shown != nil {
			b.Broken = strings.TrimSpace(source.Apply(line, within(f.shown, start, len(line))))
		}
		if b.Broken != b.Code {
			found = append(found, b)
		}
	}
	return found
}

// within gives edits as they fall on one line.
func within(edits []source.Edit, start, length int) (kept []source.Edit) {
	for _, edit := range edits {
		if edit.End >= start && edit.Start <= start+length {
			kept = append(kept, source.Edit{Start: max(edit.Start-start, 0), End: min(edit.End-start, length), Text: edit.Text})
		}
	}
	return kept
}
