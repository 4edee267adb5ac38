package breaks

import "teamtui/exec/source"

// swap is an operator to put in another's place.
type swap struct {
	rule rule
	text string
}

func swapsOf(operator string) []swap {
	switch operator {
	case "==":
		return []swap{{negated, "!="}}
	case "!=", "~=":
		return []swap{{negated, "=="}}
	case "===":
		return []swap{{negated, "!=="}}
	case "!==":
		return []swap{{negated, "==="}}
	case "<>":
		return []swap{{negated, "="}}
	case "<":
		return []swap{{negated, ">="}, {boundary, "<="}}
	case "<=":
		return []swap{{negated, ">"}, {boundary, "<"}}
	case ">":
		return []swap{{negated, "<="}, {boundary, ">="}}
	case ">=":
		return []swap{{negated, "<"}, {boundary, ">"}}
	}
	for _, pair := range [][2]string{{"&&", "||"}, {"and", "or"}, {"AND", "OR"}} {
		if other := otherOf(operator, pair); other != "" {
			return []swap{{logic, other}}
		}
	}
	for _, pair := range [][2]string{
		{"+", "-"}, {"*", "/"}, {"//", "*"}, {"%", "/"}, {"**", "*"}, {"<<", ">>"}, {"&", "|"}, {"^", "&"},
		{"+=", "-="}, {"*=", "/="}, {"//=", "*="}, {"%=", "/="}, {"<<=", ">>="}, {"&=", "|="}, {"^=", "&="}, {"++", "--"},
	} {
		if other := otherOf(operator, pair); other != "" {
			return []swap{{arithmetic, other}}
		}
	}
	return nil
}

func otherOf(word string, pair [2]string) string {
	switch word {
	case pair[0]:
		return pair[1]
	case pair[1]:
		return pair[0]
	}
	return ""
}

func (m *maker) breakOperator(i int) {
	s, operator := m.statementOf(i), m.At(i)
	binary := i > s.First && m.EndsValue(i-1)
	switch {
	case m.Is(i-1, ". operator"):
	case operator == "not", operator == "!" && !binary && m.Touches(i+1):
		m.dropToken(negated, i)
	case m.in(source.Python) && operator == "is" && !m.Is(i+1, "not"):
		m.replace(negated, i, "is not")
	case m.in(source.Python) && operator == "in" && binary && !m.endsLoopVariables(i):
		m.replace(negated, i, "not in")
	case operator == "-" && !binary && m.Touches(i+1) && (m.hasGrammar() || m.Has(i+1, source.Number)):
		m.replace(arithmetic, i, "")
	case operator == "=" && !m.hasGrammar() && m.Is(m.operandStart(i)-1, "WHERE AND OR ON where on"):
		m.replace(negated, i, "<>")
	case m.Is(i, "++ --") && m.Language.Layout == source.Braces, binary && m.isBinary(i):
		m.breakBinary(i)
	case m.in(source.Bash) && m.Is(i-1, "-") && m.Touches(i):
		for _, pair := range [][2]string{{"eq", "ne"}, {"lt", "ge"}, {"gt", "le"}, {"z", "n"}} {
			if other := otherOf(operator, pair); other != "" && m.Has(i-2, source.Bracket) == (len(operator) == 1) {
				m.replace(negated, i, other)
			}
		}
	}
}

func (m *maker) dropToken(r rule, i int) {
	if i+1 < len(m.Tokens) && m.short(i, i+2) {
		m.add(r, i, source.Edit{Start: m.Tokens[i].Start, End: m.Tokens[i+1].Start})
	}
}

// hasGrammar is false of the languages in which a symbol may as well be part of a name, path or option.
func (m *maker) hasGrammar() bool { return m.in(source.Python) || m.Language.Layout == source.Braces }

func (m *maker) endsLoopVariables(in int) bool {
	i := in - 1
	for ; i >= 0 && in-i < mostOnLine && (m.EndsValue(i) || m.Is(i, ", . *")); i-- {
		i = min(i, m.Tokens[i].Pair)
	}
	return m.Is(i, "for")
}

// isBinary tells an operator from the same symbol in a pointer, a type, a closure or a stream.
func (m *maker) isBinary(i int) bool {
	if m.in(source.Python) || m.Language.IsScript() || m.in(source.Go) {
		return true
	}
	spaced := !m.Touches(i) && !m.Touches(i+1)
	switch {
	case m.Is(i+1, ") , > ; =") || i+1 == len(m.Tokens):
		return false
	case m.in(source.Rust) && m.Is(i, "|"): // more often between patterns
		return false
	case m.in(source.Bash):
		return spaced && m.Is(i, "== != && || + - * / %")
	case m.Is(i, "<< >>"):
		return m.in(source.C) || m.in(source.Java) || m.Has(i+1, source.Number)
	case m.Is(i, "* ** & |"):
		return (spaced || m.Has(i-1, source.Number) || m.Has(i+1, source.Number)) && !m.Is(i+2, "= =>") && !m.Is(i-1, "SELECT select")
	}
	return spaced || m.hasGrammar()
}

