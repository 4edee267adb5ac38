package ui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/orders"
	"teamtui/internal/locale"
)

// speakChinese is for tests that do not run in parallel.
func speakChinese(t *testing.T) {
	t.Cleanup(func() { _ = locale.Use("en") })
	if err := locale.Use("zh"); err != nil {
		t.Fatal(err)
	}
}

// The tables are translated as they are drawn, so the test of package locale cannot tell what they lack.
func TestEveryBindingAndCommandIsTranslated(t *testing.T) {
	speakChinese(t)
	missing := map[string]bool{}
	want := func(texts ...string) {
		for _, text := range texts {
			if text != "" && text != "$EDITOR" && text != "[on|off]" && locale.T(text) == text && !missing[text] {
				missing[text] = true
				t.Errorf("internal/locale/zh needs %q", text)
			}
		}
	}
	for _, b := range bindings() {
		want(b.scope.name, b.hint, b.help)
	}
	for _, c := range slashCommands() {
		want(c.argument, c.help)
	}
}

func TestTheScreenSpeaksChineseAndThePaletteBothLanguages(t *testing.T) {
	speakChinese(t)
	m := newTestModel(t, nil)
	checkSizes(t, "the empty session", m)
	settle(t, m, orders.Say{Text: "greet me"})
	for _, step := range []struct {
		keys []string
		want string
	}{
		{[]string{"tab"}, "a 批准  A 总是批准"},
		{[]string{"?"}, "在输入框中"},
		{[]string{"esc", "ctrl+l", "缓存"}, "▸ /usage"},
		{[]string{"esc", "ctrl+l", "cache hits"}, "▸ /usage"},
		{[]string{"esc", "i", "/nope", "enter"}, "✗ 没有 /nope 这个命令"},
	} {
		typeInto(m, step.keys...)
		checkSizes(t, step.want, m)
		m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		if screen := ansi.Strip(m.View().Content); !strings.Contains(screen, step.want) {
			t.Errorf("%q is not in:\n%s", step.want, screen)
		}
	}
}
