package source

import (
	"cmp"
	"slices"
)

// Kind says what a statement does.
type Kind uint8

// The kinds of statements.
const (
	Declaration Kind = iota // does nothing itself: an import, a signature, a type, an else
	Field                   // gives a value where no other statement may stand, as in a class
	Action                  // a plain statement
	If                      // its value is a condition
	While                   // a loop whose value, if it has one, is a condition
	Header                  // any other with a body, such as a loop over items
)

// Statement is a range of tokens. The body of an if, loop or definition is no part of it; that of a function within a value is.
type Statement struct {
	Kind       Kind
	First, End int
	Whole      int // where it ends with its body and else, in a language with braces
	From, To   int // its value or condition; of an Action, all but a closing semicolon
	Function   *Function
	Loop       *Loop
	Sole       bool // it is a body by itself, with no braces
	Labelled   bool // a jump may lead straight to it
}

// Function is what statements share that are in the same innermost one.
type Function struct {
	Results []string // their types, where the language gives them
}

// Loop is a while loop around a statement.
type Loop struct {
	From, To int // its condition
	Outer    *Loop
}

// scope is what a statement takes from those around it.
type scope struct {
	function *Function
	loop     *Loop
	members  bool // only declarations may stand here
}

func (s scope) within(header Statement) scope {
	if header.Kind == While {
		s.loop = &Loop{header.From, header.To, s.loop}
	}
	return s
}

func (f *File) add(s Statement, around scope) {
	if s.First < s.End {
		s.Function, s.Loop, s.Whole = around.function, around.loop, max(s.Whole, s.End)
		f.Statements = append(f.Statements, s)
	}
}

func (f *File) assignTokens() {
	slices.SortStableFunc(f.Statements, func(a, b Statement) int { return cmp.Compare(a.First, b.First) })
	var open []int
	next := 0
	for i := range f.Tokens {
		for ; next < len(f.Statements) && f.Statements[next].First <= i; next++ {
			open = append(open, next)
		}
		for len(open) > 0 && f.Statements[open[len(open)-1]].End <= i {
			open = open[:len(open)-1]
		}
		f.Tokens[i].Statement = -1
		if len(open) > 0 {
			f.Tokens[i].Statement = open[len(open)-1]
		}
	}
}
