package ui

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func cell(code string) []scripted.Reply { return says("```python cell\n" + code + "\n```\n") }

const plotting = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('销量')\nassert plt.get_fignums()\nplt.show()"

// analysis is a job for the data team, and the settings that give it a kernel.
func analysis(t *testing.T, changes scripted.Script) (scripted.Script, []string) {
	t.Helper()
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("needs TEAMTUI_TEST_DATA_VENV; see .ci/run")
	}
	script := scripted.Script{
		"plan":   says("## Tasks\n- T1: load the sales\n- T2: total them (needs: T1)"),
		"T1":     cell("sales = [1, 3]\nassert sales"),
		"T2":     cell("def add_up(all):\n    return sum(all)\ntotal = add_up(sales)\nprint('total', total)\nassert total > 0"),
		"verify": cell("assert total == sales[0] + sales[1]"),
		"review": says("## Answer\nThe total is 4.\n## Verdict\npass"),
	}
	for step, replies := range changes {
		script[step] = replies
	}
	return script, []string{teamVariable + "=data", "VIRTUAL_ENV=" + venv, "COLORTERM=truecolor", "NO_COLOR=", "TMUX="}
}

func startAnalysis(t *testing.T, changes scripted.Script) *screen {
	t.Helper()
	script, env := analysis(t, changes)
	return start(t, script, env...)
}

func TestACellIsApprovedWatchedAndInterrupted(t *testing.T) {
	a := startAnalysis(t, scripted.Script{"T1": cell("import time\nprint('fold', 6 * 7)\ntime.sleep(600)\nassert time")})
	a.send("total").shows("Planner →").press("tab", "a").shows("Analyst → kernel", "T1: load the sales", "│ import time").hides("$ import")
	a.press("ctrl+]", "tab", "a").shows("fold 42", "kernel, sandboxed, no network", "running 2s")
	a.press("ctrl+]", "tab").shows("esc interrupt").press("esc").shows("■ stopped").hides("running")
}

func TestAnAnalysisIsReadEditedAndPromoted(t *testing.T) {
	a := startAnalysis(t, nil).send("/vars").shows("There are no variables").send("/promote").shows("nothing to promote").press("ctrl+c").toAcceptance()
	a.shows("The total is 4.", "passed · 1 assertion", "total > 0", "analysis.ipynb", "Run again as checks: T1 ✓  T2 ✓", "int       4")
	if screen := a.text(); strings.LastIndex(screen, "The total is 4.") > strings.Index(screen, "3 of 3 checks passed") {
		t.Errorf("the answer is not first:\n%s", screen)
	}
	a.send("/vars").shows("Variables", "length 2").press("q", "ctrl+t", "g", "enter").shows("┏ 2 Analyst", "── T1: load the sales")
	a.press("ctrl+t", "g", "e").shows("Editing the cell of T1")
	a.press("end", "enter", "sales[1] = 8", "ctrl+s").shows("int       9", "Accept the work?")
	a.press("ctrl+]", "ctrl+p").shows("into the toolbox", "analyse.T2").press("enter").shows("What does it do?", "› /promote analyse.T2")
	a.send("Sums a list").shows("analyse.T2 is in the toolbox")
}

func TestAnEditedPlanIsWorkedFrom(t *testing.T) {
	a := startAnalysis(t, scripted.Script{"T3": never}).toAcceptance()
	a.press("ctrl+t", "p").shows("Editing the plan").press("down", "down", "end", "enter", "- T3: draw them", "ctrl+s").shows("analyse 2/3 ●", "Analyst ● T3")
}

func TestATaskThatIsGivenUpIsMarked(t *testing.T) {
	plans := append(says("## Tasks\n- T1: load the sales\n- T2: total them (needs: T1)"), never...)
	a := startAnalysis(t, scripted.Script{"plan": plans, "T2": cell("assert sales.amount")}).send("/gates none").send("total")
	a.shows("analyse 1/2 ✗", "✗ T2", "AttributeError: 'list' object", "----> 1 assert sales.amount")
}

func TestAWideFrameKeepsItsColumns(t *testing.T) {
	frame := "import pandas as pd\nsales = pd.DataFrame({f'measurement_{i}': [i, -i * 1000] for i in range(16)}, index=['北方', 'south'])\nprint(sales)\nassert len(sales)"
	a := startAnalysis(t, scripted.Script{"T1": cell(frame), "T2": never}).send("/gates none").send("total").shows("ran with 1 assertion")
	a.press("ctrl+t", "0", "z").shows("│ print(sales)", "measurement_15", "south            -12000          -13000", "北方                 12              13").hides(`\`)
}

func TestAPlotIsHalfBlocksThatGrowWithThePane(t *testing.T) {
	a := startAnalysis(t, scripted.Script{"T1": cell(plotting), "T2": never}).send("/gates none").send("total").shows("plots/01-T1-1.png", "▀", "│ 销量", "y: 1 … 2")
	rows := func() int { return len(regexp.MustCompile("[▀▄].*").FindAllString(a.text(), -1)) }
	small := rows()
	a.press("ctrl+t", "0", "z").until("a larger plot", func() bool { return rows() > small })
}
