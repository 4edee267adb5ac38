package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// breakResult alters the value, from first on, that a statement returns.
func (m *maker) breakResult(s source.Statement, first, at int) {
	var results []string
	if s.Function != nil {
		results = s.Function.Results
	}
	if literal := s.To == m.Next(first) && (!m.Has(first, source.Word) || m.Is(first, "true false True False")); len(results) == 1 && !literal {
		m.alterResult(results[0], first, s.To, at)
	}
	if !m.hasGrammar() {
		m.delete(s, at)
		return
	}
	nothing := m.nothing(results)
	if nothing == "" || nothing == m.Span(first, s.To) {
		if first > s.First && m.mayFallThrough(s) {
			m.delete(s, at)
		}
		return
	}
	shown := []source.Edit{m.put(s.First, s.To, "return "+nothing)}
	if m.Language.Compiled && !s.Sole { // the old statement stays, as it may be the only use of a name
		m.addAs(emptied, at, shown, []source.Edit{m.Before(s.First, m.guarded(true, "return "+nothing+";")+" ")})
	} else {
		m.add(emptied, at, shown...)
	}
}

func (m *maker) alterResult(result string, first, end, at int) {
	open, shut := "(", ")"
	if m.operandEnd(first) == end {
		open, shut = "", ""
	}
	not, one := "!", "1"
	if m.in(source.Python) {
		not = "not "
	}
	if source.Among(result, "f32 f64") {
		one = "1.0"
	}
	switch {
	case source.Among(result, numberTypes):
		m.add(offset, at, m.wrap(first, end, open, shut+" + "+one)...)
	case source.Among(result, truthTypes) && m.Find(first, end, comparisons+" ! not") == end:
		m.add(negated, at, m.wrap(first, end, not+open, shut)...)
	case source.Among(result, textTypes) && !m.in(source.CPlusPlus):
		m.add(offset, at, m.wrap(first, end, open, shut+` + "`+noise+`"`)...)
	}
}

// nothing is the emptiest value of some types, or "" if that is not known.
func (m *maker) nothing(types []string) string {
	switch {
	case m.in(source.Python):
		return "None"
	case m.Language.IsScript():
		return "undefined"
	case !m.Language.Compiled:
		return "null"
	}
	values := make([]string, len(types))
	for i, name := range types {
		if values[i] = m.zero(name); values[i] == "" {
			return ""
		}
	}
	return strings.Join(values, ", ")
}

func (m *maker) zero(name string) string {
	switch {
	case source.Among(name, "var auto"):
		return ""
	case source.Among(name, truthTypes):
		return m.truth(false)
	case m.in(source.Rust):
		if head, _, _ := strings.Cut(name, "<"); source.Among(head, "Option Vec String &str HashMap u8 u16 "+numberTypes) {
			return "Default::default()"
		}
		return ""
	case source.Among(name, numberTypes+" char byte"), m.in(source.C):
		return "0"
	case m.in(source.Go):
		return goZero(name)
	case m.in(source.CPlusPlus):
		return "{}"
	case m.in(source.CSharp):
		return "default"
	case m.in(source.Java):
		return "null"
	}
	return ""
}

func goZero(name string) string {
	switch {
	case strings.Contains(name, "\n"):
		return ""
	case name == "string":
		return `""`
	case name == "error", strings.HasPrefix(name, "*"), strings.HasPrefix(name, "[]"), strings.HasPrefix(name, "map["):
		return "nil"
	}
	return "*new(" + name + ")"
}

// emptyVariable leaves a new variable with no value to speak of.
func (m *maker) emptyVariable(s source.Statement, at int) {
	equals := m.Find(s.First, s.To, "= :=")
	if equals+1 >= s.To || m.statementOf(s.To-1).First != s.First || m.Is(s.To-1, "}") && m.Language.Layout == source.Braces && !m.in(source.Go) {
		return
	}
	name := m.At(equals - 1)
	if m.in(source.Go) {
		m.emptyGoVariable(s, at)
		return
	}
	value := m.nothing([]string{m.types[name]})
	if value != "" && value != m.Span(equals+1, s.To) && m.hasGrammar() && (!m.Language.Compiled || m.types[name] != "") &&
		m.Find(equals+1, s.To, ", =") == s.To {
		m.add(emptied, at, m.put(equals+1, s.To, value))
	}
}

// emptyGoVariable needs a generic function, since the variable's type is written nowhere.
func (m *maker) emptyGoVariable(s source.Statement, at int) {
	name := m.At(s.First)
	if !m.Is(s.First+1, ":= ,") || name == "_" || m.Has(s.First+2, source.Number) || m.Has(s.First+2, source.Quote) {
		return
	}
	helper := m.After(len(m.Tokens)-1, "; func teamtuiZero[T any](T) (zero T) { return }")
	m.addAs(emptied, at, []source.Edit{m.put(s.First, s.To, name+" := (zero value)")},
		[]source.Edit{m.After(s.To-1, "; "+name+" = teamtuiZero("+name+")"), helper})
}
