package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// The most breaks of one line, which may be a whole minified program.
const mostOnLine = 40

// maker collects the faults of one file.
type maker struct {
	source.Changed
	names
	wanted map[int]bool // the lines to break
	onLine map[int]int
	faults []fault
	traits []traits // of each statement
}

// fault is a break in the making.
type fault struct {
	rule      rule
	token     int
	line      int
	statement int
	edits     []source.Edit
	shown     []source.Edit // what a reader needs of them; nil for a deletion
	telling   bool
}

func newMaker(changed source.Changed) *maker {
	m := &maker{Changed: changed, wanted: map[int]bool{}, onLine: map[int]int{}}
	for _, lines := range [][]int{changed.Lines, changed.Beside} {
		for _, line := range lines {
			m.wanted[line] = true
		}
	}
	return m
}

func (m *maker) breakCode() {
	m.names, m.traits = namesOf(m.File), make([]traits, len(m.Statements))
	m.findTraits()
	begun := make([]bool, len(m.Statements))
	for i, token := range m.Tokens {
		if !m.wanted[token.Line] || token.Statement < 0 || token.Type || m.onLine[token.Line] >= mostOnLine {
			continue
		}
		s := m.Statements[token.Statement]
		if s.Kind == source.Declaration || m.traits[token.Statement].fixed {
			continue
		}
		if !begun[token.Statement] && token.Class != source.Close {
			begun[token.Statement] = true
			m.breakStatement(s, i)
		}
		if i >= s.From || s.Kind == source.While || s.Kind == source.If {
			m.breakToken(i)
		}
	}
}

func (m *maker) breakToken(i int) {
	switch m.Tokens[i].Class {
	case source.Number:
		m.breakNumber(i)
	case source.Quote:
		m.breakEmptyString(i)
	case source.Text:
		m.breakText(i)
	case source.Format:
		m.replace(droppedCall, i, "")
	case source.Word:
		m.breakBoolean(i)
		m.breakOperator(i)
		m.breakCall(i)
	case source.Symbol:
		m.breakOperator(i)
	}
}

// add records a fault on a token's line.
func (m *maker) add(r rule, token int, edits ...source.Edit) { m.addAs(r, token, edits, edits) }

func (m *maker) addAs(r rule, token int, shown, edits []source.Edit) {
	t := m.Tokens[token]
	m.onLine[t.Line]++
	f := fault{rule: r, token: token, line: t.Line, statement: t.Statement, edits: edits, shown: shown}
	if t.Statement >= 0 {
		f.rule = m.reconsider(f)
		f.telling = m.tells(f)
	}
	m.faults = append(m.faults, f)
}

func (m *maker) replace(r rule, token int, text string) { m.add(r, token, m.put(token, token+1, text)) }

// put replaces tokens, and keeps the line ends among them.
func (m *maker) put(first, end int, text string) source.Edit {
	for line := range strings.Lines(m.Span(first, end)) {
		text += line[len(strings.TrimRight(line, "\r\n")):]
	}
	return m.Replace(first, end, text)
}

func (m *maker) wrap(first, end int, before, after string) []source.Edit {
	if m.Touches(first) && m.Has(first-1, source.Word) {
		before = " " + before
	}
	return []source.Edit{m.Before(first, before), m.After(end-1, after)}
}

// short reports whether tokens are few, and on one line, so that they can be moved.
func (m *maker) short(first, end int) bool {
	const most = 40
	return first < end && end-first <= most && m.Tokens[first].Line == m.Tokens[end-1].Line
}

func (m *maker) in(language string) bool { return m.Language.Name == language }

func (m *maker) statementOf(token int) source.Statement {
	if i := m.Tokens[token].Statement; i >= 0 {
		return m.Statements[i]
	}
	return source.Statement{}
}
