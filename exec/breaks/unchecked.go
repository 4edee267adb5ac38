package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// unchecked turns off what would reject a broken file before any test has run, since a failed build or import shows nothing.
func (m *maker) unchecked() (edits []source.Edit) {
	if m.in(source.TypeScript) {
		return m.withoutTypeChecks()
	}
	for _, s := range m.Statements {
		if m.isSelfCheck(s) { // where the file is run as a program, this may be the very test
			edits = append(edits, m.wrap(s.First+1, m.Find(s.First, s.To, ","), "(", ") or __name__ != '__main__'")...)
		}
	}
	return edits
}

// withoutTypeChecks is needed since TypeScript rejects most altered conditions.
// The comment must end before the code, and U+2028 ends it without adding a line to the file.
func (m *maker) withoutTypeChecks() []source.Edit {
	first, start := m.Line(1)
	if strings.HasPrefix(first, "#!") {
		start += len(first)
	}
	return []source.Edit{{Start: start, End: start, Text: "// @ts-nocheck\u2028"}}
}

// isSelfCheck is true of a changed assertion by which a Python module tries its own code whenever it is imported.
func (m *maker) isSelfCheck(s source.Statement) bool {
	first := m.Tokens[s.First]
	if _, margin := m.Line(first.Line); !m.in(source.Python) || !m.Is(s.First, "assert") || first.Start != margin || !m.wanted[first.Line] {
		return false
	}
	for i, end := s.First+1, m.Find(s.First, s.To, ","); i < end; i++ {
		if m.defined[m.At(i)] && m.Is(i+1, "(") {
			return true
		}
	}
	return false
}
