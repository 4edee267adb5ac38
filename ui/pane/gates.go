package pane

import (
	"maps"
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Gates is the pane that shows an open gate, or several handoffs together.
type Gates struct {
	DiffOnly bool
	KeepKey  string // named beside what was left behind, since a narrow border has no room for it
	ListKey  string // named beside what waits to be ticked or allowed

	look    *paint.Look
	session app.View
	gallery *Gallery
	wall    *wall
	state   *engine.State
	shown   []string // IDs, oldest first
	apart   bool     // the human takes the open gates one by one
	reading reading
	outlets app.Outlets
	pages   map[string]*gatePage
	leftOut map[string][]string // by offerOf; it outlives an edit and a change of theme
}

// offerOf tells gates apart, and the candidates at one.
func offerOf(gate engine.Gate) string { return gate.ID + " " + gate.Handoff.Candidate }

// NewGates returns a pane with no gate.
func NewGates(look *paint.Look, session app.View, gallery *Gallery) *Gates {
	return &Gates{
		look: look, session: session, gallery: gallery, wall: &wall{},
		state: &engine.State{Team: &team.Team{}}, pages: map[string]*gatePage{}, leftOut: map[string][]string{},
	}
}

// Reset forgets what was drawn, so that it is drawn in the current theme.
func (g *Gates) Reset() { clear(g.pages) }

// Sync keeps to the gates shown for as long as one is open, and then turns to the oldest.
// A new handoff joins them, unless the human is reading them.
func (g *Gates) Sync(state *engine.State, focused bool) {
	if state.Branch != g.state.Branch { // the IDs of gates recur
		fresh := NewGates(g.look, g.session, g.gallery)
		fresh.KeepKey, fresh.ListKey = g.KeepKey, g.ListKey
		*g = *fresh
	}
	if state == g.state {
		return
	}
	isRead := focused || len(g.shown) > 0 && g.view().Scrolled()
	g.state = state
	maps.DeleteFunc(g.pages, func(_ string, page *gatePage) bool { return g.isOutdated(page) })
	g.shown = slices.DeleteFunc(slices.Clone(g.shown), func(id string) bool { return g.indexOf(id) < 0 })
	g.apart = g.apart && len(state.Gates) > 0
	if len(g.shown) == 0 {
		g.ShowOldest()
	} else if !isRead {
		g.joinUnlessApart()
	}
}

func (g *Gates) isOutdated(page *gatePage) bool {
	return page.grants != g.grantCount() || slices.ContainsFunc(page.offers, func(o offer) bool {
		gate, open := g.state.Gate(o.ID)
		return !open || gate.Version != o.Version
	})
}

func (g *Gates) grantCount() int {
	n := 0
	for _, grants := range g.state.Granted {
		n += len(grants)
	}
	return n
}

// Gate is the oldest of those shown, or the zero Gate.
func (g *Gates) Gate() engine.Gate {
	if i := g.Index(); i >= 0 {
		return g.state.Gates[i]
	}
	return engine.Gate{}
}

// Shown lists the gates on show, in the order of their steps. Only those may be decided.
func (g *Gates) Shown() []engine.Gate {
	place := func(gate engine.Gate) int {
		return slices.IndexFunc(g.state.Team.Steps, func(step team.Step) bool { return step.Name == gate.Step })
	}
	shown := slices.DeleteFunc(slices.Clone(g.state.Gates), func(gate engine.Gate) bool { return !slices.Contains(g.shown, gate.ID) })
	slices.SortFunc(shown, func(a, b engine.Gate) int { return place(a) - place(b) })
	return shown
}

// Index is the place of Gate among the open ones, or -1.
func (g *Gates) Index() int {
	if len(g.shown) == 0 {
		return -1
	}
	return g.indexOf(g.shown[0])
}

func (g *Gates) indexOf(id string) int {
	return slices.IndexFunc(g.state.Gates, func(gate engine.Gate) bool { return gate.ID == id })
}

// Beyond is the index of the next or previous gate that is not on show, or -1.
func (g *Gates) Beyond(by int) int {
	for i := g.Index() + by; i >= 0 && i < len(g.state.Gates); i += by {
		if !slices.Contains(g.shown, g.state.Gates[i].ID) {
			return i
		}
	}
	return -1
}

// Show turns to the open gate at an index alone, counting round.
func (g *Gates) Show(index int) {
	g.turnTo(index)
	g.apart = g.apart || g.CanJoin()
}

// ShowOldest turns to the gate that has waited longest, and to those that can pass with it.
func (g *Gates) ShowOldest() {
	g.turnTo(0)
	g.joinUnlessApart()
}

func (g *Gates) turnTo(index int) {
	g.shown, g.DiffOnly = nil, false
	if g.reading != (reading{}) {
		g.reading = reading{}
		g.Reset()
	}
	if n := len(g.state.Gates); n > 0 {
		g.shown = []string{g.state.Gates[(index+n)%n].ID}
	}
}

// Small reports whether the gate only points to what another pane shows: a role's reply, or the world.
func (g *Gates) Small() bool {
	return isSmall(g.Gate()) || g.Gate().Kind == orders.MoveGate || g.Gate().Kind == orders.PauseGate
}

func isSmall(gate engine.Gate) bool {
	return gate.Kind == engine.QuestionGate && !gate.Handoff.Edited && len(gate.Handoff.Parts()) == 1
}

// Height is how many lines the gate needs, up to most.
func (g *Gates) Height(width, most int) int { return len(g.view().Lines(width, most)) }

// HoldsCell reports whether the gate asks to run a cell.
func (g *Gates) HoldsCell() bool { return holdsCell(g.Gate()) }

func holdsCell(gate engine.Gate) bool {
	return slices.ContainsFunc(gate.Handoff.Commands, func(command reply.Command) bool { return command.Cell })
}

// HasDiff reports whether the gate has changes to files.
func (g *Gates) HasDiff() bool { return len(g.page().files) > 0 }

// HasItems reports whether the gate has anything for the list of the evidence.
func (g *Gates) HasItems() bool { return g.page().hasItems }

// MoveInFiles chooses a later or an earlier file for the diff view.
func (g *Gates) MoveInFiles(by int) { g.page().menu.Move(by) }

// ToggleFile leaves the chosen file out of the approval, or takes it back in.
func (g *Gates) ToggleFile() {
	page := g.page()
	file := page.files[page.menu.Selected]
	file.leftOut = !file.leftOut
	for _, o := range page.offers {
		g.leftOut[offerOf(o.Gate)] = leftOutOf(o.files)
	}
	page.whole = g.describe(page.offers)
	maps.DeleteFunc(g.pages, func(_ string, other *gatePage) bool { return other != page }) // they may show the same file
}

// LeftOut lists the files of a gate on show that the human does not approve.
func (g *Gates) LeftOut(gate string) []string {
	for _, o := range g.page().offers {
		if o.ID == gate {
			return leftOutOf(o.files)
		}
	}
	return nil
}

// CountLeftOut counts those of all gates on show.
func (g *Gates) CountLeftOut() int { return len(leftOutOf(g.page().files)) }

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
	page := g.page()
	g.wall.rows = height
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
	box.Title = (paint.Bold + g.look.Warning).Of("◆ " + visible.Line(g.titleOfAll(page.offers)))
	if slices.ContainsFunc(page.offers, func(o offer) bool { return o.Handoff.Edited }) {
		box.Title += g.look.Accent.Of(" · " + locale.T("edited by you"))
	}
	if g.reading.source {
		box.Title += g.look.Accent.Of(" · " + locale.T("source"))
	}
	if n := g.CountLeftOut(); n > 0 {
		box.Title += (paint.Bold + g.look.Danger).Of(" · " + locale.F("%s left out", locale.Count(n, "file")))
	}
	if n := len(g.state.Gates); g.ShowsFiles() {
		box.Status = g.look.Muted.Of(locale.F("file %d of %d", page.menu.Selected+1, len(page.files)))
	} else if shown := len(g.shown); shown > 1 && shown < n {
		box.Status = g.look.Warning.Of(locale.F("%d of %d gates", shown, n))
	} else if shown < n {
		box.Status = g.look.Warning.Of(locale.F("← gate %d of %d →", g.Index()+1, n))
	}
	return box
}
