package ui

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

func (m *model) warnOfNoDocument() {
	m.warn(locale.T("No document has been approved yet. One that waits is edited at its gate."))
}

// documentsInFocus lists those of the role in focus.
func (m *model) documentsInFocus() []record.Handoff {
	role := m.focusedRole()
	if role == nil {
		return nil
	}
	return slices.DeleteFunc(m.state.Documents(), func(d record.Handoff) bool { return m.state.Team.Step(d.Step).Role != role.Role.Name })
}

func (m *model) editDocument(step string) {
	document, err := orders.Document(m.state, strings.ToLower(step))
	switch all := m.state.Documents(); {
	case len(all) == 0:
		m.warnOfNoDocument()
	case step == "":
		m.editDocuments(all, false)
	case err != nil:
		m.refuse("/doc "+step, locale.Explain(err))
	default:
		m.editDocuments([]record.Handoff{document}, false)
	}
}

func (m *model) editDocuments(documents []record.Handoff, outside bool) {
	var all []editable
	for _, d := range documents {
		all = append(all, editable{locale.F("the %s", locale.Name(d.Step)), "document.md", d.Prose, func(text string) error {
			return m.Session.Decide(m.ctx, app.Order(orders.EditDocument{Step: d.Step, Text: text}))
		}})
	}
	m.editOneOf(all, "", outside)
}

// saveDocument takes a first word that names no document as the start of the path.
func (m *model) saveDocument(argument string) {
	documents, path := m.state.Documents(), argument
	if len(documents) == 0 {
		m.warnOfNoDocument()
		return
	}
	step, rest, _ := strings.Cut(argument, " ")
	if named, err := orders.Document(m.state, strings.ToLower(step)); err == nil {
		documents, path = []record.Handoff{named}, strings.TrimSpace(rest)
	} else if m.state.Steps[strings.ToLower(step)] != nil {
		m.refuse("/save "+argument, locale.Explain(err))
		return
	}
	var options []option
	for _, d := range documents {
		to := cmp.Or(strings.Trim(path, `"`), "docs/"+d.Step+".md")
		options = append(options, option{locale.F("the %s", locale.Name(d.Step)), locale.F("as %s", to), func() {
			m.decide(app.SaveDocument{Step: d.Step, Path: to}, m.reportOutcome("/save "+argument, locale.F("Saved %s.", to)))
		}})
	}
	m.askIfSeveral("", locale.T("Save which document?"), options)
}
