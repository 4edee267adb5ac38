package ui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

func TestADocumentIsOnTheScreenOnceRenderedAndFromItsTop(t *testing.T) {
	long := "## Title\nThe **first** words.\n" + strings.Repeat("- filler\n", 80) + spec
	m := newTestModel(t, scripted.Script{"spec": says(long)})
	settle(t, m, orders.Say{Text: "greet me"})
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 120, Height: 35}, {Width: 200, Height: 50}} {
		m.Update(size)
		if expect(t, m, "The first words.", "prints hello"); strings.Count(plainScreen(m), "first words") != 1 {
			t.Errorf("it is there twice:\n%s", plainScreen(m))
		}
	}
	typeInto(m, "tab", "G", "s")
	expect(t, m, "## Interface", "first")
	typeInto(m, "1")
	expect(t, m, "AC1: it prints hello", "is at the gate")
}

func TestAnAmendedDocumentShowsWhatChanged(t *testing.T) {
	amended := strings.Replace(spec, "- P0 greet", "- P0 wave", 1)
	a := start(t, scripted.Script{"spec": says(spec, amended)}).toSpecGate().hides("±").press("tab", "r").send("wave")
	a.shows("Changed in Features: +1 −1", "− • P0 greet", "+ • P0 wave").send("/quit").exits()
	a.open().shows("− • P0 greet").press("tab", "s").shows("− - P0 greet", "+ - P0 wave").press("s", "d").shows("┃ • P0 wave", "d show changes")
	a.press("d", "e", "down", "end", " Loudly.", "ctrl+s").shows("Changed in Goal: +1 −1", "− Greet.", "+ Greet. Loudly.")
}

func TestAFollowUpIsComparedWithTheApprovedDocumentUnlessItIsRewritten(t *testing.T) {
	const other = "## Goal\nCount.\n## Features\n- P0 count\n## Interface\n`sh count.sh`\n## Acceptance criteria\n- AC1: it counts\n## Size\nsmall"
	m := newTestModel(t, scripted.Script{"spec": says(spec, other)})
	settle(t, m, orders.Say{Text: "greet me"})
	for !m.state.Accepted {
		settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	}
	settle(t, m, orders.Say{Text: "count instead"})
	expect(t, m, "Rewritten since the last version: +4 −4", "− Greet.")
	typeInto(m, "tab", "d")
	expect(t, m, "− Greet.", "d show changes")
}

func TestADocumentThatWouldReplaceAFileIsShownOnceAgainstThatFile(t *testing.T) {
	prd := "## User stories\nThe team's words.\n## Competitive analysis\nc\n" + spec
	a := start(t, scripted.Script{"spec": says(prd), "design": never}, teamVariable+"=company")
	a.has("docs/prd.md", "My own words.\n").send("greet me").shows("saved as docs/prd.md").press("tab", "a")
	if a.shows("Compared with your docs/prd.md", "− My own words.", "+ The team's words.", "is at the gate"); strings.Count(a.text(), "The team's words.") != 1 {
		t.Errorf("it is there twice:\n%s", a.text())
	}
}

func TestAChangedDiagramShowsTheLinesThatItLost(t *testing.T) {
	diagram := "```mermaid\nflowchart LR\nAPI --> Store\nAPI --> Auth\n```\n" + spec
	m := newTestModel(t, scripted.Script{"spec": says(diagram, strings.Replace(diagram, "API --> Auth\n", "", 1))})
	settle(t, m, orders.Say{Text: "greet me"})
	settle(t, m, engine.Reject{Gate: m.gates.Gate().ID})
	expect(t, m, "− │ API --> Auth", "− │ API --> Store")
}
