package pane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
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

// gatePage is a gate as it is drawn.
type gatePage struct {
	version, grants int
	whole           scroll.View
	files           []*changedFile
	menu            scroll.Menu // among files
	columns         []column    // at a pick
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

func (g *Gates) page() *gatePage {
	gate := g.Gate()
	if g.pages[gate.ID] == nil {
		changes := gate.Handoff.Changes
		if gate.Kind == engine.AcceptanceGate {
			changes = g.state.Evidence().Changes
		}
		files := changedFiles(g.look, changes, g.leftOut[offerOf(gate)])
		page := &gatePage{version: gate.Version, grants: g.grantCount(), whole: g.describe(files), files: files, menu: scroll.Menu{Count: len(files)}}
		if g.pages[gate.ID] = page; gate.Kind == engine.PickGate {
			page.columns = g.columns(gate, page)
		}
	}
	return g.pages[gate.ID]
}

func (g *Gates) describe(files []*changedFile) scroll.View {
	gate, s := g.Gate(), &sheet{look: g.look, files: files, granted: g.state.Granted}
	if gate.Kind == engine.PickGate {
		gate.Notice = withoutStandings(gate.Notice, g.state.Candidates())
	}
	if speakers := g.speakers(gate); speakers != "" {
		s.add(hanging(g.look, "", "To pick the speaker yourself, write to "+speakers+" in the input.", g.look.Muted.Wrap))
	}
	if task := sharedTask(g.state.Team, gate.Step); task != nil {
		s.add(hanging(g.look, "", nameOfTask(task), paint.Bold.Wrap))
	}
	switch {
	case gate.Kind == engine.AcceptanceGate:
		for _, cell := range g.state.Cells()[len(g.state.EarlierCells):] {
			s.plots = append(s.plots, g.gallery.plotsOf(cell.Run, g.wall)...)
		}
		s.evidence(gate, g.state.Evidence())
	case gate.Kind == engine.ReportGate && g.state.Team.Step(gate.Step).Kind == team.Checks && len(g.state.Cells()) > 0 && !gate.Handoff.Edited:
		s.checks(gate, g.state.Evidence()) // the report repeats every cell and all that it printed
	default:
		s.handoff(gate, g.author(gate))
	}
	s.diff()
	return scroll.View{Sections: s.sections}
}

// speakers names the roles of a chat, if the gate is that of the one who picks among them.
func (g *Gates) speakers(gate engine.Gate) string {
	t := g.state.Team
	if step := t.Step(gate.Step); t.Rounds == 0 || step.Talks || len(step.Choices) == 0 {
		return ""
	}
	var names []string
	for _, role := range t.Roles {
		if t.FirstStepOf(role.Name).Talks {
			names = append(names, "@"+role.Name)
		}
	}
	return strings.Join(names, " or ")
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
		return (paint.Bold + g.look.Warning).Of(fmt.Sprintf("◆ %d gates", n))
	}
	return (paint.Bold + g.look.Warning).Of("◆ Gate")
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
		box.Title += g.look.Accent.Of(" · edited by you")
	}
	if n := len(g.LeftOut()); n > 0 {
		box.Title += (paint.Bold + g.look.Danger).Of(" · " + phrase.Count(n, "file") + " left out")
	}
	if n := len(g.state.Gates); g.ShowsFiles() {
		box.Status = g.look.Muted.Of(fmt.Sprintf("file %d of %d", page.menu.Selected+1, len(page.files)))
	} else if n > 1 {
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
	case engine.ToolGate:
		return g.author(gate) + " asks to call " + gate.Tool
	case engine.PickGate:
		return "Take " + gate.Handoff.Candidate + "?"
	}
	if g.offersLessons(gate) {
		return "Keep these lessons?"
	}
	if g.HoldsCell() {
		return g.author(gate) + " → kernel"
	}
	return paint.Join(" → ", g.author(gate), gate.Next)
}
