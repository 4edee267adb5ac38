package source

import "strings"

// findLineStatements reads Python, and any other language in which a line is a statement.
func (f *File) findLineStatements() {
	type level struct {
		indent int
		scope  scope
		match  bool
	}
	levels := []level{{indent: -1}}
	for first := 0; first < len(f.Tokens); {
		end, indent := f.logicalEnd(first), f.Tokens[first].Start-f.lineStarts[f.Tokens[first].Line-1]
		for levels[len(levels)-1].indent >= indent {
			levels = levels[:len(levels)-1]
		}
		around := levels[len(levels)-1]
		var header Statement
		if f.Language.Name == Python {
			header = f.pythonHeader(first, end, around.match)
		} else {
			header = f.anyLine(first, end)
		}
		f.add(header, around.scope)
		inner := around.scope.within(header)
		if f.Is(first, "def defp function sub proc func") || f.Is(first+1, "def function") {
			inner = scope{function: &Function{}}
			if arrow := f.Find(first, header.End, "->"); arrow < header.End {
				inner.function.Results = []string{f.Span(arrow+1, header.End-1)}
			}
		}
		levels = append(levels, level{indent, inner, f.Is(first, "match")})
		for i := max(first, header.End); i < end; {
			next := f.Find(i, end, ";")
			f.add(f.pythonStatement(i, next), inner)
			i = next + 1
		}
		first = end
	}
}

// logicalEnd is where the line that starts at first ends, with those that its brackets join to it.
func (f *File) logicalEnd(first int) int {
	python := f.Language.Name == Python
	for i := first; ; {
		if !python && f.Is(i, "{") && i+1 < len(f.Tokens) && f.Tokens[i+1].Fresh && !f.Is(i-1, "= <-") {
			return i + 1
		}
		if i = f.Next(i); i == len(f.Tokens) || f.Tokens[i].Fresh && (python || !f.Is(i-1, ", && || | + =")) {
			return i
		}
	}
}

// anyLine judges a line of an unknown grammar by the keywords that most languages share.
func (f *File) anyLine(first, end int) Statement {
	s := Statement{Kind: Action, First: first, End: end, From: first, To: end}
	switch word := strings.ToLower(f.At(first)); {
	case f.Has(first, Close), f.Is(first+1, "function"), f.Is(end-1, "{") && f.Is(end-3, "("),
		Among(word, "def defp defmodule function func sub proc class module import require require_relative include use using "+
			"library source package end else fi done esac then do begin rescue ensure private"):
		s.Kind = Declaration
	case Among(word, "if elif elsif elseif unless while until"):
		s.Kind, s.From, s.To = If, first+1, f.Find(first+1, end, "then do ; { :")
		if word == "while" || word == "until" {
			s.Kind = While
		}
	case Among(word, "for case when"), f.Is(end-1, "do then { | :"), f.Find(first, end, "do") < end, f.Is(end-2, ";"):
		s.Kind = Header
	}
	return s
}
