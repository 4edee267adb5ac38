package ui

import (
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/internal/scripted"
	"teamtui/ui/keymap"
)

// newTestModel is the screen without a terminal. Commands are not run, so it shows only what settle brings.
func newTestModel(t testing.TB, script scripted.Script) *model {
	t.Helper()
	_, env := serve(t, script)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	session, err := openSession(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	m := newModel(t.Context(), Options{Session: session})
	t.Cleanup(func() { <-m.orders.last })
	m.Update(tea.WindowSizeMsg{Width: 120, Height: 35})
	return m
}

func settle(t testing.TB, m *model, input engine.Input) {
	t.Helper()
	if err := m.Session.Decide(t.Context(), app.Order(input)); err != nil {
		t.Fatal(err)
	}
	for m.Session.State().Busy() {
		select {
		case <-m.changes:
		case <-time.After(patience):
			t.Fatal("the team never came to rest")
		}
	}
	m.Update(changed{})
}

func typeInto(m tea.Model, words ...string) {
	for _, key := range keys(words...) {
		m.Update(key)
		m.View()
	}
}

func checkSizes(t *testing.T, what string, m tea.Model) {
	t.Helper()
	for _, width := range []int{1, 2, 4, 5, 6, 9, 21, 47, 80, 99, 100, 140, 200} {
		for _, height := range []int{1, 2, 3, 4, 6, 9, 24, 28, 50} {
			m.Update(tea.WindowSizeMsg{Width: width, Height: height})
			view := m.View()
			lines := strings.Split(view.Content, "\n")
			if len(lines) != height || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidthWc(line) != width }) {
				t.Fatalf("%s is not %d×%d:\n%s", what, width, height, ansi.Strip(view.Content))
			}
		}
	}
}

func TestEveryFrameFillsTheScreenExactly(t *testing.T) {
	wide := strings.Repeat("贪吃蛇👩‍👩‍👧❤️\tx", 30)
	m := newTestModel(t, scripted.Script{"spec": says(wide, wide+"\n"+spec)})
	checkSizes(t, "the empty session", m)
	settle(t, m, orders.Say{Text: wide})
	typeInto(m, wide)
	checkSizes(t, "a question", m)
	settle(t, m, orders.Say{Text: "go on"})
	typeInto(m, "ctrl+c", "/")
	checkSizes(t, "a gate under the menu", m)
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	typeInto(m, "ctrl+c")
	for _, key := range []string{"tab", "e", "enter", "esc", "d", "x", "n", "r", "esc", "?", "esc", "ctrl+r", "down", "esc", "1", "ctrl+n", "0", "z", "i"} {
		typeInto(m, key)
		checkSizes(t, "two gates after "+key, m)
	}
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}, Now: true})
	checkSizes(t, "acceptance", m)
	typeInto(m, "/grant", "enter")
	checkSizes(t, "a choice", m)
	typeInto(m, "esc", "ctrl+l")
	checkSizes(t, "the palette", m)
	typeInto(m, "esc", "/usage", "enter")
	checkSizes(t, "the usage", m)
}

func TestRunningCommandsAndJoinedGatesFillTheScreenExactly(t *testing.T) {
	m := newTestModel(t, scripted.Script{"code": running(code, "echo 贪吃蛇", "seq 99; read x"), "tests": running(tests, "read y")})
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.DefaultMode, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "greet me"})
	if err := m.Session.Decide(t.Context(), app.Approve{Gate: m.gates.Gate().ID}); err != nil {
		t.Fatal(err)
	}
	hasStarted := func(run *record.Run) bool {
		return strings.Contains(run.Display(), "read") && m.Session.Terminal(run.ID) != nil
	}
	for len(m.runs.Live) < 2 || !hasStarted(m.runs.Live[0]) || !hasStarted(m.runs.Live[1]) {
		select {
		case <-m.changes:
		case <-time.After(patience):
			t.Fatal("the commands never started")
		}
		m.Update(changed{})
	}
	for _, key := range []string{"tab", "right", "t", "up", "enter", "ctrl+]"} {
		typeInto(m, key)
		checkSizes(t, "two commands after "+key, m)
	}
	for _, run := range m.runs.Live {
		m.Session.Terminal(run.ID).Paste("go\n")
	}
	if settle(t, m, engine.Continue{}); !m.gates.Together() {
		t.Error("the code and the tests are not shown together")
	}
	checkSizes(t, "two handoffs", m)
}

