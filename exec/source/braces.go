package source

import "strings"

// braceReader finds the statements of C and its descendants.
type braceReader struct{ *File }

func (r *braceReader) block(first, end int, around scope) {
	for first < end {
		first = r.statement(first, end, around, Statement{})
	}
}

// statement reads one with its bodies, and gives its end. s says how it stands.
func (r *braceReader) statement(first, limit int, around scope, s Statement) int {
	if first >= limit {
		return limit
	}
	s.First = first
	word := r.At(first)
	switch {
	case word == ";":
		return first + 1
	case word == "{":
		r.block(first+1, r.Tokens[first].Pair, around)
		return r.Next(first)
	case r.Has(first, Opaque) && strings.ContainsAny(r.Tokens[first].Text[:1], "#<?"), word == "#" && !r.Language.IsScript():
		return r.directive(first, limit, around)
	case around.members:
	case Among(word, "if while for foreach switch catch") || word == "with" && r.Is(first+1, "("):
		return r.control(limit, around, s)
	case Among(word, "else do finally") || Among(word, "try loop") && r.Is(first+1, "{"):
		return r.clause(limit, around, s)
	case word == "case", word == "default" && r.Is(first+1, ": ->"):
		s.End = min(r.Find(first, limit, ": -> =>")+1, limit)
		r.add(s, around)
		return s.End
	case r.Has(first, Word) && r.Is(first+1, ":"):
		return r.statement(first+2, limit, around, Statement{Labelled: true})
	}
	return r.simple(limit, around, s)
}

// directive reads a line for a preprocessor, or an attribute.
func (r *braceReader) directive(first, limit int, around scope) int {
	end := first + 1
	for end < limit && r.Tokens[end].Line == r.Tokens[first].Line && !r.Is(end-1, "]") {
		end = r.Next(end)
	}
	s := Statement{First: first, End: end, From: first + 1, To: end}
	if strings.Contains(r.Tokens[first].Text, "define") {
		s.Kind = Field
	}
	r.add(s, around)
	return end
}

func (r *braceReader) clause(limit int, around scope, s Statement) int {
	first := s.First
	s.End = first + 1
	r.add(s, around)
	if r.Is(first, "do loop") {
		around.loop = &Loop{Outer: around.loop}
	}
	end := r.statement(first+1, limit, around, Statement{Sole: true})
	switch {
	case end >= limit:
	case r.Is(first, "do") && r.Is(end, "while") && r.Is(end+1, "("):
		closer := r.Next(end + 1)
		around.loop.From, around.loop.To = end+2, closer-1
		r.add(Statement{Kind: While, First: end, End: closer, From: end + 2, To: closer - 1, Labelled: true}, around)
		if end = closer; r.Is(end, ";") {
			end++
		}
	case r.Is(first, "try") && r.Is(end, "catch finally"):
		end = r.statement(end, limit, around, Statement{})
	}
	return end
}

// control reads a statement that has a header and a body.
func (r *braceReader) control(limit int, around scope, s Statement) int {
	word, open := r.At(s.First), s.First+1
	if r.Is(open, "await constexpr") {
		open++
	}
	if r.Is(open, "(") && r.Language.Name != Rust && r.Language.Name != Go {
		s.From, s.To, s.End = open+1, r.Tokens[open].Pair, r.Next(open)
	} else {
		s.End = r.Find(open, limit, "{")
		s.From, s.To = open, s.End
	}
	r.walk(s.From, s.To, around, inParentheses)
	s.Kind = Header
	switch semicolon := r.Find(s.From, s.To, ";"); {
	case word == "catch":
		s.Kind = Declaration
	case word == "if":
		s.Kind = If
	case word == "while":
		s.Kind = While
	case word == "for" && semicolon < s.To:
		s.Kind, s.From, s.To = While, semicolon+1, r.Find(semicolon+1, s.To, ";")
	}
	s.Whole = r.statement(s.End, limit, around.within(s), Statement{Sole: true})
	if word == "if" && r.Is(s.Whole, "else") || word == "catch" && r.Is(s.Whole, "catch finally") {
		s.Whole = r.statement(s.Whole, limit, around, Statement{})
	}
	r.add(s, around)
	return s.Whole
}

// simple reads a plain statement, a declaration or a definition.
func (r *braceReader) simple(limit int, around scope, s Statement) int {
	first := s.First
	if r.declares(first) {
		s.End = r.declarationEnd(first, limit)
		r.add(s, around)
		return s.End
	}
	end, defines := r.walk(first, limit, around, inStatement)
	s.End, s.From, s.To = end, first, end
	if r.Is(end-1, ";") {
		s.To--
	}
	switch {
	case defines, r.Is(r.afterModifiers(first), "function"): // or an overload's signature
	case r.Has(first, Quote) && r.Next(first) == s.To && r.Language.IsScript(): // such as "use strict"
	case around.members:
		if s.From = r.Find(first, s.To, "= =>") + 1; s.From < s.To {
			s.Kind = Field
		}
	default:
		s.Kind = Action
	}
	r.add(s, around)
	return end
}

// afterModifiers is the token that says what a declaration declares.
func (r *braceReader) afterModifiers(i int) int {
	for r.Is(i, "export default pub public private async abstract") {
		if i++; r.Is(i-1, "pub") && r.Is(i, "(") {
			i = r.Next(i)
		}
	}
	return i
}

// declares reports whether a statement is an import or a type, and so holds no code.
func (r *braceReader) declares(first int) bool {
	i := r.afterModifiers(first)
	named := r.Has(i+1, Word) && !r.Tokens[i+1].Fresh
	if !r.Language.IsScript() {
		return named && r.Is(i, "import package use using typedef type") && !r.Is(i+1, "var")
	}
	return r.Is(i, "import") && !r.Is(i+1, "( .") || named && r.Is(i, "type interface declare enum") || r.Is(i, "const") && r.Is(i+1, "enum") ||
		r.Is(i-1, "export") && (r.Is(i, "{ *") || r.Is(i, "type") && r.Is(i+1, "{ *"))
}

func (r *braceReader) declarationEnd(first, limit int) int {
	block := r.Is(r.afterModifiers(first), "interface enum")
	for i := first; i < limit; {
		next := max(r.Next(i), r.typeArguments(i, limit))
		if r.Is(i, ";") || block && r.Is(i, "{") || r.lineEnds(next) && !r.Is(next, "from") {
			return next
		}
		i = next
	}
	return limit
}

// lineEnds reports whether the line end before a token ends a statement that has no semicolon.
func (r *braceReader) lineEnds(i int) bool {
	if r.Language.semicolons || i >= len(r.Tokens) || !r.Tokens[i].Fresh {
		return false
	}
	if r.Is(i-1, "return break continue") && !r.Is(i-2, ".") {
		return true
	}
	ended := r.EndsValue(i-1) || r.Is(i-1, "const") && r.Is(i-2, "as") || r.Is(i-1, "> >>") && r.Touches(i-1) && r.Language.IsTyped()
	starts := r.Has(i, Word) && !r.Is(i, "in instanceof as satisfies extends implements") || r.Has(i, Number) ||
		r.Has(i, Quote) && r.Tokens[i].Text != "`" || r.Is(i, "++ -- ! ~ @ #")
	return ended && starts
}
