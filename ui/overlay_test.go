package ui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

func expect(t *testing.T, m *model, shown, hidden string) {
	t.Helper()
	if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, shown) || strings.Contains(screen, hidden) {
		t.Fatalf("want %q and no %q in:\n%s", shown, hidden, screen)
	}
}

func TestClosingAnOverlayReturnsToTheOneUnderIt(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "tab", "/", "ac1", "enter", "r", "too short")
	expect(t, m, "Reason › too short", " / ac1")
	typeInto(m, "esc", "ctrl+l")
	expect(t, m, "Palette", " / ac1")
	typeInto(m, "esc", "y")
	expect(t, m, " / ac1", "Palette")
	typeInto(m, "?", "/", "rewind", "enter")
	expect(t, m, " / rewind", " / ac1")
	typeInto(m, "esc")
	expect(t, m, "Keys and commands", " / rewind")
	typeInto(m, "esc")
	expect(t, m, specGate, "Keys and commands")
}

func TestAGateThatClosesTakesItsQuestionButNotItsReason(t *testing.T) {
	m := newTestModel(t, scripted.Script{"review": never})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "tab", "/", "ac1", "enter", "r", "too short")
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	expect(t, m, "Reason › too short", " / ac1")
	expect(t, m, "This gate has closed", specGate)
	typeInto(m, "esc")
	m.showGate(0)
	typeInto(m, "e")
	expect(t, m, "Edit which part?", "Reason")
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	expect(t, m, "teamtui", "Edit which part?")
}

func TestAPasteClosesWhatTakesNoTextAndEndsItsPreview(t *testing.T) {
	m := newTestModel(t, nil)
	theme := m.look.Theme
	typeInto(m, "/theme", "enter", "down", "down")
	if m.look.Theme == theme {
		t.Fatal("no theme is previewed")
	}
	m.Update(tea.PasteMsg{Content: "pasted"})
	expect(t, m, "› pasted", "Which theme?")
	if m.look.Theme != theme {
		t.Error("the preview stayed")
	}
}
