package ui

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/goccy/go-yaml"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/ui/keymap"
)

func TestThePaletteRunsCommandsAndActions(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).toSpecGate()
	a.press("half a thought", "ctrl+l", "cache hits").shows("▸ /usage").press("enter").shows("Tokens, cost and models").press("esc").shows("half a thought")
	a.press("ctrl+l", "zzz").shows("Nothing that applies").press("enter", "esc").hides("Palette")
	a.press("ctrl+l", "aprv").shows("▸ approve", "a at the gate").press("enter").shows("Engineer → check")
	a.press("ctrl+l", "/gates", "enter").shows("› /gates", "▸ every")
}

func TestThePaletteDoesNotApproveAGateThatCameLater(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "tab", "ctrl+l", "enter", "approve")
	settle(t, m, engine.Approve{Gate: m.gates.Gate().ID})
	typeInto(m, "enter")
	if m.orders.holdsKeys || !strings.Contains(m.View().Content, "nothing was done") {
		t.Errorf("it acted:\n%s", m.View().Content)
	}
}

func TestArgumentsAreCompleted(t *testing.T) {
	a := start(t, scripted.Script{"tests": never})
	a.press("/gat", "tab", "d").shows("▸ documents").press("enter").shows("› /gates documents").press("enter").shows("gates: documents")
	a.toSpecGate().press("/model eng", "tab", "scr", "tab").shows("› /model engineer scripted").press("ctrl+c", "tab", "a").hides(specGate)
	a.press("ctrl+]", "/doc ").shows("  spec").hides("▸").press("down").shows("▸ spec").press("enter", "enter").shows("Editing the spec")
}

func TestABigPasteIsFoldedAndSentWhole(t *testing.T) {
	paste := "!not a command\n" + strings.Repeat("\tline  \n", 238) + "end"
	a := start(t, nil)
	a.Paste(paste)
	a.shows("› [pasted 240 lines]").press("ctrl+h").hides("[pasted")
	a.Paste(paste)
	a.press(" thanks", "enter").asked("spec", paste+" thanks").shows(specGate)
	a.press("up").shows("› [pasted 240 lines] thanks").press("ctrl+x").hides("[pasted").shows("end thanks")
}

func TestHistoryOutlastsTheSessionButHoldsNoKey(t *testing.T) {
	a := start(t, nil)
	a.send("!echo one").shows("exit 0").send("!echo sk-test-0123456789").send("/quit").exits()
	a.open().press("up").shows("› /quit").press("up").shows("$ !echo one")
}

func TestReboundKeysActAndAreShown(t *testing.T) {
	a := prepare(t, scripted.Script{"tests": never}).configured("keys:\n  approve: [y, F2]\n  copy: Y\n  Palette: <c-k>\n  new_line: enter\n  send: Ctrl-J\n").open()
	a.shows("ctrl+k palette").press("greet", "enter", "me", "ctrl+j").asked("spec", "greet\nme").shows("y approve")
	a.press("tab", "a", "?").shows("y f2").press("esc").shows(specGate).press("y").shows("Engineer → check")
}

func TestBadPreferencesAreRefused(t *testing.T) {
	for config, want := range map[string]string{
		"keys: {aprove: x}":                        `no action "aprove"`,
		"keys: {approve: ctrl+nope}":               `approve: "ctrl+nope" is not a key`,
		"keys: {approve: }":                        "approve: give a key",
		"keys: {approve: r}":                       "r would be the key of both approve and reject",
		"keys: {approve: z}":                       "both approve and zoom",
		"keys: {palette: Ctrl-P}":                  "both palette and toolbox",
		"keys: {suspend: ctrl+s}":                  "both suspend and commit",
		"keys: {rewind: R}":                        `there "R" is text`,
		"keys: {help: h}":                          `there "h" is text`,
		"keys: {leave: none}":                      "leave needs a key",
		"keys: {gate-mode: f2, Gate_Mode: f3}":     "given twice",
		"keys: {accept: a}":                        "both accept and approve; accept needs a key of its own",
		"keys: {accept: A}":                        "both accept and always",
		"keys: {accept: e}":                        "both accept and edit",
		"keys: {accept: y, copy: none}":            "both accept and confirm",
		"keys: {accept: enter, input: i}":          "both accept and send",
		"keys: {accept: f2, edit: f2}":             "both accept and edit",
		"keys: {accept: none}":                     "accept needs a key",
		"keys: {accept: F}":                        "",
		"keys: {approve: ctrl+y, top: K}":          "",
		"notify: loud":                             "auto, bell, desktop or off",
		"keys: {approve: r, reject: a}":            "",
		"keys: {stop: ctrl+q, back: ctrl+q}":       "",
		"keys: {rewind: [R, f5], pane_1: [1, f1]}": "",
		documentedKeys(t):                          "",
	} {
		var s settings.Settings
		if err := yaml.Unmarshal([]byte(config), &s.Preferences); err != nil {
			t.Fatal(err)
		}
		if err := CheckPreferences(s); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", config, err, want)
		}
	}
}

