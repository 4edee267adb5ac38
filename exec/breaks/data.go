package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// breakData deletes the changed lines of prose, markup or configuration, and alters their values.
func (m *maker) breakData() {
	for first, end := 0, 0; first < len(m.Tokens); first = end {
		line := m.Tokens[first].Line
		for end < len(m.Tokens) && m.Tokens[end].Line == line {
			end++
		}
		if !m.wanted[line] {
			continue
		}
		whole := true
		for i := first; i < end; i++ {
			whole = whole && first <= m.Tokens[i].Pair && m.Tokens[i].Pair < end
			if m.onLine[line] < mostOnLine {
				m.breakValue(i)
			}
		}
		if whole && (!m.in(source.JSON) || m.Is(end-1, ",") || !m.Is(first-1, ",")) {
			m.deleteLine(first)
		}
	}
}

func (m *maker) breakValue(i int) {
	switch m.Tokens[i].Class {
	case source.Number:
		m.breakNumber(i)
	case source.Text:
		m.breakText(i)
	case source.Word:
		m.breakBoolean(i)
	}
}

func (m *maker) deleteLine(token int) {
	text, start := m.Line(m.Tokens[token].Line)
	m.addAs(deleted, token, nil, []source.Edit{{Start: start, End: start + len(strings.TrimRight(text, "\r\n"))}})
}
