package ui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/pane"
)

// longWait is how long something takes before the hint line tells of it.
const longWait = 2 * time.Second

// wait is work that goes on, and when the screen first saw it.
type wait struct {
	effect engine.Effect
	since  time.Time
}

// syncWaits lists the work under way, the oldest first.
func (m *model) syncWaits() {
	var waits []wait
	for _, effect := range engine.Effects(m.state) {
		if !m.keepsWaiting(effect) {
			continue
		}
		w := wait{effect, time.Now()}
		if i := slices.IndexFunc(m.waits, func(old wait) bool { return old.effect.ID() == effect.ID() }); i >= 0 {
			w.since = m.waits[i].since
		}
		waits = append(waits, w)
	}
	slices.SortStableFunc(waits, func(a, b wait) int { return a.since.Compare(b.since) })
	m.waits = waits
}

// keepsWaiting is false for a server that has started, and for a draft whose step is still behind a gate.
func (m *model) keepsWaiting(effect engine.Effect) bool {
	switch work := effect.(type) {
	case engine.Execute:
		return !work.Run.Serving
	case engine.DraftAhead:
		_, due := m.state.Call(work.Step)
		return due
	}
	return true
}

// keepTime redraws the screen's clocks each second, for as long as any runs.
func (m *model) keepTime() {
	if m.ticking || len(m.waits)+m.orders == 0 && !slices.ContainsFunc(m.roles, (*pane.Role).Streams) {
		return
	}
	m.ticking = true
	m.later(tea.Tick(time.Second, func(time.Time) tea.Msg { return followUp(func() { m.ticking = false }) }))
}

// waitStatus says what the longest wait is for and how long it has taken, or nothing while all are short.
func (m *model) waitStatus(width int) string {
	show := func(what string, since time.Time) string {
		mark, ink := pane.Mark(m.look, engine.StatusWorking)
		clock := " · " + time.Since(since).Truncate(time.Second).String()
		return ink.Of(mark+" ") + m.look.Muted.Of(m.look.Cut(visible.Line(what), width-m.look.Width(mark+" "+clock))+clock)
	}
	for _, w := range m.waits {
		if time.Since(w.since) < longWait {
			break
		}
		if what := m.describeWork(w.effect); what != "" {
			return show(what, w.since)
		}
	}
	if m.orders > 0 && time.Since(m.ordersSince) >= longWait {
		return show(locale.T("Doing what you asked"), m.ordersSince)
	}
	return ""
}

// describeWork is "" for a reply that streams, which is its own sign of progress.
func (m *model) describeWork(effect engine.Effect) string {
	switch work := effect.(type) {
	case engine.CallModel:
		live, _ := m.Session.Live(m.state, work.Step)
		if live.Waiting != "" || !live.FirstToken.IsZero() {
			return locale.Stored(live.Waiting)
		}
		return locale.F("%s awaits its model", m.roleTitle(work.Role.Name))
	case engine.DraftAhead:
		call, _ := m.state.Call(work.Step)
		return m.describeWork(call)
	case engine.Execute:
		return m.describeRun(&work.Run)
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

func (m *model) describeRun(run *engine.Run) string {
	switch {
	case run.Command.Cell:
		return locale.T("Running a cell")
	case m.Session.Terminal(run.ID) == nil && run.Copy != "":
		return locale.T("Copying the workspace")
	}
	return locale.F("Running %s", run.Display())
}
