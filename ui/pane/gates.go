package pane

import (
	"cmp"
	"fmt"
	"slices"

	"teamtui/agents/engine"
	"teamtui/exec/workspace"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Gates is the pane that shows one of the open gates.
type Gates struct {
	DiffOnly bool

	look  *paint.Look
	state *engine.State
	shown string
	pages map[string]*gatePage
}

type gatePage struct {
	version     int
	whole, diff scroll.View
}

// NewGates returns a pane with no gate.
func NewGates(look *paint.Look) *Gates {
	return &Gates{look: look, state: &engine.State{}, pages: map[string]*gatePage{}}
}

// Reset forgets what was drawn, so that it is drawn in the current theme.
func (g *Gates) Reset() { clear(g.pages) }

// Sync keeps to the gate shown for as long as that is open, and then turns to the oldest.
func (g *Gates) Sync(state *engine.State) {
	g.state = state
	for id, page := range g.pages {
		if gate, open := state.Gate(id); !open || gate.Version != page.version {
			delete(g.pages, id)
		}
	}
	if g.Index() < 0 {
		g.Show(0)
	}
}

// Gate is the one shown, or the zero Gate.
func (g *Gates) Gate() engine.Gate {
	gate, _ := g.state.Gate(g.shown)
	return gate
}

// Index is the place of the gate shown among the open ones, or -1.
func (g *Gates) Index() int {
	return slices.IndexFunc(g.state.Gates, func(gate engine.Gate) bool { return gate.ID == g.shown })
}

// Show turns to the open gate at an index, counting round.
func (g *Gates) Show(index int) {
	g.shown, g.DiffOnly = "", false
	if n := len(g.state.Gates); n > 0 {
		g.shown = g.state.Gates[(index+n)%n].ID
	}
}

// Small reports whether the gate only points to a reply that its role's pane already shows.
func (g *Gates) Small() bool { return isSmall(g.Gate()) }

func isSmall(gate engine.Gate) bool {
	return gate.Kind == engine.QuestionGate && !gate.Handoff.Edited && len(gate.Handoff.Parts()) == 1
}

// Height is how many lines the gate needs, up to most.
func (g *Gates) Height(width, most int) int { return len(g.view().Lines(width, most)) }

// HasDiff reports whether the gate has changes to files.
func (g *Gates) HasDiff() bool { return len(g.page().diff.Sections) > 0 }

func (g *Gates) page() *gatePage {
	gate := g.Gate()
	if g.pages[gate.ID] == nil {
		s, changes := &sheet{look: g.look}, gate.Handoff.Changes
		if gate.Kind == engine.AcceptanceGate {
			evidence := g.state.Evidence()
			changes = evidence.Changes
			s.evidence(gate, evidence)
		} else {
			s.handoff(gate, g.author(gate))
		}
		g.pages[gate.ID] = g.newPage(gate, s, changes)
	}
	return g.pages[gate.ID]
}

func (g *Gates) newPage(gate engine.Gate, s *sheet, changes []workspace.Change) *gatePage {
	page := &gatePage{version: gate.Version}
	if len(changes) > 0 {
		diff := s.diff(changes)
		s.part(diff)
		page.diff.Add(diff)
	}
	page.whole.Add(s.sections...)
	return page
}

func (g *Gates) view() *scroll.View {
	if g.DiffOnly {
		return &g.page().diff
	}
	return &g.page().whole
}

// Scroll moves through the gate shown.
func (g *Gates) Scroll(lines int) { g.view().Scroll(lines) }

// Label is the pane's tab.
func (g *Gates) Label() string {
	if n := len(g.state.Gates); n > 1 {
		return (paint.Bold + g.look.Warning).Of(fmt.Sprintf("◆ %d gates", n))
	}
	return (paint.Bold + g.look.Warning).Of("◆ Gate")
}

// Draw shows the gate from where it is scrolled to.
func (g *Gates) Draw(width, height int) paint.Box {
	gate := g.Gate()
	box := window(g.look, g.view(), width, height)
	box.Border = g.look.Warning
	box.Title = (paint.Bold + g.look.Warning).Of("◆ " + visible.Line(g.title(gate)))
	if gate.Handoff.Edited {
		box.Title += g.look.Accent.Of(" · edited by you")
	}
	if g.DiffOnly {
		box.Title += g.look.Muted.Of(" · diff only")
	}
	if n := len(g.state.Gates); n > 1 {
		box.Status = g.look.Warning.Of(fmt.Sprintf("← gate %d of %d →", g.Index()+1, n))
	}
	return box
}

func (g *Gates) author(gate engine.Gate) string {
	return cmp.Or(g.state.Team.Role(gate.Role).Title, gate.Step)
}

func (g *Gates) title(gate engine.Gate) string {
	switch gate.Kind {
	case engine.AcceptanceGate:
		return "Accept the work?"
	case engine.QuestionGate:
		return g.author(gate) + " waits for your reply"
	case engine.CommandGate:
		return g.author(gate) + " asks to run a command"
	case engine.RerunGate:
		return "Run this command?"
	}
	return paint.Join(" → ", g.author(gate), gate.Next)
}
