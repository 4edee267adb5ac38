package source

// The most tokens that type arguments are taken to have.
const longestType = 300

// afterType gives the end of the type annotation or type arguments that start at i, or else i.
func (r *braceReader) afterType(i, limit int, where place, seen sofar) int {
	switch {
	case !r.Language.IsTyped():
		return i
	case r.Is(i, "<") && (r.Touches(i) || !r.EndsValue(i-1) || r.Is(i-1, "template function async static public private")):
		return r.typeArguments(i, limit)
	case r.Language.Name == Rust && where == inStatement && !seen.value && r.Is(i, ":") && r.Is(r.afterModifiers(seen.first), "let const static"):
		return r.Find(i, limit, "= ;")
	case r.Language.Name != TypeScript:
		return i
	case r.Is(i, ":") && seen.choices == 0 && (where != inLiteral || r.Is(i-1, ")")),
		r.Is(i, "as satisfies") && r.EndsValue(i-1) && !r.Is(i+1, ": , = ; )"):
		return r.scriptType(i+1, limit)
	}
	return i
}

// typeArguments gives the end of the angle brackets that open at first, or first if they do not.
func (r *braceReader) typeArguments(first, limit int) int {
	depth := 0
	for i, count := first, 0; i < limit && count < longestType && r.Is(first, "<"); i, count = r.Next(i), count+1 {
		switch {
		case r.Is(i, "<"):
			depth++
		case r.Is(i, "> >> >>>"):
			if depth -= len(r.At(i)); depth <= 0 {
				return i + 1
			}
		case r.Is(i, "; && || == === != !== <= >= / %"):
			return first
		}
	}
	return first
}

// scriptType gives the end of a type of TypeScript's.
func (r *braceReader) scriptType(i, limit int) int {
	conditions := 0
	for i < limit {
		for r.Is(i, "| & - keyof typeof readonly new infer unique abstract asserts") && i+1 < limit {
			i++
		}
		if i = r.typeArguments(i, limit); i >= limit {
			break
		}
		parameters := r.Is(i, "(") && (r.Is(i+1, ") ... { [") || r.Is(i+2, ": ? , )"))
		i = r.typeSuffixes(r.Next(i), limit)
		switch {
		case r.Is(i, "extends"):
			conditions++
		case r.Is(i, ":") && conditions > 0:
			conditions--
		case r.Is(i, "?") && conditions > 0, r.Is(i, "| & is"), r.Is(i, "=>") && parameters:
		default:
			return i
		}
		i++
	}
	return limit
}

func (r *braceReader) typeSuffixes(i, limit int) int {
	for i < limit {
		switch after := r.typeArguments(i, limit); {
		case after > i:
			i = after
		case r.Is(i, "."):
			i += 2
		case r.Is(i, "[") && !r.Tokens[i].Fresh, r.Is(i, "(") && r.Is(i-1, "import"):
			i = r.Next(i)
		default:
			return i
		}
	}
	return limit
}

// result is the type that a function returns: after its parameters, or the last word of it before its name.
func (r *braceReader) result(first, parameters, brace int) string {
	switch after := r.Next(parameters); {
	case r.Is(after, "-> :"):
		return r.Span(after+1, r.Find(after, brace, "where"))
	case r.Language.Compiled && r.Language.Name != Rust && parameters-2 >= first:
		return r.At(parameters - 2)
	}
	return ""
}
