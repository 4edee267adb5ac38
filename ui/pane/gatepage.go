package pane

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/diffview"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// gatePage is the gates on show, as they are drawn.
type gatePage struct {
	offers  []offer
	grants  int
	whole   scroll.View
	files   []*changedFile // of all offers
	menu    scroll.Menu    // among files
	columns []column       // at a pick

	hasItems bool // at acceptance, for the list of the evidence
}

// offer is a gate and the files that it would change.
type offer struct {
	engine.Gate
	files   []*changedFile
	changed *amendment // of its document, or nil
}

func (g *Gates) page() *gatePage {
	key := strings.Join(g.shown, " ")
	if g.pages[key] != nil {
		return g.pages[key]
	}
	page, gates := &gatePage{grants: g.grantCount()}, g.Shown()
	if len(gates) == 0 {
		gates = []engine.Gate{{}}
	}
	for _, gate := range gates {
		changes, notes := gate.Handoff.Changes, []diffview.Note(nil)
		if gate.Kind == engine.AcceptanceGate {
			e, findings := g.state.Evidence(), engine.View[record.Review](g.state).Findings
			changes, notes = e.Changes, notesOf(e.Gaps, findings)
			page.hasItems = len(notes)+len(e.Criteria)+len(oddTests(g.look, e.Checks)) > 0
		}
		files := changedFiles(g.look, changes, g.leftOut[offerOf(gate)], notes...)
		for _, file := range files {
			file.isProse = isSavedProse(gate, file.File)
		}
		page.offers, page.files = append(page.offers, offer{gate, files, amendmentAt(g.state, gate)}), append(page.files, files...)
	}
	page.whole, page.menu.Count = g.describe(page.offers), len(page.files)
	if g.pages[key] = page; gates[0].Kind == orders.PickGate {
		page.columns = g.columns(gates[0], page)
	}
	return page
}

func (g *Gates) describe(offers []offer) scroll.View {
	if len(offers) > 1 {
		return g.describeTogether(offers)
	}
	gate, s := offers[0].Gate, &sheet{look: g.look, files: offers[0].files, granted: g.state.Granted, keepKey: g.KeepKey, reading: g.reading}
	if gate.Kind == engine.ReportGate && !gate.Handoff.Edited {
		s.reportOf = g.state
	}
	if gate.Kind == orders.PickGate && listsStandings(gate.Notice, engine.View[record.Candidates](g.state)) {
		gate.Notice = notice.Notice{}
	}
	if speakers := g.speakers(gate); speakers != "" {
		s.add(hanging(g.look, "", locale.F("To pick the speaker yourself, write to %s in the input.", speakers), g.look.Muted.Wrap))
	}
	if task := sharedTask(g.state.Team, gate.Step); task != nil {
		s.add(hanging(g.look, "", nameOfTask(task), paint.Bold.Wrap))
	}
	switch {
	case gate.Kind == engine.AcceptanceGate:
		for _, cell := range engine.View[record.Cells](g.state).OfJob {
			s.plots = append(s.plots, g.gallery.plotsOf(cell.Run, g.wall)...)
		}
		evidence := g.state.Evidence()
		s.listKey, s.pictures = g.ListKey, g.gallery.picturesAtAcceptance(evidence, g.wall)
		s.evidence(gate, evidence, engine.View[record.Review](g.state), unseenSteps(g.state))
	case gate.Kind == orders.MoveGate:
		s.move(gate, engine.View[record.Table](g.state).Move)
	case gate.Kind == orders.PauseGate:
		s.add(hanging(g.look, "", gate.Handoff.Prose, paint.Bold.Wrap))
	case gate.Kind == engine.CommandGate:
		s.handoff(gate, "", nil)
		s.part(hanging(g.look, "", g.whyItWaits(gate), paint.Plain.Wrap), hanging(g.look, "", whatAlwaysApproves(gate), g.look.Muted.Wrap))
	case gate.Kind == engine.ReportGate && g.state.Team.Step(gate.Step).Kind == team.Checks && len(engine.View[record.Cells](g.state).All()) > 0 && !gate.Handoff.Edited:
		s.summary(gate, g.state.Evidence()) // the report repeats every cell and all that it printed
		s.checks(g.state.Evidence())
	default:
		s.notice(whySentBack(g.state, gate.Step))
		if len(orders.QuestionsAt(g.state, gate)) > 0 {
			s.add(hanging(g.look, "", locale.T("It has questions for you. Approving takes the defaults."), g.look.Warning.Wrap))
		}
		s.handoff(gate, g.Author(gate), offers[0].changed)
	}
	s.diff()
	return scroll.View{Sections: s.sections}
}

// whySentBack is what green checks left open for a step since its last handoff. On a small screen, its gate hides the pane that says so.
func whySentBack(state *engine.State, step string) notice.Notice {
	const sentBack notice.Code = "sent_back_once"
	since := max(state.Job.ID, state.LastHandoff(step).ID)
	for _, entry := range slices.Backward(state.Entries) {
		if entry.ID <= since {
			break
		}
		if parts := entry.Notice.Args; entry.Step == step && len(parts) > 0 && parts[0].Code == sentBack {
			return notice.Join("\n", append([]notice.Notice{notice.Plain("This answers what the checks left open:")}, parts[1:]...)...)
		}
	}
	return notice.Notice{}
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

// Author names whose work waits at a gate.
func (g *Gates) Author(gate engine.Gate) string {
	return visible.Line(cmp.Or(gate.Seat, TitleOf(g.state.Team, gate.Role), locale.Name(gate.Step)))
}

func (g *Gates) title(gate engine.Gate) string {
	switch gate.Kind {
	case engine.AcceptanceGate:
		return locale.T("Accept the work?")
	case engine.QuestionGate:
		return locale.F("%s waits for your reply", g.Author(gate))
	case engine.CommandGate:
		return locale.F("%s asks to run a command", g.Author(gate))
	case engine.RerunGate:
		return locale.T("Run this command?")
	case engine.ToolGate:
		return locale.F("%s asks to call %s", g.Author(gate), gate.Tool)
	case orders.MoveGate:
		return locale.T("Your move")
	case orders.PauseGate:
		return locale.T("Go on?")
	case orders.PickGate:
		return locale.F("Take %s?", locale.Name(gate.Handoff.Candidate))
	}
	if g.offersLessons(gate) {
		return locale.T("Keep these lessons?")
	}
	if gate.OfCommand {
		return locale.T("Keep what the command changed?")
	}
	if holdsCell(gate) {
		return locale.F("%s → kernel", g.Author(gate))
	}
	return paint.Join(" → ", g.Author(gate), locale.Name(gate.Next))
}
