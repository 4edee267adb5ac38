package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// traits is what a statement's words suggest about it.
type traits struct {
	fixed    bool // it imports, checks the file as it is imported, or decides whether the file is a program
	logs     bool // it only writes to a log
	message  int  // the token from which on it words an error or a log's entry, or 0
	tuning   bool // its numbers are waits or sizes, which change no result
	sorts    bool // it sorts in place
	hasText  bool
	compares bool
	asserts  bool // it checks, so correct code runs the same without it
	steers   bool // a loop around it may need it in order to end
}

func (m *maker) findTraits() {
	for i, token := range m.Tokens {
		if token.Statement < 0 {
			continue
		}
		t, s := &m.traits[token.Statement], m.Statements[token.Statement]
		t.hasText = t.hasText || token.Class == source.Quote && !m.isCharacter(i)
		t.compares = t.compares || !token.Type && m.Is(i, comparisons) && (!m.Is(i, "in") || !m.endsLoopVariables(i))
		if token.Class == source.Word {
			m.noteWord(i, t, s)
		}
	}
	for i, s := range m.Statements {
		m.traits[i].steers = m.steers(s)
		m.traits[i].fixed = m.traits[i].fixed || m.isSelfCheck(s)
	}
}

const comparisons = "== != === !== < > <= >= in is"

func (m *maker) noteWord(i int, t *traits, s source.Statement) {
	word := strings.ToLower(strings.Trim(m.At(i), "_"))
	t.asserts = t.asserts || i == s.First && source.Among(word, "assert debug_assert assert_eq invariant")
	t.fixed = t.fixed || m.Is(i, "require import __import__") && m.Is(i+1, "( .") && s.Function == nil && (!m.Is(i-1, ".") || m.Is(i+2, "main")) ||
		s.Kind == source.If && m.Is(i, "__name__ TYPE_CHECKING") && !m.Is(i-1, ".") || i == s.First && m.Is(i, "__all__ __slots__")
	logs := i <= s.First+2 && m.Is(i+1, ". ! ::") && source.Among(word, "log logger logging slog warnings debug trace info warn tracing eprintln") ||
		m.Is(i-2, "console") && word != "log" || word == "stderr" ||
		i == s.First && m.Is(i, "debug warn") && m.Is(i+1, "(")
	t.logs = t.logs || logs && s.Kind == source.Action
	if t.message == 0 && (logs || wordsError(word) && m.Is(i+1, "( ! .") || m.Is(i, "raise throw") || m.Is(i, "help description") && m.Is(i+1, "= :")) {
		t.message = i + 1
	}
	t.sorts = t.sorts || source.Among(word, "sort sortfunc sortstablefunc sort_by sort_unstable") && m.Is(i+1, "( . !") && m.Find(s.First, s.To, "=") == s.To
	t.tuning = t.tuning || source.Among(word, "sleep make reserve with_capacity maxsize") || strings.Contains(word, "timeout")
}

func wordsError(word string) bool {
	return source.Among(word, "errors errorf panic expect fatal fatalf bail anyhow perror") || strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception")
}

func (m *maker) steers(s source.Statement) bool {
	const deepest = 4
	for loop, depth := s.Loop, 0; loop != nil && depth < deepest; loop, depth = loop.Outer, depth+1 {
		if unconditional := loop.To-loop.From <= 1 && (loop.To <= loop.From || m.Is(loop.From, "true True 1")); unconditional {
			if s.Kind == source.If || m.Is(s.First, "break return raise throw") || m.Find(s.First, s.To, "+= -= ++ --") < s.To {
				return true
			}
			continue
		}
		if s.Kind == source.Action && m.writesNameIn(s, loop.From, min(loop.To, loop.From+mostOnLine)) {
			return true
		}
	}
	return false
}

// writesNameIn reports whether a statement assigns to, or calls a method of, a name among some tokens.
func (m *maker) writesNameIn(s source.Statement, first, end int) bool {
	target := m.Find(s.First, s.To, "= += -= *= /= //= >>= <<= %= &= ( [")
	for i := s.First; i < min(target, s.First+mostOnLine); i++ {
		for j := first; j < end && m.Has(i, source.Word) && !m.Is(i, "self this"); j++ {
			if m.At(j) == m.At(i) {
				return true
			}
		}
	}
	return false
}

// reconsider gives the rule that says best what a fault will do where it is.
func (m *maker) reconsider(f fault) rule {
	t, s := m.traits[f.statement], m.Statements[f.statement]
	step := s.Kind == source.While && f.token >= s.To // as in the last part of C's for
	switch {
	case f.rule == emptied:
	case (t.steers || step) && !m.keepsMoving(f, s), s.Kind == source.While && source.Among(m.At(f.token), "and && true True not !") && f.rule != never:
		return endless
	case t.logs, t.asserts, t.message > 0 && f.token >= t.message && f.shown != nil:
		return wording
	}
	return f.rule
}

// keepsMoving reports whether a statement that steers a loop still leads to its end.
func (m *maker) keepsMoving(f fault, s source.Statement) bool {
	if s.Kind == source.If {
		return f.rule == always || f.rule == negated || f.rule == boundary
	}
	return f.rule == raised || m.Is(s.First, "return raise throw") && f.shown != nil
}
