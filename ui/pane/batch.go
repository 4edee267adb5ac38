package pane

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Batch is the page of several handoffs, as they stood when it was made.
type Batch struct {
	Page
	Gates   []engine.Gate
	LeftOut map[string][]string // by gate
}

// Together lists the open handoffs of the tasks of the shown gate's step. A held one is decided by itself.
func (g *Gates) Together() []engine.Gate {
	base := g.Gate().Base
	return slices.DeleteFunc(slices.Clone(g.state.Gates), func(gate engine.Gate) bool {
		return gate.Base != base || gate.Step == base || gate.Kind != engine.HandoffGate || gate.Held
	})
}

// Batch shows all that the handoffs write and run, before any of their texts and diffs.
func (g *Gates) Batch() *Batch {
	b := &Batch{Gates: g.Together(), LeftOut: map[string][]string{}}
	b.Look, b.Title = g.look, "◆ "+locale.F("Approve %s together?", locale.Count(len(b.Gates), "handoff"))
	summary, details := &sheet{look: g.look, granted: g.state.Granted}, &sheet{look: g.look}
	for _, gate := range b.Gates {
		b.LeftOut[gate.ID] = g.leftOut[offerOf(gate)]
		summary.files = changedFiles(g.look, gate.Handoff.Changes, b.LeftOut[gate.ID])
		summary.add(hanging(g.look, "", g.title(gate), g.look.Heading.Wrap))
		summary.notice(gate.Notice)
		for _, action := range summary.actions(gate.Handoff) {
			summary.add(indented{action, "  "})
		}
		details.files = summary.files
		details.heading(g.author(gate))
		details.prose(gate.Handoff.Prose)
		details.diff()
	}
	b.Sections = slices.Concat(summary.sections, []scroll.Section{scroll.Gap}, details.sections)
	return b
}

// Draw has the border of a gate.
func (b *Batch) Draw(width, height int) paint.Box {
	box := b.Page.Draw(width, height)
	box.Title, box.Border = (paint.Bold + b.Look.Warning).Of(b.Title), b.Look.Warning
	return box
}