func TestKeysJustAfterTheProgramEndsDoNotQuit(t *testing.T) {
	m := newTestModel(t, nil)
	if err := m.Session.Decide(t.Context(), app.Order(orders.RunOwn{Script: "sleep 60"})); err != nil {
		t.Fatal(err)
	}
	m.Update(changed{})
	typeInto(m, "tab")
	for m.Session.Terminal(m.runs.Running.ID) == nil {
		<-m.changes
	}
	m.Session.Terminal(m.runs.Running.ID).Stop()
	settle(t, m, engine.Continue{})
	if _, command := m.Update(keys("ctrl+c")[0]); command != nil {
		t.Errorf("Ctrl-C gave %T", command())
	}
}

func TestTheMouseFocusesAndScrolls(t *testing.T) {
	m := newTestModel(t, scripted.Script{"spec": says(strings.Repeat("filler\n", 60) + spec)})
	settle(t, m, orders.Say{Text: "greet me"})
	m.View()
	at := m.layout.inside(m.gates).Min
	for range 30 {
		m.Update(tea.MouseWheelMsg{X: at.X, Y: at.Y, Button: tea.MouseWheelDown})
	}
	if screen := m.View().Content; !strings.Contains(screen, "Size") || m.focus != nil {
		t.Errorf("the wheel should scroll the gate and leave the focus:\n%s", screen)
	}
	m.Update(tea.MouseClickMsg{X: at.X, Y: at.Y, Button: tea.MouseLeft})
	if m.focus != m.gates {
		t.Error("a click did not focus the gate")
	}
}

func TestTheThemeFollowsTheTerminalUntilOneIsChosen(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	dark := m.View().Content
	m.Update(tea.BackgroundColorMsg{Color: color.White})
	if light := m.View().Content; light == dark || ansi.Strip(light) != ansi.Strip(dark) {
		t.Errorf("only the colours should change:\n%s", light)
	}
	typeInto(m, "/theme dark", "enter")
	m.Update(tea.BackgroundColorMsg{Color: color.White})
	if m.View().Content != dark {
		t.Error("the chosen theme did not hold")
	}
}

func TestTheDocsListEveryActionWithItsKey(t *testing.T) {
	page, err := os.ReadFile("../docs/screen.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range bindings() {
		for _, action := range listActions(b) {
			if action == "…" {
				continue
			}
			entry := fmt.Sprintf("`%s` (%s)", action, keymap.Short(keymap.Default().Keys(action, false)[0]))
			if !strings.Contains(string(page), entry) {
				t.Errorf("docs/screen.md lacks %s", entry)
			}
		}
	}
}

// BenchmarkAGateOfManyFiles opens a gate of 10,000 changed files, and moves through it and its diff view.
func BenchmarkAGateOfManyFiles(b *testing.B) {
	m := newTestModel(b, nil)
	settle(b, m, orders.Say{Text: "greet me"})
	handoff := m.gates.Gate().Handoff
	for i := range 10_000 {
		text := strings.Repeat(fmt.Sprintf("x = %d\n", i), 50)
		handoff.Changes = append(handoff.Changes, patch.Change{Path: fmt.Sprintf("gen/%d.py", i), Before: text, After: text + "y = 1\n"})
	}
	settle(b, m, engine.Revise{Gate: m.gates.Gate().ID, Handoff: handoff})
	typeInto(m, "tab")
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			m.gates.Reset()
			typeInto(m, "G")
		}
	})
	b.Run("six keys", func(b *testing.B) {
		for b.Loop() {
			typeInto(m, "G", "g", "d", "n", "x", "d")
		}
	})
}
