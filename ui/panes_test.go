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

func TestTheRunPaneIsMarkedByTheWorstOfARound(t *testing.T) {
	checks := "```sh check AC1\nsh greet.sh | grep hello\n```\n```sh check AC2\nsh greet.sh | grep .\n```\n"
	a := start(t, scripted.Script{"code": says(file("greet.sh", "echo bye")), "tests": says(checks)})
	a.send("greet me").shows(specGate).press("tab", "a").shows("gate 1 of 2").press("ctrl+]", "tab", "a").hides("gate 1 of").press("ctrl+]", "tab", "a")
	a.shows("1 of 2 checks passed", "Run ✗")
	a.press("ctrl+]").send("/gates none").press("tab", "a").shows("Accept the work?", "Run ✓")
}

func TestACellsStderrHasAMargin(t *testing.T) {
	noisy := cell("import sys\nsales = [1, 3]\nprint('odd', 6 * 7, file=sys.stderr)\nassert sales")
	startAnalysis(t, scripted.Script{"T1": noisy, "T2": never}).send("/gates none").send("total").shows("! odd 42")
}

func TestPanesSpeakChineseAndKeepWhatARoleWrote(t *testing.T) {
	speakChinese(t)
	script := withTasks(2)
	script["review"] = says("## Verdict\npass\n## Findings\nThe handoff is empty.")
	m := newTestModel(t, script)
	settle(t, m, engine.SetRules{Rules: engine.Rules{Mode: engine.NoGates, AllowExposed: true}})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "ctrl+t", "g", "enter")
	checkSizes(t, "acceptance", m)
	m.Update(tea.WindowSizeMsg{Width: 200, Height: 80})
	screen := ansi.Strip(m.View().Content)
	for _, want := range []string{"验收这项工作？", "1 项检查中有 1 项通过", "通过 · 检查 1", "1 个测试通过", "沙箱内", "评审员", "工程师 T1", "│ The handoff is empty."} {
		if !strings.Contains(screen, want) {
			t.Errorf("%q is not in:\n%s", want, screen)
		}
	}
}
