package pane

import (
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Gates is the pane that shows one of the open gates.
type Gates struct {
	DiffOnly bool

	look    *paint.Look
	runner  *agents.Runner
	gallery *Gallery
	wall    *wall
	state   *engine.State
	shown   string
	pages   map[string]*gatePage
	leftOut map[string][]string // by offerOf; it outlives an edit and a change of theme
}

// offerOf tells gates apart, and the candidates at one.
func offerOf(gate engine.Gate) string { return gate.ID + " " + gate.Handoff.Candidate }

// NewGates returns a pane with no gate.
func NewGates(look *paint.Look, runner *agents.Runner, gallery *Gallery) *Gates {
	return &Gates{
		look: look, runner: runner, gallery: gallery, wall: &wall{name: "gate"},
		state: &engine.State{Team: &team.Team{}}, pages: map[string]*gatePage{}, leftOut: map[string][]string{},
	}
}

// Reset forgets what was drawn, so that it is drawn in the current theme.
func (g *Gates) Reset() { clear(g.pages) }

// Sync keeps to the gate shown for as long as that is open, and then turns to the oldest.
func (g *Gates) Sync(state *engine.State) {
	if state.Branch != g.state.Branch { // the IDs of gates recur
		*g = *NewGates(g.look, g.runner, g.gallery)
	}
	g.state = state
	for id, page := range g.pages {
		if gate, open := state.Gate(id); !open || gate.Version != page.version || g.grantCount() != page.grants {
			delete(g.pages, id)
		}
	}
	if g.Index() < 0 {
		g.Show(0)
	}
}

func (g *Gates) grantCount() int {
	n := 0
	for _, grants := range g.state.Granted {
		n += len(grants)
	}
	return n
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

// HoldsCell reports whether the gate asks to run a cell.
func (g *Gates) HoldsCell() bool {
	return slices.ContainsFunc(g.Gate().Handoff.Commands, func(command reply.Command) bool { return command.Cell })
}

// HasDiff reports whether the gate has changes to files.
func (g *Gates) HasDiff() bool { return len(g.page().files) > 0 }

// MoveInFiles chooses a later or an earlier file for the diff view.
func (g *Gates) MoveInFiles(by int) { g.page().menu.Move(by) }

// ToggleFile leaves the chosen file out of the approval, or takes it back in.
func (g *Gates) ToggleFile() {
	page := g.page()
	file := page.files[page.menu.Selected]
	file.leftOut = !file.leftOut
	g.leftOut[offerOf(g.Gate())] = g.LeftOut()
	page.whole = g.describe(page.files)
}

// LeftOut lists the files that the human does not approve.
func (g *Gates) LeftOut() []string {
	var paths []string
	for _, file := range g.page().files {
		if file.leftOut {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// OffersLessons reports whether the gate shown is that of a reflection.
func (g *Gates) OffersLessons() bool { return g.offersLessons(g.Gate()) }

func (g *Gates) offersLessons(gate engine.Gate) bool {
	return gate.Kind == engine.HandoffGate && g.state.Team.Step(gate.Step).Kind == team.Reflection
}

// ShowsFiles reports whether the diff view stands in place of the whole gate.
func (g *Gates) ShowsFiles() bool { return g.DiffOnly && g.HasDiff() }

func (g *Gates) view() *scroll.View {
	page := g.page()
	if g.ShowsFiles() {
		return &page.files[page.menu.Selected].diff
	}
	return &page.whole
}

// Scroll moves through the gate shown, and through all its candidates at once.
func (g *Gates) Scroll(lines int) {
	shown := g.view()
	shown.Scroll(lines)
	for _, c := range g.page().columns {
		if c.view != shown && !g.ShowsFiles() {
			c.view.Scroll(lines)
		}
	}
}

// Label is the pane's tab.
func (g *Gates) Label() string {
	if n := len(g.state.Gates); n > 1 {
		return (paint.Bold + g.look.Warning).Of("◆ " + locale.Count(n, "gate"))
	}
	return (paint.Bold + g.look.Warning).Of("◆ " + locale.T("Gate"))
}

// Draw shows the gate from where it is scrolled to.
func (g *Gates) Draw(width, height int) paint.Box {
	gate, page := g.Gate(), g.page()
	g.wall.rows = height - 1
	var box paint.Box
	switch {
	case g.ShowsFiles():
		box = drawFiles(g.look, page.files, &page.menu, width, height)
	case len(page.columns) > 0:
		box = drawPick(g.look, page, width, height)
	default:
		box = window(g.look, &page.whole, width, height)
	}
	box.Border = g.look.Warning
	box.Title = (paint.Bold + g.look.Warning).Of("◆ " + visible.Line(g.title(gate)))
	if gate.Handoff.Edited {
		box.Title += g.look.Accent.Of(" · " + locale.T("edited by you"))
	}
	if n := len(g.LeftOut()); n > 0 {
		box.Title += (paint.Bold + g.look.Danger).Of(" · " + locale.F("%s left out", locale.Count(n, "file")))
	}
	if n := len(g.state.Gates); g.ShowsFiles() {
		box.Status = g.look.Muted.Of(locale.F("file %d of %d", page.menu.Selected+1, len(page.files)))
	} else if n > 1 {
		box.Status = g.look.Warning.Of(locale.F("← gate %d of %d →", g.Index()+1, n))
	}
	return box
}
