package breaks

import (
	"strings"

	"teamtui/exec/source"
)

// The functions and methods, in lower case and without underscores, whose result is of the type of their subject.
const tidying = "abs fabs strip lstrip rstrip trim trimstart trimend trimleft trimright trimspace trimprefix trimsuffix chomp " +
	"removeprefix removesuffix lower upper tolower toupper tolowercase touppercase downcase upcase casefold title capitalize swapcase " +
	"replace replaceall round floor ceil trunc sorted reversed sort reverse filter slice copy deepcopy normalize escape quote " +
	"zfill ljust rjust padstart padend distinct uniq clean min max"

// Those whose result is a count.
const counting = "len length size count sum strlen index indexof"

func twinOf(name string) string {
	for _, pair := range [][2]string{
		{"min", "max"}, {"Min", "Max"}, {"any", "all"}, {"some", "every"}, {"anyMatch", "allMatch"}, {"floor", "ceil"}, {"Floor", "Ceil"},
		{"lower", "upper"}, {"ToLower", "ToUpper"}, {"toLowerCase", "toUpperCase"}, {"to_lowercase", "to_uppercase"}, {"downcase", "upcase"},
		{"startswith", "endswith"}, {"startsWith", "endsWith"}, {"starts_with", "ends_with"}, {"HasPrefix", "HasSuffix"},
		{"lstrip", "rstrip"}, {"ljust", "rjust"}, {"padStart", "padEnd"}, {"indexOf", "lastIndexOf"}, {"MIN", "MAX"},
	} {
		if other := otherOf(name, pair); other != "" {
			return other
		}
	}
	return ""
}

func (m *maker) breakCall(i int) {
	name := strings.ToLower(strings.ReplaceAll(m.At(i), "_", ""))
	if m.Is(i-1, "def function new") || m.Is(i-1, "{ ,") && m.Language.IsScript() && m.Is(i+1, "(") && m.Is(m.Next(i+1), "{ :") {
		return
	}
	if !m.Is(i+1, "(") || m.Tokens[i+1].Type {
		if name == "length" && m.Is(i-1, ".") && m.Language.IsScript() && (m.Is(i+1, "; ) , }") || i+1 == m.statementOf(i).End) {
			m.add(offset, i, m.After(i, " + 1"))
		}
		return
	}
	end := m.Next(i + 1)
	if other := twinOf(m.At(i)); other != "" && (!m.in(source.C) || m.uses[other] > 0) {
		m.replace(twin, i, other)
	}
	if m.standsAlone(m.operandStart(i+1), end) {
		return
	}
	if source.Among(name, counting) && !m.Is(end, ". ( [ ?") && m.hasGrammar() && (m.Is(i, "len strlen") || !m.Language.Compiled || end == i+3) {
		m.add(offset, i, m.After(end-1, " + 1"))
	}
	if source.Among(name, tidying) {
		m.dropCall(i, end)
	}
	if !m.Language.Compiled && !source.Among(name, "min max isinstance issubclass getattr hasattr range zip map filter enumerate") {
		m.swapArguments(i + 1)
	}
}

func (m *maker) standsAlone(first, end int) bool {
	s := m.statementOf(first)
	return s.Kind == source.Action && !m.isBlockValue(s) && s.From == first && s.To == end && m.Is(first+1, ".") && m.Is(end-1, ")") && m.Is(end-2, "(")
}

// dropCall leaves the subject of a method, or the first argument of a function.
func (m *maker) dropCall(name, end int) {
	first := name
	if m.Is(name-1, ".") {
		if !m.Is(name-2, "Math math strings bytes np copy filepath path") || m.Is(name-3, ".") {
			if m.short(name-1, end) && (!m.Language.Compiled || end == name+3 && !m.in(source.Go) && !m.Is(name, "min max")) {
				m.add(droppedCall, name, m.Replace(name-1, end, ""))
			}
			return
		}
		first -= 2
	}
	comma := m.Find(name+2, end-1, ",")
	switch {
	case !m.short(first, end) || comma == name+2 || m.Is(name-1, ":: -> ?.") || m.Is(name, "filter") || m.Is(name+2, "* ..."):
	case m.Is(name, "min max") && (comma == end-1 || m.Is(comma+2, "=")): // of a list
	case m.in(source.Go) && (first < name && m.uses[m.At(first)] < 2 || comma < end-1 && !m.Has(comma+1, source.Quote)): // would leave a name unused
	case m.operandEnd(name+2) == comma:
		m.add(droppedCall, name, m.Replace(first, end, m.Span(name+2, comma)))
	default:
		m.add(droppedCall, name, m.Replace(first, end, "("+m.Span(name+2, comma)+")"))
	}
}

// swapArguments swaps the two of a call that has no more.
func (m *maker) swapArguments(open int) {
	closer := m.Tokens[open].Pair
	if !m.short(open, closer) {
		return
	}
	comma := m.Find(open+1, closer, ",")
	if comma+1 < closer && comma > open+1 && m.Find(comma+1, closer, ",") == closer && m.Find(open+1, closer, "= for lambda => function * ** ... :") == closer {
		m.add(swapped, open, m.Replace(open+1, comma, m.Span(comma+1, closer)), m.Replace(comma+1, closer, m.Span(open+1, comma)))
	}
}
