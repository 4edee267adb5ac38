package pane

import (
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Handoffs that wait at once, such as the code and the tests or a step's tasks, are shown as one page and pass with one key.

// joinable lists the open gates that can be shown with the one on show. A held one is decided by itself.
func (g *Gates) joinable() (ids []string) {
	isPlain := func(gate engine.Gate) bool {
		return gate.Kind == engine.HandoffGate && !gate.Held && !g.offersLessons(gate) && !holdsCell(gate)
	}
	if !isPlain(g.Gate()) {
		return nil
	}
	for _, gate := range g.state.Gates {
		if isPlain(gate) {
			ids = append(ids, gate.ID)
		}
	}
	return ids
}

// CanJoin reports whether a handoff waits that could be shown with those on show.
func (g *Gates) CanJoin() bool { return len(g.joinable()) > len(g.shown) }

// Join shows every handoff that can be shown together.
func (g *Gates) Join() {
	if g.CanJoin() {
		g.shown, g.apart, g.DiffOnly = g.joinable(), false, false
	}
}

func (g *Gates) joinUnlessApart() {
	if !g.apart && g.state.Rules.Mode != engine.EveryGate {
		g.Join()
	}
}

// Together reports whether several gates are on show.
func (g *Gates) Together() bool { return len(g.shown) > 1 }

// describeTogether shows all that the handoffs write and run, before any of their texts and diffs.
func (g *Gates) describeTogether(offers []offer) scroll.View {
	s := &sheet{look: g.look, reading: g.reading}
	for _, o := range offers {
		own := &sheet{look: g.look, files: o.files, granted: g.state.Granted, keepKey: g.KeepKey}
		own.notice(whySentBack(g.state, o.Step))
		own.notice(o.Notice)
		own.amended(o.changed)
		own.add(own.actions(o.Handoff)...)
		if own.leftovers(o.Handoff.Left); len(own.sections) > 0 {
			s.add(hanging(g.look, "", g.Author(o.Gate), g.look.Heading.Wrap))
		}
		for _, section := range own.sections {
			s.add(indented{section, "  "})
		}
	}
	for _, o := range offers {
		heading := g.look.Heading.Of(g.Author(o.Gate))
		s.part(scroll.Block(func(width int) []string { return []string{divider(g.look, heading, width)} }))
		s.files = o.files
		s.prose(o.Handoff.Prose, o.changed)
		s.diff()
	}
	return scroll.View{Sections: s.sections}
}

func (g *Gates) titleOfAll(offers []offer) string {
	const mostNames = 2
	if len(offers) == 1 {
		return g.title(offers[0].Gate)
	}
	if len(offers) > mostNames {
		return locale.F("%s together", locale.Count(len(offers), "handoff"))
	}
	var authors, next []string
	for _, o := range offers {
		authors, next = append(authors, g.Author(o.Gate)), append(next, o.Next)
	}
	return paint.Join(" → ", strings.Join(authors, " + "), locale.Name(paint.Join(", ", slices.Compact(next)...)))
}
