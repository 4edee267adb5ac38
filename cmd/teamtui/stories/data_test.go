package stories

import (
	"encoding/json"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func cell(code string) string { return "```python cell\n" + code + "\n```\n" }

const salesPlan = "## Tasks\n- T1: load the sales\n- T2: total them (needs: T1)\n- T3: draw a line"

// newDataWorld has sales as a German Excel saves them, and a team that totals them.
func newDataWorld(t *testing.T, script scripted.Script) *world {
	t.Helper()
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("needs TEAMTUI_TEST_DATA_VENV; see .ci/run")
	}
	needsOwnLoopback(t)
	whole := scripted.Script{
		"plan":   says(salesPlan),
		"T1":     says(cell("import pandas as pd\nsales = pd.read_csv('sales.csv', sep=';', decimal=',')\nassert len(sales) == 2")),
		"T2":     says(cell("total = sales.amount.sum()\nprint('total', total)\nassert total > 0")),
		"T3":     says(cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nassert plt.get_fignums()\nplt.show()")),
		"verify": says(cell("rows = open('sales.csv').read().split()[1:]\nassert total == sum(float(r.split(';')[1].replace(',', '.')) for r in rows)")),
		"review": says("## Answer\nThe total is 4.\n## Verdict\npass"),
	}
	for step, replies := range script {
		whole[step] = replies
	}
	w := newWorld(t, whole)
	w.env = append(w.env, "VIRTUAL_ENV="+venv)
	w.write("sales.csv", "\ufeffregion;amount\r\nNord;1,5\r\nSüd;2,5\r\n")
	return w
}

func (w *world) analystCalls() (tasks []string) {
	for _, call := range w.calls("analyse") {
		tasks = append(tasks, call.Header.Get("X-Teamtui-Task"))
	}
	return tasks
}

// notebookCode returns the code cells of a notebook in the workspace, and all that they printed.
func (w *world) notebookCode(path string) (code []string, printed string) {
	w.t.Helper()
	var book struct {
		Cells []struct {
			Type    string `json:"cell_type"`
			Source  any
			Outputs []struct{ Text any }
		}
	}
	if err := json.Unmarshal([]byte(w.read(path)), &book); err != nil {
		w.t.Fatal(err)
	}
	joined := func(value any) string {
		text, _ := value.(string)
		lines, _ := value.([]any)
		for _, line := range lines {
			text += line.(string)
		}
		return text
	}
	for _, c := range book.Cells {
		if c.Type == "code" {
			code = append(code, joined(c.Source))
		}
		for _, output := range c.Outputs {
			printed += joined(output.Text)
		}
	}
	return code, printed
}

func TestTheDataTeamLeavesACheckedAnswerAPlotAndANotebookThatReruns(t *testing.T) {
	w := newDataWorld(t, nil)
	w.configure("models:\n  scripted: {images: true}\n")
	text := w.unattended(0, "--team", "data", "total the sales").gate("accept").Text
	contains(t, text, "4 of 4 checks passed", "**T2** passed", "**verify** passed", "The total is 4.", "analysis.ipynb")
	contains(t, w.called("plan", 1)[0].Last(), "amount", `decimal=","`)
	contains(t, w.called("analyse", 3)[1].Last(), "sales: DataFrame", "region")
	verify := w.called("verify", 1)[0]
	contains(t, verify.Last(), "total 4.0", "plots/03-T3-1.png")
	if images := verify.Messages[len(verify.Messages)-1].Images; images != 1 || !strings.HasPrefix(w.read("plots/03-T3-1.png"), "\x89PNG") {
		t.Errorf("the verifier got %d images, or the plot is not saved", images)
	}
	page, _ := w.plain("", "sessions", "export", "--html", "last")
	contains(t, page, `<img alt="plots/03-T3-1.png" src="data:image/png;`)
	rerun := osexec.Command(filepath.Join(os.Getenv("TEAMTUI_TEST_DATA_VENV"), "bin", "jupyter-nbconvert"), "--execute", "--to", "notebook", "analysis.ipynb", "--output", "again.ipynb")
	if rerun.Dir = w.dir; rerun.Run() != nil {
		t.Fatal("the notebook does not rerun")
	}
	_, printed := w.notebookCode("again.ipynb")
	contains(t, printed, "total 4.0")
}

func TestATaskThatFailsThreeTimesIsPlannedAgainAndFinishedWorkStays(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(salesPlan, "## Tasks\n- T1: load the sales\n- T4: total them simply (needs: T1)"),
		"T2":   says(cell("sales = None\nassert sales.amount"), cell("import os\nos._exit(1)\nassert 1"), cell("assert len(sales) == 3, 'miscounted'")),
		"T4":   says(cell("total = sales.amount.sum()\nassert total")),
	})
	w.unattended(0, "--team", "data", "total the sales")
	same(t, w.analystCalls(), "T1", "T2", "T2", "T2", "T4")
	contains(t, w.calls("analyse")[2].Last(), "AttributeError")
	contains(t, w.called("plan", 2)[1].Last(), "miscounted")
	code, _ := w.notebookCode("analysis.ipynb")
	if len(code) != 3 {
		t.Errorf("the notebook has the cells %q", code)
	}
}