func documentedKeys(t *testing.T) string {
	page, err := os.ReadFile("../docs/screen.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(regexp.MustCompile("(?s)```yaml\n(keys:.*?)```").FindSubmatch(page)[1])
}

func TestEveryBindingHasAKeyByDefault(t *testing.T) {
	keys := keymap.Default()
	for _, b := range bindings() {
		for action := range strings.FieldsSeq(b.on) {
			if len(keys.Keys(action, b.scope.takesText)) == 0 {
				t.Errorf("%s: %s has no key", b.scope.name, action)
			}
		}
	}
}

func TestALongWaitIsToldAndTheClockStopsAtRest(t *testing.T) {
	m := newTestModel(t, scripted.Script{"spec": never})
	if err := m.Session.Decide(t.Context(), app.Say{Text: "greet me"}); err != nil {
		t.Fatal(err)
	}
	for m.Update(changed{}); !m.roles[0].Streams(); m.Update(changed{}) {
		<-m.changes
	}
	m.waits.list[0].since = time.Now().Add(-time.Hour)
	m.Update(changed{})
	if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, "Product manager awaits its model · 1h0m") {
		t.Errorf("no wait in:\n%s", screen)
	}
	settle(t, m, engine.Stop{})
	if _, command := m.Update(followUp(func() { m.ticking = false })); command != nil {
		t.Error("a timer runs at rest")
	}
}

func TestTypingLeavesTheBodyAsDrawn(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	for _, opening := range []string{"h", "ctrl+l"} {
		typeInto(m, opening)
		drawn := &m.body.lines[0]
		typeInto(m, "jk: qb1")
		if m.Update(tea.KeyPressMsg{Code: tea.KeyBackspace}); m.body.stale || drawn != &m.body.lines[0] {
			t.Errorf("typing after %s redrew the panes", opening)
		}
	}
}

func TestASearchAtAGateDecidesNothing(t *testing.T) {
	a := start(t, nil).toSpecGate()
	a.press("tab", "/", "ac1").shows(" / ac1", "1/1").press("enter").shows("n next", "a approve")
	a.press("esc").hides(" / ac1").shows(specGate, "y copy")
}

func TestEnterRunsTheMarkedCommandUnlessItNeedsAnArgument(t *testing.T) {
	a := start(t, nil).send("/them").shows("Which theme?").press(" ").shows("▸ high-contrast").press("esc").hides("Which theme?")
	a.press("up").shows("› /theme").press("ctrl+c").send("/gat").shows("› /gates", "▸ every")
}

func TestARefusalShowsAboveTheMenuThatItOpens(t *testing.T) {
	m := newTestModel(t, nil)
	folder := filepath.Join(m.Session.Settings().Dirs.Config, "themes")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "mine.yaml"), []byte("accent: nope"), 0o600)); err != nil {
		t.Fatal(err)
	}
	typeInto(m, "/theme mine", "enter")
	if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, `"nope"`) || !strings.Contains(screen, "▸ mine") {
		t.Errorf("no reason or no menu in:\n%s", screen)
	}
}

func TestHistoryPassesALongTextInOneStepAndLosesNoEdit(t *testing.T) {
	m := newTestModel(t, nil)
	typeInto(m, "first", "ctrl+c", "a", "ctrl+j", "b", "ctrl+j", "c", "ctrl+c", "unsent")
	for _, step := range []struct {
		keys []string
		want string
	}{
		{[]string{"up", "up"}, "first"},
		{[]string{"down", "left", "up", "X"}, "a\nXb\nc"},
		{[]string{"down", "down"}, "a\nXb\nc"},
		{[]string{"up", "up", "up"}, "unsent"},
		{[]string{"down"}, "a\nXb\nc"},
	} {
		if typeInto(m, step.keys...); m.input.Text() != step.want {
			t.Fatalf("after %v: got %q, want %q", step.keys, m.input.Text(), step.want)
		}
	}
}
