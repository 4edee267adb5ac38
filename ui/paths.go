package ui

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"teamtui/internal/visible"
	"teamtui/ui/fuzzy"
)

const (
	longestMention = 512
	mostPaths      = 50
)

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s(,]|[^\x00-\x7f])(@(?:"[^"\n]*|[^\s"@]*))$`) })

// mentionAtEnd returns the @word or the unclosed @"words that text ends with, or "".
func mentionAtEnd(text string) string {
	if text = text[max(len(text)-longestMention, 0):]; strings.Contains(text, "@") {
		if found := mention().FindStringSubmatch(text); found != nil {
			return found[1]
		}
	}
	return ""
}

// paths completes the names of the workspace's files.
type paths struct {
	all, folded      []string
	loading, current bool

	query   string
	matches []suggestion // for query; nil if not worked out
}

// loadPaths lists the files anew whenever a mention begins. Until that is done, the last list serves.
func (m *model) loadPaths() {
	p := &m.paths
	if !strings.HasPrefix(m.begun(), "@") {
		p.current = false
		return
	}
	if p.current || p.loading {
		return
	}
	p.loading = true
	m.aside(func() followUp {
		fresh := newPaths(m.Runner.Files())
		return func() { *p = fresh }
	})
}

func newPaths(all []string) paths {
	p := paths{all: all, folded: make([]string, len(all)), current: true}
	for i, path := range all {
		p.folded[i] = strings.ToLower(path)
	}
	return p
}

// matching lists the best paths for a query, the closest and then the shortest first.
func (p *paths) matching(query string) []suggestion {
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
	p.query, p.matches = query, []suggestion{}
	for _, found := range best {
		path := p.all[found.index]
		word := "@" + path
		if strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' }) {
			word = `@"` + path + `"`
		}
		p.matches = append(p.matches, suggestion{word: word, label: visible.Line(path)})
	}
	return p.matches
}
