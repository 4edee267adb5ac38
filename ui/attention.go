package ui

import (
	"cmp"
	"path/filepath"
	"slices"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/window"
)

// attention keeps the window's title up to date, and notifies a human who may be looking elsewhere.
type attention struct {
	look            *paint.Look
	settings        settings.Settings
	state           *engine.State
	title           string
	terminalFocused bool
	stopping        int // the human's own orders to stop that are not done; what they cause is no news
}

// sync returns the escape sequence of a notification, or "".
func (a *attention) sync(before, now *engine.State, roles []*pane.Role) string {
	a.state = now
	mark, _ := pane.Mark(a.look, a.state.Status())
	need := ""
	if gates := a.state.Gates; len(gates) > 0 {
		mark, _ = pane.Mark(a.look, engine.StatusWaiting)
		need = a.describeGate(gates[0])
	} else if a.state.Status() == engine.StatusStopped {
		need = locale.T("The work has stopped")
	}
	name := cmp.Or(a.state.Title, filepath.Base(a.settings.Workspace))
	a.title = window.Text(paint.Join(" ", mark, paint.Join(" · ", need, name, "teamtui")))
	if news := a.news(before, roles); news != "" && !a.terminalFocused {
		return window.Notice(a.settings.Notify, news+" · "+name)
	}
	return ""
}

// news says what has come to need the human since an earlier state, unless they brought it about themselves.
func (a *attention) news(before *engine.State, roles []*pane.Role) string {
	if a.state == before || a.state.Branch != before.Branch || a.stopping > 0 {
		return ""
	}
	for _, gate := range a.state.Gates {
		if !slices.ContainsFunc(before.Gates, func(old engine.Gate) bool { return old.Step == gate.Step && old.Kind == gate.Kind }) {
			return a.describeGate(gate)
		}
	}
	if halts := a.state.Halts(); len(halts) > len(before.Halts()) {
		return locale.F("The work has stopped: %s", halts[len(halts)-1].Local())
	}
	for _, role := range roles {
		if role.Answered() && role.Status != engine.StatusWorking && before.RoleStatus(role.Role.Name) == engine.StatusWorking {
			return locale.F("%s has answered", pane.TitleOf(a.state.Team, role.Role.Name))
		}
	}
	return ""
}

func (a *attention) describeGate(gate engine.Gate) string {
	switch author := pane.TitleOf(a.state.Team, gate.Role); {
	case gate.Kind == engine.AcceptanceGate:
		return locale.T("Acceptance waits for you")
	case author != "":
		return locale.F("%s waits for you", author)
	}
	return locale.T("A gate waits for you")
}
