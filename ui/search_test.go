package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

func TestSearchFindsTextOutOfSightAndItsKeysDecideNothing(t *testing.T) {
	long := "The 贪吃蛇 starts.\n\n" + strings.Repeat("Filler.\n\n", 80) + "A 贪吃蛇 again.\n\n" + strings.Repeat("Filler.\n\n", 80)
	a := start(t, scripted.Script{"spec": says(long + spec)}).toSpecGate()
	a.press("tab", "z", "/", "a 贪吃蛇").shows("1/1", "A 贪吃蛇 again.").press("esc").hides("1/1")
	a.press("/", "贪吃蛇", "enter").shows("2/2").press("n").shows("1/2", "The 贪吃蛇 starts.").press("N").shows("2/2", "again.")
	a.press("/", "FILLER").shows("no match").press("esc").hides("no match").shows(specGate)
}

func TestSearchInTheDiffViewTurnsToTheFileWithTheMatch(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).toCodeGate()
	a.press("tab", "d").shows("file 1 of 2").press("/", "echo", "enter").shows("1/2").press("n").shows("2/2", "file 2 of 2")
}

// copied takes the option whose name starts as given, and returns what goes to the clipboard.
func copied(t *testing.T, m *model, name string) string {
	t.Helper()
	typeInto(m, "y")
	menu := latest[*choice](m.overlays)
	if menu == nil {
		t.Fatalf("nothing is offered:\n%s", ansi.Strip(m.View().Content))
	}
	for !strings.HasPrefix(menu.options[menu.Selected].name, name) {
		if menu.Selected == menu.Count-1 {
			t.Fatalf("%q is not offered:\n%s", name, ansi.Strip(m.View().Content))
		}
		typeInto(m, "down")
	}
	if _, command := m.Update(tea.KeyPressMsg{Code: tea.KeyEnter}); command != nil {
		return fmt.Sprint(command())
	}
	return ""
}

func TestCopyGivesTheSource(t *testing.T) {
	m := newTestModel(t, nil)
	expect := func(name, want string) {
		t.Helper()
		if got := copied(t, m, name); !strings.Contains(got, want) {
			t.Errorf("%s gives %.200q, want %q", name, got, want)
		}
	}
	settle(t, m, orders.Say{Text: "greet me"})
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	for m.gates.Gate().Step != "code" {
		m.showGate(m.gates.Index() + 1)
	}
	m.focusOn(m.gates)
	expect("the handoff", m.gates.Gate().Handoff.Text())
	expect("the diff", "+++ b/greet.sh\n@@ -0,0 +1,3 @@\n+if true; then\n+\techo hello\n")
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}, Now: true})
	typeInto(m, "3")
	expect("the last reply", code)
	expect("the block sh path=greet.sh", greeter)
	typeInto(m, "0")
	expect("the output of sh test", "hello")
	expect("what the proof tried", "AC1: test_greet.sh fails")
	if m.copy("the reply", strings.Repeat("x", largestCopy+1)); m.flush() != nil || !strings.Contains(m.note.text, "512 KB") {
		t.Errorf("too large a text was not refused: %q", m.note.text)
	}
}
