package probes

import (
	"fmt"
	"strconv"

	"teamtui/exec/source"
)

// python has no helper function, since a module may have no line on which to define one. A probe is a false expression.
type python struct {
	target
	globals string // gives the module's variables
	setUp   int    // the first statement at the margin that another may stand before, or -1
}

func newPython(t target) writer {
	p := python{target: t, globals: "globals()", setUp: -1}
	for i := range t.Tokens {
		if t.Is(i, "globals") && (!t.Is(i+1, "(") || t.Is(i-1, "def")) {
			p.globals = "(lambda: 0).__globals__"
		}
	}
	for i, s := range t.Statements {
		_, margin := t.Line(t.Tokens[s.First].Line)
		if t.Tokens[s.First].Start == margin && (s.Kind == source.Action || t.Is(s.First, "import from") && !t.Is(s.First+1, "__future__")) {
			p.setUp = i
			break
		}
	}
	return p
}

// seen is the set of the statements that have made their marks.
func (p python) seen() string { return fmt.Sprintf("%s.setdefault('_%s', {-1})", p.globals, p.name()) }

func (p python) support() []source.Edit {
	if p.setUp < 0 {
		return nil
	}
	return []source.Edit{p.Before(p.Statements[p.setUp].First, p.seen()+"; ")}
}

func (p python) probe(statement int) []source.Edit {
	seen := "_" + p.name()
	if p.setUp < 0 || statement < p.setUp {
		seen = fmt.Sprintf("%s.get('%s', ())", p.globals, seen)
	}
	// Tests often mock open, and seldom FileIO.
	probe := fmt.Sprintf("(%d not in %s and (__import__('_io').FileIO(%s, 'w').close() or %s.add(%[1]d)))",
		statement, seen, strconv.QuoteToASCII(p.prefix+strconv.Itoa(statement)), p.seen())
	s := p.Statements[statement]
	switch {
	case s.Kind < source.Action:
		return nil
	case s.Kind == source.Action:
		return []source.Edit{p.Before(s.First, probe+"; ")}
	case p.Is(s.From-1, "with") && p.Is(s.From, "("): // these may hold several items
		return nil
	case p.Is(s.From-1, "with"):
		s.To = p.Find(s.From, s.To, "as ,")
	}
	return []source.Edit{p.Before(s.From, " "+probe+" or ("), p.After(s.To-1, ")")}
}
