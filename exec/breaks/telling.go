package breaks

import "teamtui/exec/source"

// The most telling breaks of one line, since each costs a run of the tests.
const mostTelling = 3

// tells reports whether a fault is so plain that tests which miss it do not check what the code does.
//
// A limit that moves by one, a check that is left out and a shortcut that is skipped often change no result,
// and good tests miss them about as often as poor ones. A sort is often there only to fix the order of a set, a map
// or a folder, which without it comes out the same by chance, and differently on the next run.
func (m *maker) tells(f fault) bool {
	s, t := m.Statements[f.statement], m.traits[f.statement]
	if t.logs || t.asserts {
		return false
	}
	returns := m.Is(s.First, "return yield") || m.isBlockValue(s)
	computes := s.Kind <= source.Action && !t.compares
	switch f.rule {
	case negated:
		return true
	case flipped:
		return !m.Is(f.token-1, "= :") || !m.Is(f.token-3, "( , {") // an option
	case arithmetic:
		return computes && m.EndsValue(f.token-1) && !t.tuning && !m.scalesByOne(f.token)
	case raised:
		return !t.tuning && (m.Is(f.token-1, "* / // %") || returns && computes)
	case reworded:
		return returns && computes
	case twin:
		return m.Is(f.token, "min max Min Max floor ceil Floor Ceil")
	case deleted:
		return !m.Is(s.First, "break continue defer del") && !t.tuning && !t.sorts && !m.printsConstant(s)
	case droppedCall:
		return s.Kind != source.Header && !m.Is(f.token, "copy slice sort sorted")
	case emptied:
		return returns && m.Has(s.First+1, source.Word) && !m.Is(s.First+1, "false False None nil null undefined err this self")
	}
	return false
}

// scalesByOne is true of a factor of 1 or -1, by which dividing is the same as multiplying.
func (m *maker) scalesByOne(operator int) bool {
	factor := operator + 1
	if m.Is(factor, "-") {
		factor++
	}
	return m.Is(operator, "* *= / /=") && m.Is(factor, "1 1.0")
}

func (m *maker) printsConstant(s source.Statement) bool {
	open := m.Find(s.First, s.To, "(")
	return open < s.To && m.Is(open-1, "print println Println log puts") && m.Has(open+1, source.Quote) && m.Tokens[open].Pair <= open+4
}

// limitTelling keeps the first few of each line, and a blunt one only where its statement has no other.
func (m *maker) limitTelling() {
	onLine, told := map[int]int{}, map[int]bool{}
	for i, f := range m.faults {
		if f.telling {
			m.faults[i].telling = onLine[f.line] < mostTelling && (f.rule != emptied || !told[f.statement])
			onLine[f.line]++
			told[f.statement] = true
		}
	}
}
