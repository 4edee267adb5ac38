package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// breakStatement makes the faults of a whole statement. at is its first changed token.
func (m *maker) breakStatement(s source.Statement, at int) {
	switch {
	case s.Kind == source.If, s.Kind == source.While:
		m.breakCondition(s, at)
	case s.Kind == source.Header && m.Find(s.First, s.From, "for foreach") < s.From:
		m.skipLoop(s, at)
	case s.Kind != source.Action || s.From >= s.To:
	case m.Is(s.First, "return") && s.To > s.First+1:
		m.breakResult(s, s.First+1, at)
	case m.isBlockValue(s):
		if m.endsFunction(s) {
			m.breakResult(s, s.First, at)
		}
	case m.introduces(s):
		m.emptyVariable(s, at)
	default:
		m.delete(s, at)
	}
}

// isBlockValue is true of a statement of Rust that has no semicolon.
func (m *maker) isBlockValue(s source.Statement) bool {
	return m.in(source.Rust) && s.Kind == source.Action && s.To == s.End
}

// endsFunction reports whether the brace after a statement closes one that opens after the function's result type.
func (m *maker) endsFunction(s source.Statement) bool {
	if s.Function == nil || len(s.Function.Results) == 0 || !m.Is(s.End, "}") {
		return false
	}
	signature := strings.TrimSpace(m.Text[:m.Tokens[m.Tokens[s.End].Pair].Start])
	return strings.HasSuffix(signature, "-> "+s.Function.Results[0])
}

func (m *maker) truth(value bool) string {
	no, yes := "false", "true"
	switch m.Language.Name {
	case source.Python:
		no, yes = "False", "True"
	case source.C, "Objective-C", "Perl":
		no, yes = "0", "1"
	}
	if value {
		return yes
	}
	return no
}

func (m *maker) breakCondition(s source.Statement, at int) {
	if s.From >= s.To || m.Find(s.From, s.To, "let var ;") < s.To || m.Is(s.From, "true True 1") && s.To == s.From+1 {
		return
	}
	not, and, or, open, shut := "!", " && ", " || ", "(", ")"
	switch {
	case m.in(source.Python), m.in("Lua"):
		not, and, or = "not ", " and ", " or "
	case m.in(source.Bash):
		not = "! "
		open, shut = "", ""
	}
	if m.operandEnd(s.From) == s.To {
		open, shut = "", ""
	}
	force := func(r rule, prefix string) { m.add(r, at, m.wrap(s.From, s.To, prefix+open, shut)...) }
	force(never, m.truth(false)+and)
	if s.Kind == source.While {
		return
	}
	if m.Find(s.From, s.To, "instanceof") < s.To && m.Language.Compiled { // it may declare a variable for the branch
		return
	}
	force(always, m.truth(true)+or)
	if m.Find(s.From, s.To, comparisons+" ! not") == s.To {
		force(negated, not)
	}
}

func (m *maker) skipLoop(s source.Statement, at int) {
	switch {
	case m.in(source.Python):
		m.add(never, at, m.wrap(s.From, s.To, "() and (", ")")...)
	case m.Is(s.End, "{") && m.Language.Layout == source.Braces:
		m.add(never, at, m.After(s.End, " "+m.guarded(true, "break;")))
	}
}

// guarded puts code under a constant condition, which compilers do not count as making any code unreachable.
func (m *maker) guarded(runs bool, code string) string { return m.guard(runs) + code + m.guardEnd() }

func (m *maker) guard(runs bool) string {
	if m.in(source.Go) || m.in(source.Rust) {
		return "if " + m.truth(runs) + " { "
	}
	return "if (" + m.truth(runs) + ") { "
}

func (m *maker) guardEnd() string {
	if m.in(source.Go) {
		return " };"
	}
	return " }"
}

// introduces reports whether later code needs a variable that the statement makes or first fills.
func (m *maker) introduces(s source.Statement) bool {
	equals := m.Find(s.First, s.To, "= :=")
	switch {
	case m.Is(s.First, "let var const val auto static export local my final") || m.Is(equals, ":=") && equals < s.To:
		return true
	case m.in(source.Go):
		return false
	case m.Language.Compiled:
		name := m.Find(s.First, equals, "( [ , {") - 1
		return name > s.First && m.Has(name, source.Word) && declares(m.File, name) && !m.Is(name-1, "]") || m.Is(s.First+2, "]") && m.Is(s.First+1, "[") ||
			equals < s.To && m.unfilled[m.At(equals-1)] && !m.in(source.C) && !m.in(source.CPlusPlus)
	case m.in(source.Python):
		return equals < s.To && m.Has(s.First, source.Word) && m.Is(s.First+1, "= , :") && m.first[local{s.Function, m.At(s.First)}] == s.First
	}
	return equals < s.To && m.Is(s.First, "module exports")
}

func (m *maker) delete(s source.Statement, at int) {
	r := deleted
	if m.Is(s.First, "return yield") {
		r = emptied
	}
	var edits []source.Edit
	switch {
	case m.Language.Compiled:
		if m.Is(s.First, "super this fallthrough") && !m.Is(s.First+1, ". ->") || m.leaves(s) && !m.mayFallThrough(s) {
			return
		}
		edits = m.wrap(s.First, s.End, m.guard(false), strings.TrimSuffix(m.guardEnd(), ";"))
		if s.Sole {
			edits = m.wrap(s.First, s.End, "{ "+m.guard(false), " } }")
		}
	case m.in(source.Python):
		edits = append(edits, m.put(s.First, s.End, "pass"))
	case m.in(source.Bash):
		edits = append(edits, m.put(s.First, s.End, ":"))
	case m.Language.Layout == source.Braces:
		edits = append(edits, m.put(s.First, s.End, ";"))
	default:
		edits = append(edits, m.put(s.First, s.End, ""))
	}
	if m.Is(s.First, "return") && s.To == s.First+1 { // it only leaves early
		r = deleted
	}
	var shown []source.Edit
	if before := s.First - 1; before >= 0 && m.Tokens[before].Line == m.Tokens[at].Line && !m.Language.Compiled {
		shown = edits
	} else if before >= 0 && m.Tokens[before].Line == m.Tokens[at].Line {
		shown = append(shown, m.put(s.First, s.End, ";"))
	}
	m.addAs(r, at, shown, edits)
}

func (m *maker) leaves(s source.Statement) bool {
	return m.Is(s.First, "throw panic unreachable goto") || m.in(source.Rust) && m.Is(s.First, "return break continue")
}

// mayFallThrough reports whether a statement is all of an if that has no else, so that the compiler expects code after it.
func (m *maker) mayFallThrough(s source.Statement) bool {
	before := m.statementOf(max(s.First-2, 0))
	return before.Kind == source.If && before.Whole <= s.End+1
}
