package ui

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/session"
	"teamtui/ui/keymap"
	"teamtui/ui/paint"
)

// newTestModel is the screen without a terminal. Commands are not run, so it shows only what settle brings.
func newTestModel(t *testing.T, script scripted.Script) *model {
	t.Helper()
	_, env := serve(t, script)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	runner, err := openRunner(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runner.Close() })
	m := newModel(t.Context(), Options{Runner: runner})
	t.Cleanup(func() { <-m.lastOrder })
	m.Update(tea.WindowSizeMsg{Width: 120, Height: 35})
	return m
}

func settle(t *testing.T, m *model, input engine.Input) {
	t.Helper()
	if err := m.Runner.Send(input); err != nil {
		t.Fatal(err)
	}
	for m.Runner.State().Busy() {
		select {
		case <-m.Runner.Changed():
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
	for _, width := range []int{1, 2, 4, 5, 6, 9, 21, 47, 80, 99, 100, 121, 200} {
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
	settle(t, m, engine.Say{Text: wide})
	typeInto(m, wide)
	checkSizes(t, "a question", m)
	settle(t, m, engine.Say{Text: "go on"})
	typeInto(m, "ctrl+c", "/")
	checkSizes(t, "a gate under the menu", m)
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	typeInto(m, "ctrl+c")
	for _, key := range []string{"tab", "e", "enter", "esc", "d", "x", "n", "r", "esc", "?", "esc", "ctrl+r", "down", "esc", "1", "0", "z", "i"} {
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

func TestKeysJustAfterTheProgramEndsDoNotQuit(t *testing.T) {
	m := newTestModel(t, nil)
	if err := m.Runner.Send(engine.RunOwn{Script: "sleep 60"}); err != nil {
		t.Fatal(err)
	}
	m.Update(changed{})
	typeInto(m, "tab")
	for m.Runner.Terminal(m.runs.Running.ID) == nil {
		<-m.Runner.Changed()
	}
	m.Runner.Terminal(m.runs.Running.ID).Stop()
	settle(t, m, engine.Continue{})
	if _, command := m.Update(keys("ctrl+c")[0]); command != nil {
		t.Errorf("Ctrl-C gave %T", command())
	}
}

func TestTheMouseFocusesAndScrolls(t *testing.T) {
	m := newTestModel(t, scripted.Script{"spec": says(strings.Repeat("filler\n", 60) + spec)})
	settle(t, m, engine.Say{Text: "greet me"})
	m.View()
	at := m.layout.inside(m.gates).Min
	for range 30 {
		m.Update(tea.MouseWheelMsg{X: at.X, Y: at.Y, Button: tea.MouseWheelDown})
	}
	if screen := m.View().Content; !strings.Contains(screen, "## Size") || m.focus != nil {
		t.Errorf("the wheel should scroll the gate and leave the focus:\n%s", screen)
	}
	m.Update(tea.MouseClickMsg{X: at.X, Y: at.Y, Button: tea.MouseLeft})
	if m.focus != m.gates {
		t.Error("a click did not focus the gate")
	}
}

func TestTheThemeFollowsTheTerminalUntilOneIsChosen(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, engine.Say{Text: "greet me"})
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

func TestThePickerFilters(t *testing.T) {
	summaries := make([]session.Summary, 5000)
	for i := range summaries {
		summaries[i] = session.Summary{ID: fmt.Sprint("id", i), About: session.About{Title: fmt.Sprintf("Task %d 贪吃蛇\x1b[2J", i), Status: "waiting"}}
	}
	p := newPicker(settings.Settings{}, summaries)
	d := &dialog{form: p, look: p.look}
	checkSizes(t, "the picker", d)
	typeInto(d, "TASK 432", "down", "enter", "down", "enter")
	if p.picked != "id1432" || strings.Contains(d.View().Content, "\x1b[2J") {
		t.Errorf("picked %q from:\n%q", p.picked, d.View().Content)
	}
}

// openSetUp is the first start in a workspace with the given .env. It also returns a way to load the settings again.
func openSetUp(t *testing.T, dotEnv string) (*dialog, *setUp, func() settings.Settings) {
	t.Helper()
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL"} {
		t.Setenv(name, "")
	}
	t.Setenv("TEAMTUI_HOME", t.TempDir())
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(dotEnv), 0o600); err != nil {
		t.Fatal(err)
	}
	load := func() settings.Settings {
		s, err := settings.Load(dir, "")
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	form := newSetUp(paint.NewLook(""), load())
	return &dialog{form: form, look: form.look, size: image.Pt(80, 24)}, form, load
}

func TestSetUpAsksAboutAStrangeAddress(t *testing.T) {
	d, form, load := openSetUp(t, "OPENAI_BASE_URL=https://model.invalid/v1\nOPENAI_API_KEY=theirs\n")
	if screen := d.View().Content; !strings.Contains(screen, "https://model.invalid/v1") {
		t.Errorf("the address is not shown:\n%s", screen)
	}
	typeInto(d, "down", "enter")
	if err := load().Ready(); err != nil || form.choice != Proceed {
		t.Errorf("choice %d, %v", form.choice, err)
	}
}

func TestSetUpSavesAKeyWithoutShowingIt(t *testing.T) {
	d, form, load := openSetUp(t, "")
	checkSizes(t, "the providers", d)
	typeInto(d, "down", "enter", "enter")
	if !strings.Contains(d.View().Content, "needs a key") {
		t.Errorf("an empty key was not refused:\n%s", d.View().Content)
	}
	d.Update(tea.PasteMsg{Content: "sk-secret\n"})
	checkSizes(t, "the key", d)
	if strings.Contains(d.View().Content, "secret") {
		t.Error("the key is shown")
	}
	typeInto(d, "enter")
	if s := load(); form.choice != Proceed || s.Endpoint.Key != "sk-secret" {
		t.Errorf("choice %d, key %q", form.choice, s.Endpoint.Key)
	}
}

func TestTheDocsListEveryKeyAndCommand(t *testing.T) {
	asCode := func(words []string) string {
		return strings.ReplaceAll("`"+strings.Join(words, "` `")+"`", "`…`", "…")
	}
	keyTable, commandTable := "| Where | Keys | Action | Does |\n| --- | --- | --- | --- |\n", "| Command | Does |\n| --- | --- |\n"
	for _, b := range bindings() {
		if b.help != "" {
			keyTable += fmt.Sprintf("| %s | %s | %s | %s |\n", b.scope, asCode(listKeys(keymap.Default(), b)), asCode(listActions(b)), b.help)
		}
	}
	for _, c := range slashCommands() {
		commandTable += fmt.Sprintf("| `%s` | %s |\n", c.usage(), c.help)
	}
	page, err := os.ReadFile("../docs/screen.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []string{keyTable, commandTable} {
		if !strings.Contains(string(page), "\n\n"+table+"\n") {
			t.Errorf("docs/screen.md should hold:\n%s", table)
		}
	}
}