func TestTheKernelIsRestoredAfterAKillAndARewindWithoutAModel(t *testing.T) {
	w := newDataWorld(t, nil)
	r := w.start("--team", "data", "total the sales")
	r.approve("plan", "analyse")
	r.gate("analyse")
	r.kill()
	w.unattended(0, "--resume", "last")
	same(t, w.analystCalls(), "T1", "T2", "T3")

	w.rewind("analyse.T3")
	code, _ := w.notebookCode("analysis.ipynb")
	if len(code) != 2 || w.read("plots/03-T3-1.png") != absent {
		t.Errorf("after the rewind the notebook has %q, or the plot is left", code)
	}
	r = w.start("--resume", "last")
	r.decide(r.gate("analyse"), "edit", cell("print('twice', 2 * total)\nassert total"))
	r.ends(0)
	_, printed := w.notebookCode("analysis.ipynb")
	contains(t, printed, "twice 8.0")
	same(t, w.analystCalls(), "T1", "T2", "T3")
}

func TestAFigureThatTheVerifierCannotReproduceIsNoPass(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says("## Tasks\n- T1: load\n- T2: total"), "T2": says(cell("total = 40\nassert total"))})
	contains(t, w.unattended(1, "--team", "data", "total the sales").stopReason(), "Handed back")
	w.called("review", 0)
}

func TestTheKernelIsInstalledAtAGate(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{"plan": says(salesPlan), "T1": says("```python\nx = 1\n```", cell("x = 1\nassert x"))})
	if output, err := osexec.Command("python3", "-m", "venv", "--without-pip", filepath.Join(w.dir, ".venv")).CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	gate := w.unattended(3, "--team", "data", "count").gate("analyse")
	same(t, gate.Commands, "pip install ipykernel psutil pandas matplotlib scikit-learn openpyxl", "x = 1\nassert x")
}

func TestUnmarkedPythonRunsOnlyIfTheHumanSaysSo(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"T1": says("```python\nopen('ran', 'w').close()\n```")})
	r := w.start("--team", "data", "--gates", "none", "count")
	gate := r.gate("analyse")
	contains(t, gate.Notice, "not marked as a cell")
	w.holds("ran", absent)
	r.decide(gate, "approve", "")
	w.eventually("the cell's file is kept", func() bool { return w.read("ran") == "" })
}

func TestAToolIsOfferedStagedAndPromoted(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{
		"code":  says(file("bill.py", "from toolbox.money import to_cents\n\n\ndef tip(amount):\n    \"\"\"A tenth of a restaurant bill.\"\"\"\n    return to_cents(amount) // 10\n")),
		"tests": says(check(`python -c 'from bill import tip; assert tip(5) == 50'`)),
	})
	source := filepath.Join(t.TempDir(), "money.py")
	if err := os.WriteFile(source, []byte("def to_cents(amount):\n    \"\"\"Convert money to integer cents.\"\"\"\n    return round(amount * 100)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.plain("", "tools", "add", source)
	r := w.start("--gates", "every", "work out a tip in cents")
	r.approve("spec", "tests")
	gate := r.gate("code")
	same(t, gate.Files, "bill.py", "toolbox/money.py")
	contains(t, w.called("code", 1)[0].Last(), "from toolbox.money import to_cents")
	r.decide(gate, "promote", "bill.py")
	contains(t, r.await("error").Message, "checks have passed")
	r.decide(gate, "approve", "")
	r.approve("check", "review")
	r.decide(r.gate("accept"), "promote", "bill.py")
	r.ends(0)
	listing, _ := w.plain("", "tools", "restaurant")
	contains(t, listing, "tip")
}
