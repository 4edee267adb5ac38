package ui

import (
	"errors"
	"strings"

	"teamtui/agents/app"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

const skipHooksFlag = "--no-verify"

// offerCommit puts the plain message into the input at once, and the model's in its place unless the human has gone on.
func (m *model) offerCommit() {
	plain, delivery := "/commit "+m.state.Delivery.Subject, m.state.Delivery
	m.input.prefill(plain)
	m.tell(locale.T("Writing a message from the change. Type or send to keep this one."))
	m.inBackground(func() followUp {
		message := m.Session.CommitMessage(m.ctx)
		return func() {
			if m.input.Text() == plain && m.state.Delivery == delivery {
				m.input.SetText("/commit " + message)
				m.tell(locale.F("Edit the message if you like; %s commits.", m.keyName("send")))
			}
		}
	})
}

func (m *model) commit(argument string) {
	commit := app.Commit{Message: argument}
	if words := strings.Fields(argument); len(words) > 0 && (words[0] == skipHooksFlag || words[len(words)-1] == skipHooksFlag) {
		commit = app.Commit{Message: strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(argument, skipHooksFlag), skipHooksFlag)), SkipHooks: true}
	}
	m.tell(locale.T("Committing…"))
	m.decide(commit, func(err error) {
		if err == nil {
			m.note = note{}
			return
		}
		m.input.putBack("/commit " + argument)
		if refused, ok := errors.AsType[app.HooksError](err); ok && m.overlays.top() == nil {
			output := &pane.Page{Look: m.look, Title: locale.T("What the git hooks printed")}
			output.Add(scroll.Block(func(width int) []string { return paint.Plain.Verbatim(refused.Output, width) }))
			openPage(m, output)
		}
	})
}

func (m *model) startBranch(name string) {
	m.decide(app.StartBranch{Name: name}, m.reportOutcome("/branch "+name, locale.F("On the branch %s. No file has changed.", name)))
}

func (m *model) checkCanCommit() {
	state := m.state
	if !state.Accepted || state.Delivery.Commit != "" {
		m.canCommit = false
		return
	}
	m.inBackground(func() followUp {
		can := m.Session.CanCommit()
		return func() { m.canCommit = can && m.state.Accepted && m.state.Delivery.Commit == "" }
	})
}
