// Package mention finds the @word that the human is typing, and the files that it may name.
package mention

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/ui/fuzzy"
)

const (
	longestMention = 512
	mostPaths      = 50
)

var begun = lazy.Regexp(`(?:^|[\s(,]|[^\x00-\x7f])(@(?:"[^"\n]*|[^\s"@]*))$`)

// AtEnd returns the @word or the unclosed @"words that text ends with, or "".
func AtEnd(text string) string {
	if text = text[max(len(text)-longestMention, 0):]; strings.Contains(text, "@") {
		if found := begun().FindStringSubmatch(text); found != nil {
			return found[1]
		}
	}
	return ""
}

// Of gives the mention of a path, in quotes if it needs them.
func Of(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return `@"` + path + `"`
	}
	return "@" + path
}

// Paths holds the names of the workspace's files. The zero Paths has none.
type Paths struct {
	all, folded []string

	query   string
	matches []string // for query; nil if not worked out
}

// NewPaths takes time in a large workspace.
func NewPaths(all []string) Paths {
	p := Paths{all: all, folded: make([]string, len(all))}
	for i, path := range all {
		p.folded[i] = strings.ToLower(path)
	}
	return p
}

// Matching lists the best paths for a begun mention, the closest and then the shortest first.
func (p *Paths) Matching(mention string) []string {
	query := strings.TrimPrefix(strings.TrimPrefix(mention, "@"), `"`)
	if p.matches != nil && query == p.query {
		return p.matches
	}
	type match struct{ distance, length, index int }
	order := func(a, b match) int { return cmp.Or(a.distance-b.distance, a.length-b.length, a.index-b.index) }
	var best []match
	folded := strings.ToLower(query)
	for i, path := range p.folded {
		if d, ok := fuzzy.Distance(folded, path); ok {
			found := match{d, len(path), i}
			if len(best) < mostPaths || order(found, best[mostPaths-1]) < 0 {
				at, _ := slices.BinarySearchFunc(best, found, order)
				best = slices.Insert(best, at, found)[:min(len(best)+1, mostPaths)]
			}
		}
	}
	p.query, p.matches = query, []string{}
	for _, found := range best {
		p.matches = append(p.matches, p.all[found.index])
	}
	return p.matches
}
