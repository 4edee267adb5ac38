package source

// place says what a stretch of code stands in.
type place uint8

const (
	inStatement place = iota
	inParentheses
	inLiteral
)

// sofar is what has been seen of a value or a definition.
type sofar struct {
	first      int
	parameters int  // the first parentheses, or 0
	class      bool // the next brace opens members
	value      bool // it is a value, so a body does not end it
	choices    int  // each ? that waits for its :
}

// walk goes through code to mark its types and read the bodies in it. A statement it follows only to its end,
// and defines says whether that was the body of a function or class.
func (r *braceReader) walk(first, limit int, around scope, where place) (end int, defines bool) {
	seen := sofar{first: first, value: where != inStatement}
	if r.Language.IsScript() && !around.members && !r.Is(r.afterModifiers(first), "function class namespace @") {
		seen.value = true
	}
	for i := first; i < limit; {
		next := r.Next(i)
		switch after := r.afterType(i, limit, where, seen); {
		case after > i:
			r.markType(i, after)
			next = after
		case where == inStatement && r.Is(i, ";"):
			return next, false
		case r.Is(i, "{") && r.opensBody(i, seen):
			r.block(i+1, next-1, r.bodyScope(i, around, seen))
			if seen.class = false; !seen.value && !r.Is(next, ". ?.") {
				return next, true
			}
		case next > i+1:
			r.group(i, around)
			if r.Is(i, "(") && seen.parameters == 0 && !r.Is(i-2, "@") && !r.Is(i-1, "pub") {
				seen.parameters = i
			}
			if where == inStatement && r.Is(first, "match") && r.Is(i, "{") && !r.Is(next, ". ; ?") {
				return next, false
			}
		default:
			r.note(i, &seen, where)
		}
		if i = next; where == inStatement && r.lineEnds(i) && !r.afterDecorator(i) {
			return i, false
		}
	}
	return limit, false
}

func (r *braceReader) group(open int, around scope) {
	where := inLiteral
	if r.Is(open, "(") {
		where = inParentheses
		if r.Language.IsScript() && r.Is(r.Next(open), "=> {") {
			defer r.markType(open, r.Next(open))
		}
	}
	r.walk(open+1, r.Tokens[open].Pair, around, where)
}

// afterDecorator reports whether a token follows one, and so belongs to the same statement.
func (r *braceReader) afterDecorator(i int) bool {
	if i--; r.Is(i, ")") {
		i = r.Tokens[i].Pair - 1
	}
	for r.Is(i-1, ".") {
		i -= 2
	}
	return r.Is(i-1, "@")
}

func (r *braceReader) note(i int, seen *sofar, where place) {
	switch word := r.At(i); {
	case r.Is(i-1, ". ?."):
	case Among(word, "= =>") && !r.Is(i-1, "operator"), i == seen.first && Among(word, "return throw match") && !r.Language.IsScript(),
		i == seen.first && word == "new" && r.Has(i+1, Word):
		seen.value = true
	case word == "," && where != inStatement:
		*seen = sofar{first: i + 1, value: true}
	case word == "?" && !r.Is(i+1, ": ) , = ;"):
		seen.choices++
	case word == ":":
		seen.choices = max(0, seen.choices-1)
	case word == "class" && !r.Is(i+1, ": ( ="):
		seen.class = true
	case !r.Language.IsScript() && !seen.value && seen.parameters == 0 && Among(word, "interface namespace record object impl trait mod extension"):
		seen.class = r.Has(i+1, Word) || r.Is(i+1, "< {")
	}
}

// opensBody tells a brace that holds statements or members from one that holds values.
func (r *braceReader) opensBody(i int, seen sofar) bool {
	switch {
	case r.Tokens[i].Pair == i:
		return false
	case r.Language.IsScript():
		return r.Is(i-1, "=>") || r.EndsValue(i-1) && !r.Is(i-1, "of")
	case !r.Language.semicolons, r.Is(i-1, "-> =>") && r.Language.Name != "Perl":
		return true
	case !seen.value && (seen.parameters > 0 || seen.class || !r.Touches(i)):
		return true
	}
	return r.Find(i+1, r.Tokens[i].Pair, ";") < r.Tokens[i].Pair
}

func (r *braceReader) bodyScope(brace int, around scope, seen sofar) scope {
	switch {
	case seen.class, !seen.value && seen.parameters == 0 && (around.members && !r.Is(brace-1, "static init get set") || r.Find(seen.first, brace, "struct enum union") < brace):
		return scope{members: true}
	case seen.value || seen.parameters == 0:
		return scope{function: &Function{}, loop: around.loop}
	}
	function := &Function{}
	if result := r.result(seen.first, seen.parameters, brace); result != "" {
		function.Results = []string{result}
	}
	return scope{function: function}
}
