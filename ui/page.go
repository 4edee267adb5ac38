package ui

import (
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

var inPage = &scope{name: "In this help, /diff, /usage, /team or /vars", searchable: true}

func pageBindings() []binding {
	return []binding{
		{scope: inPage, on: "up down", hint: "scroll", help: "Scroll by a line", do: scrollLine},
		{scope: inPage, on: "page_up page_down", help: "Scroll by a page", do: scrollPage},
		{scope: inPage, on: "search", hint: "search", help: "Search it", when: canSearch, do: plain(openSearch)},
		{scope: inPage, on: "close help", hint: "close", help: "Close it", do: closeOverlay},
	}
}

// page is the overlay that shows a text to read, such as the help.
type page struct {
	overlayDefaults
	*pane.Page
}

func (*page) scope() *scope { return inPage }

func openPage(m *model, text *pane.Page) { m.overlays.open(&page{Page: text}) }

func openUsage(m *model) { openPage(m, pane.NewUsage(m.look, m.Session)) }

func openTeam(m *model) {
	team := &pane.Page{Look: m.look, Title: locale.T("The team")}
	whole := m.state.Team.WithoutTasks("")
	team.Add(scroll.Block(func(width int) []string { return paint.Plain.Verbatim(whole.Describe(width), width) }))
	openPage(m, team)
}

func openVariables(m *model) {
	if m.variables.Count() == 0 {
		m.tell(locale.T("There are no variables. They appear when a cell has run in the kernel."))
		return
	}
	openPage(m, m.variables.InFull())
}