func (m *maker) breakBinary(i int) {
	text := m.joinsText(i)
	for _, s := range swapsOf(m.At(i)) {
		switch {
		case s.rule == arithmetic && text:
		case s.rule == logic && m.in(source.Go) && m.comparesOneName(i): // go test's vet rejects x == 1 && x == 2
		case m.in(source.Python) && m.Is(i, "* % *= %="): // a float would more often crash
			m.replace(s.rule, i, "/"+s.text)
		default:
			m.replace(s.rule, i, s.text)
		}
	}
	if m.Is(i, "- / // **") || m.Is(i, "+") && (text || !m.Language.Compiled && !m.Has(i-1, source.Number) && !m.Has(i+1, source.Number)) {
		m.swapOperands(i)
	}
	if m.Is(i, "and or && ||") && m.hasGrammar() {
		m.dropChecks(i)
	}
}

// joinsText guesses whether an operator works on strings or lists, which have no minus.
func (m *maker) joinsText(i int) bool {
	if !m.Is(i, "+ += % *") || m.Is(i, "+ +=") && (m.Has(i-1, source.Number) || m.Has(i+1, source.Number)) && !m.in(source.Java) {
		return false
	}
	first, end := m.operandStart(i), m.operandEnd(i+1)
	for _, j := range []int{first, i - 1, i + 1, end - 1} {
		if m.Has(j, source.Quote) || m.Is(j, "[ str") && j != i-1 || source.Among(m.types[m.At(j)], textTypes) {
			return true
		}
	}
	return m.Is(i, "+ +=") && m.Language.Compiled && m.traits[m.Tokens[i].Statement].hasText
}

func (m *maker) comparesOneName(i int) bool {
	end := m.operandEnd(i + 1)
	left := m.operandStart(i) - 1
	return m.Is(end, "== !=") && m.At(left) == m.At(end) && m.Span(m.operandStart(left), left) == m.Span(i+1, end)
}

func (m *maker) swapOperands(i int) {
	first, end := m.operandStart(i), m.operandEnd(i+1)
	if m.short(first, i) && m.short(i+1, end) && m.short(i-1, i+2) && !m.in(source.Rust) && !m.in(source.C) {
		m.add(swapped, i, m.Replace(first, i, m.Span(i+1, end)), m.Replace(i+1, end, m.Span(first, i)))
	}
}

// dropChecks makes the second operand of an and or an or count for nothing.
func (m *maker) dropChecks(i int) {
	if m.Language.Compiled { // the operand may be the only use of a name
		if m.Is(i, "||") {
			m.replace(droppedCheck, i, "|| "+m.truth(false)+" &&")
		}
		return
	}
	end := i + 1
	for limit := min(m.statementOf(i).To, i+mostOnLine); end < limit && !m.endsCheck(end); {
		end = m.Next(end)
	}
	if m.short(i-1, end) && end > i+1 && (end == m.statementOf(i).To || end < len(m.Tokens) && m.endsCheck(end)) {
		m.add(droppedCheck, i, source.Edit{Start: m.Tokens[i-1].End(), End: m.Tokens[end-1].End()})
	}
}

func (m *maker) endsCheck(i int) bool {
	return m.Has(i, source.Close) || m.Has(i, source.Format) || m.Is(i, "and or && || , : ; ? if else for")
}

// operandEnd is the end of the name or literal at i, with its members, calls and indexes.
func (m *maker) operandEnd(i int) int {
	if i >= len(m.Tokens) || m.Has(i, source.Symbol) || m.Has(i, source.Close) || m.Has(i, source.Word) && !m.EndsValue(i) {
		return i
	}
	limit := min(m.statementOf(i).End, i+mostOnLine)
	for i = m.Next(i); i < limit; i = m.Next(i) {
		if m.Is(i, ". ?. -> ::") && (m.Has(i+1, source.Word) || m.Has(i+1, source.Number)) {
			i++
		} else if !m.Is(i, "( [") {
			break
		}
	}
	return i
}

// operandStart is the start of such an operand that ends before end.
func (m *maker) operandStart(end int) int {
	i := end
	for i > 0 && end-i <= mostOnLine && m.EndsValue(i-1) && !m.Has(i-1, source.Symbol) {
		i = m.Tokens[i-1].Pair
		if m.Is(i-1, ". ?. -> ::") {
			i--
		} else if !m.Is(i, "( [") || !m.Touches(i) {
			break
		}
	}
	return i
}
