package pane

import (
	"cmp"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// gatePage is a gate as it is drawn.
type gatePage struct {
	version, grants int
	whole           scroll.View
	files           []*changedFile
	menu            scroll.Menu // among files
	columns         []column    // at a pick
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
		s.add(hanging(g.look, "", locale.F("To pick the speaker yourself, write to %s in the input.", speakers), g.look.Muted.Wrap))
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
	return strings.Join(names, locale.T(" or "))
}

func (g *Gates) author(gate engine.Gate) string {
	return cmp.Or(TitleOf(g.state.Team, gate.Role), gate.Step)
}

func (g *Gates) title(gate engine.Gate) string {
	switch gate.Kind {
	case engine.AcceptanceGate:
		return locale.T("Accept the work?")
	case engine.QuestionGate:
		return locale.F("%s waits for your reply", g.author(gate))
	case engine.CommandGate:
		return locale.F("%s asks to run a command", g.author(gate))
	case engine.RerunGate:
		return locale.T("Run this command?")
	case engine.ToolGate:
		return locale.F("%s asks to call %s", g.author(gate), gate.Tool)
	case engine.PickGate:
		return locale.F("Take %s?", gate.Handoff.Candidate)
	}
	if g.offersLessons(gate) {
		return locale.T("Keep these lessons?")
	}
	if g.HoldsCell() {
		return locale.F("%s → kernel", g.author(gate))
	}
	return paint.Join(" → ", g.author(gate), gate.Next)
}
