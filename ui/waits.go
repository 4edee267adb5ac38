package ui

import (
	"slices"
	"time"

	"teamtui/agents/ahead"
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// longWait is how long something takes before the hint line tells of it.
const longWait = 2 * time.Second

// wait is work that goes on, and when the screen first saw it.
type wait struct {
	effect engine.Effect
	since  time.Time
}

// waits follows the work under way, so that the hint line can tell of what takes long.
type waits struct {
	look    *paint.Look
	session app.View
	state   *engine.State
	list    []wait // the oldest first
}

func (ws *waits) isLong(effect int) bool {
	return slices.ContainsFunc(ws.list, func(w wait) bool { return w.effect.ID() == effect && time.Since(w.since) >= longWait })
}

func (ws *waits) sync(state *engine.State) {
	ws.state = state
	var list []wait
	for _, effect := range engine.Effects(ws.state) {
		if !ws.isWorthTelling(effect) {
			continue
		}
		w := wait{effect, time.Now()}
		if i := slices.IndexFunc(ws.list, func(old wait) bool { return old.effect.ID() == effect.ID() }); i >= 0 {
			w.since = ws.list[i].since
		}
		list = append(list, w)
	}
	slices.SortStableFunc(list, func(a, b wait) int { return a.since.Compare(b.since) })
	ws.list = list
}

// isWorthTelling is false for a server that has started, and for a draft whose step is still behind a gate.
func (ws *waits) isWorthTelling(effect engine.Effect) bool {
	switch work := effect.(type) {
	case engine.Execute:
		return !work.Run.Serving
	case ahead.Make:
		_, due := ws.state.Call(work.Step)
		return due
	}
	return !engine.View[record.Table](ws.state).IsHidden // the clock of each call would give the others' turns away
}

// status says what the longest wait is for and how long it has taken, or nothing while all are short.
func (ws *waits) status(width int, ordersSince time.Time) string {
	show := func(what string, since time.Time) string {
		mark, ink := pane.Mark(ws.look, engine.StatusWorking)
		clock := " · " + time.Since(since).Truncate(time.Second).String()
		return ink.Of(mark+" ") + ws.look.Muted.Of(ws.look.Cut(visible.Line(what), width-ws.look.Width(mark+" "+clock))+clock)
	}
	for _, w := range ws.list {
		if time.Since(w.since) < longWait {
			break
		}
		if what := ws.describeWork(w.effect); what != "" {
			return show(what, w.since)
		}
	}
	if !ordersSince.IsZero() && time.Since(ordersSince) >= longWait {
		return show(locale.T("Doing what you asked"), ordersSince)
	}
	return ""
}

// describeWork is "" for a reply that streams, which is its own sign of progress.
func (ws *waits) describeWork(effect engine.Effect) string {
	switch work := effect.(type) {
	case engine.CallModel:
		live, _ := ws.session.Live(ws.state, work.Step)
		if live.Waiting != "" || !live.FirstToken.IsZero() {
			return locale.Stored(live.Waiting)
		}
		return locale.F("%s awaits its model", pane.TitleOf(ws.state.Team, work.Role.Name))
	case ahead.Make:
		call, _ := ws.state.Call(work.Step)
		return ws.describeWork(call)
	case engine.Execute:
		return ws.describeRun(&work.Run)
	case engine.UseTool:
		return locale.F("Calling %s", work.Call.Name)
	case engine.Survey, engine.Observe:
		return locale.T("Looking over the workspace")
	case engine.Stage:
		return locale.T("Reading a reply")
	case engine.Write:
		return locale.T("Writing the files")
	case engine.Restore:
		return locale.T("Restoring the files")
	}
	return locale.T("Working")
}

func (ws *waits) describeRun(run *record.Run) string {
	switch {
	case run.Command.Cell:
		return locale.T("Running a cell")
	case run.Kind == record.ProofRun:
		return locale.T("Seeing whether the tests can fail")
	case run.IsReplay():
		return locale.T("Replaying the steps of a crash")
	case run.Kind.HasOwnReport():
		return locale.T("Opening the changed pages")
	case run.Command.Builtin:
		return locale.F("Running %s", record.InLine(run.Command))
	case ws.session.Terminal(run.ID) == nil && run.Copy != "":
		return locale.T("Copying the workspace")
	}
	return locale.F("Running %s", wording.Command(run))
}
