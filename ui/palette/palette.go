// Package palette is a list of things to do, which typed letters narrow down. It knows no keys
// but those of a text field, and does nothing itself.
package palette

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/fuzzy"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	nameWidth = 18
	widest    = 100 // so that a key stays near its entry
	tallest   = 14
)

// Entry is one thing to do.
type Entry struct {
	Name, Help, Key string
	English         string // the help before it was translated, by which the entry is found too
	Do              func()
}

// Palette is a query and the entries that fit it, the closest first.
type Palette struct {
	scroll.Menu
	look         *paint.Look
	query        *field.Field
	all, matches []Entry
}

// New shows the entries in the order given.
func New(look *paint.Look, entries []Entry) *Palette {
	p := &Palette{look: look, query: field.New(look, ""), all: entries}
	p.match()
	return p
}

// Press edits the query.
func (p *Palette) Press(key tea.KeyPressMsg) {
	p.query.Press(key)
	p.match()
}

// Paste adds to the query.
func (p *Palette) Paste(text string) {
	p.query.PasteLine(text)
	p.match()
}

// Chosen returns the entry under the mark, if there is one.
func (p *Palette) Chosen() (Entry, bool) {
	if len(p.matches) == 0 || p.Selected < 0 {
		return Entry{}, false
	}
	return p.matches[p.Selected], true
}

func (p *Palette) match() {
	type match struct {
		Entry
		distance int
	}
	var found []match
	words := strings.Fields(strings.ToLower(p.query.Text()))
	for _, entry := range p.all {
		if d, fits := entry.distance(words); fits {
			found = append(found, match{entry, d})
		}
	}
	slices.SortStableFunc(found, func(a, b match) int { return a.distance - b.distance })
	p.matches = nil
	for _, m := range found {
		p.matches = append(p.matches, m.Entry)
	}
	if p.Menu = (scroll.Menu{Count: len(p.matches)}); len(words) == 0 {
		p.Selected = -1 // the first entry may approve, which a stray Enter must not
	}
}

// distance asks each word to fit the name or, more closely, the help: a sentence holds nearly any letters somewhere.
func (e Entry) distance(words []string) (sum int, fits bool) {
	name, helps := strings.ToLower(e.Name), []string{strings.ToLower(e.Help + " " + e.Key), strings.ToLower(e.English)}
	for _, word := range words {
		if !strings.HasPrefix(word, "/") {
			name = strings.TrimPrefix(name, "/")
		}
		d, inName := fuzzy.Distance(word, name)
		for _, help := range helps {
			if loose, inHelp := fuzzy.Distance(word, help); inHelp && loose <= fuzzy.Scattered && (!inName || d >= fuzzy.Scattered) {
				d, inName = max(loose, fuzzy.Scattered-1), true
			}
		}
		if !inName {
			return 0, false
		}
		sum += d
	}
	return sum, true
}

// Lines always fills its height, so that typing moves nothing above. The query is the first line.
func (p *Palette) Lines(width, height int) (lines []string, caret image.Point) {
	look, height := p.look, min(height, tallest)
	lines = paint.Margin(" ", p.Menu.Lines(look, height-1, func(i int) string {
		e, ink := p.matches[i], look.Muted
		if i == p.Selected {
			ink = paint.Bold
		}
		name := look.Fit(look.Accent.Of(visible.Line(e.Name)), max(nameWidth, look.Width(e.Name)+1))
		return look.Spread(name+ink.Of(visible.Line(e.Help)), look.Accent.Of(e.Key), min(width, widest)-4)
	}))
	if len(p.matches) == 0 {
		lines = []string{look.Muted.Of("   " + locale.T("Nothing that applies now fits those letters."))}
	}
	prompt := (paint.Bold + look.Warning).Of(" " + locale.T("Palette") + " › ")
	typed, caret := p.query.Prompt(prompt, locale.T("type to search the commands and actions"), width, 1)
	return slices.Concat(typed, lines, make([]string, height))[:height], caret
}
