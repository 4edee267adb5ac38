package source

import "strings"

// dropDocstrings takes out each string that is a statement by itself.
func (f *File) dropDocstrings() {
	kept, moved := make([]Token, 0, len(f.Tokens)), make([]int, len(f.Tokens))
	for first := 0; first < len(f.Tokens); {
		end := f.logicalEnd(first)
		for i, code := first, f.afterStrings(first, end) < end; code && i < end; i++ {
			moved[i] = len(kept)
			kept = append(kept, f.Tokens[i])
		}
		first = end
	}
	for i := range kept {
		kept[i].Pair = moved[kept[i].Pair]
	}
	f.Tokens = kept
}

// afterStrings skips the strings that start a statement, unless they hold code.
func (f *File) afterStrings(i, end int) int {
	for i < end && f.Has(i, Quote) && !strings.ContainsAny(f.Tokens[i].Text, "fF") {
		i = f.Next(i)
	}
	return i
}

// pythonHeader gives the part of a line up to the colon before a body, or nothing.
func (f *File) pythonHeader(first, end int, inMatch bool) Statement {
	keyword := first
	if f.Is(first, "async") {
		keyword++
	}
	soft := f.Is(first, "match") && f.Is(end-1, ":") || f.Is(first, "case") && inMatch // elsewhere these are names
	if !soft && !f.Is(keyword, "if elif else while for with try except finally def class") {
		return Statement{}
	}
	colon := f.Find(keyword, end, ": lambda")
	for f.Is(colon, "lambda") && colon < end {
		colon = f.Find(f.Find(colon, end, ":")+1, end, ": lambda")
	}
	s := Statement{First: first, End: min(colon+1, end), From: keyword + 1, To: colon}
	switch f.At(keyword) {
	case "if", "elif":
		s.Kind = If
	case "while":
		s.Kind = While
	case "for":
		s.Kind, s.From = Header, f.Find(keyword, colon, "in")+1
	case "with", "match":
		s.Kind = Header
	}
	if s.From >= s.To {
		s.Kind = Declaration
	}
	return s
}

func (f *File) pythonStatement(first, end int) Statement {
	s := Statement{Kind: Action, First: first, End: end, From: first, To: end}
	switch mark := f.Find(first, end, ": = lambda"); {
	case f.Is(first, "import from global nonlocal pass ..."), f.Is(first, "type") && f.Has(first+1, Word) && first+1 < end,
		f.afterStrings(first, end) >= end:
		s.Kind = Declaration
	case f.Is(first, "@"):
		s.Kind, s.From = Field, f.Find(first, end, "(")
	case mark < end && f.Is(mark, ":"):
		value := f.Find(mark, end, "=")
		f.markType(mark, value)
		if value == end {
			s.Kind = Declaration
		}
	}
	return s
}
