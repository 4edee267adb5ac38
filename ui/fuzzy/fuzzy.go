// Package fuzzy says how well a few typed letters fit a name. The caller folds the case of both.
package fuzzy

import (
	"slices"
	"strings"
)

// Scattered is the least distance of a name that holds a query's letters, but not side by side.
const Scattered = 4

// Distance says how loosely a name holds the letters of a query in their order, if it does.
// Of a path, the last part counts most.
func Distance(query, name string) (_ int, holds bool) {
	rest, jumps := name, 0
	for _, letter := range query {
		skipped, after, found := strings.Cut(rest, string(letter))
		if !found {
			return 0, false
		}
		if rest = after; skipped != "" && !strings.HasSuffix(skipped, "/") && !strings.HasSuffix(skipped, " ") {
			jumps++
		}
	}
	last := name[strings.LastIndexByte(name, '/')+1:]
	closeness := [Scattered]bool{name == query, strings.HasPrefix(last, query), strings.Contains(last, query), strings.Contains(name, query)}
	if rank := slices.Index(closeness[:], true); rank >= 0 {
		return rank, true
	}
	return Scattered + jumps, true
}
