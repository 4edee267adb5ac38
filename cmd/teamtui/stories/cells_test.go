package stories

import (
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/scripted"
)

const (
	twoTasks  = "## Tasks\n- T1: load the sales\n- T2: total them (needs: T1)"
	loadSales = "import pandas as pd\nsales = pd.read_csv('sales.csv', sep=';', decimal=',')\nassert len(sales)"
	moreSales = "region;amount\nNord;1,5\nSüd;2,5\nOst;5,0\n"
)

// finish runs with no gates to whatever end, for tests that allow more than one.
func (w *world) finish(args ...string) (r *run, status int) {
	r = w.start(append([]string{"--gates", "none"}, args...)...)
	_ = r.stdin.Close()
	for ok := true; ok; _, ok = r.next() {
		continue
	}
	_ = r.cmd.Wait()
	return r, r.cmd.ProcessState.ExitCode()
}

func (w *world) acceptAnalysis(args ...string) {
	w.t.Helper()
	r := w.start(append([]string{"--gates", "none"}, args...)...)
	r.approve("accept")
	r.ends(0)
}

func (w *world) notebookPrinted() string {
	w.t.Helper()
	_, printed := w.notebookCode("analysis.ipynb")
	return printed
}

func TestChecksOnChangedDataDoNotPassTheOldFigures(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T1": says(cell(loadSales))})
	w.unattended(0, "--team", "data", "total the sales")
	w.write("sales.csv", moreSales)
	w.unattended(1, "--resume", "last")
	if _, status := w.finish("--resume", "last", "the data has changed"); status == 0 {
		contains(t, w.notebookPrinted(), "total 9.0")
		reviews := w.calls("review")
		contains(t, string(reviews[len(reviews)-1].Body), "total 9.0")
	}
}

func TestChangingIgnoredDataMakesTheChecksStale(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks)})
	w.write(".gitignore", "*.csv\n")
	if output, err := osexec.Command("git", "init", w.dir).CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	w.unattended(0, "--team", "data", "total the sales")
	w.write("sales.csv", moreSales)
	w.unattended(1, "--resume", "last")
}

func TestATaskIsNotKeptWithFiguresThatRestOnARemovedTask(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan":   says("## Tasks\n- T1: load the sales\n- T3: drop the small ones (needs: T1)\n- T2: total them (needs: T1, T3)", twoTasks),
		"T3":     says(cell("sales = sales[sales.amount > 2]\nassert len(sales)")),
		"verify": says(cell("assert total == sum(sales.amount)")),
	})
	w.unattended(0, "--team", "data", "total the sales")
	w.unattended(0, "--resume", "last", "keep the small ones")
	contains(t, w.notebookPrinted(), "total 4.0")
}

func TestARetryDoesNotFindWhatTheFailedCellImported(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks),
		"T2": says(cell("import math\ntotal = math.fsum(sales.amont)\nassert total"), cell("total = math.fsum(sales.amount)\nassert total"),
			cell("import math\ntotal = math.fsum(sales.amount)\nassert total")),
	})
	w.unattended(0, "--team", "data", "total the sales")
	w.called("plan", 1)
}

func TestARetryDoesNotFindWhatTheFailedCellChangedDeepInside(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan":   says(twoTasks),
		"T1":     says(cell("import random\nrandom.seed(0)\ndata = {'train': [1, 2]}\nassert data")),
		"T2":     says(cell("data['train'].append(random.random())\nassert False"), cell("print(len(data['train']), round(random.random(), 2))\nassert data")),
		"verify": says(cell("assert data['train']")),
	})
	w.unattended(0, "--team", "data", "draw a number")
	contains(t, w.notebookPrinted(), "2 0.84")
}

func TestAVerifierThatGivesNoCellIsNoPass(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "verify": says(command("echo fine"))})
	if r, status := w.finish("--team", "data", "total the sales"); status == 0 {
		contains(t, r.gate("accept").Text, "**verify** no check")
	}
}

func TestAcceptanceSaysThatTheVerifierFirstDisagreed(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks), "T2": says(cell("total = 40\nassert total")),
		"verify": says(cell("assert total == 4, 'the totals differ'"), cell("assert total > 0")),
	})
	if r, status := w.finish("--team", "data", "total the sales"); status == 0 {
		contains(t, r.gate("accept").Text, "the totals differ")
		contains(t, w.read("analysis.ipynb"), "Not verified. An assertion of Verifier failed")
	}
}

func TestAnEarlierJobsCellThatNowFailsIsNotBlamedOnTheAnalyst(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks, "## Tasks\n- T4: load the new sales\n- T5: count them (needs: T4)"),
		"T4":   says(cell(loadSales)), "T5": says(cell("total = sales.amount.sum()\nassert total == 9")),
	})
	w.acceptAnalysis("--team", "data", "total the sales")
	w.write("sales.csv", moreSales)
	w.finish("--resume", "last", "I added a region; total them again")
	if calls := w.analystCalls(); len(calls) > 4 {
		t.Errorf("the analyst was asked for %q", calls)
	}
}

func TestAFollowUpKeepsTheFirstRequestInTheNotebook(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks, "## Tasks\n- T4: double it"), "analyse": says(cell("assert 2 * total == 8"))})
	w.acceptAnalysis("--team", "data", "what did we sell in all")
	w.unattended(0, "--resume", "last", "and twice that")
	contains(t, w.read("analysis.ipynb"), "and twice that", "what did we sell in all")
}

func TestTheSameCellTwiceInAReplyMatchesTheNotebook(t *testing.T) {
	again := cell("n += 1\nprint('n', n)\nassert n")
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T1": says(cell("n = 0\nassert n == 0")), "T2": says(again + again), "verify": says(cell("assert n > 0"))})
	w.unattended(0, "--team", "data", "count")
	contains(t, w.notebookPrinted(), "n 1")
}

func TestTheFirstHalfOfAFailedReplyIsNotLeftInTheNotebook(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T2": says(cell("total = 40\nprint('total', total)") + cell("assert total == 4"))})
	w.unattended(1, "--team", "data", "total the sales")
	lacks(t, w.notebookPrinted(), "total 40")
}

func TestAPromotedCellIsThatOfTheJobInHand(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks), "T2": says(cell("assert 1")), "verify": says(cell("assert 2")),
		"T1": says(cell("def older(x):\n    \"Halve.\"\n    return x / 2\nassert older(2)"), cell("def newer(x):\n    \"Double.\"\n    return x * 2\nassert newer(2)")),
	})
	w.acceptAnalysis("--team", "data", "halve")
	r := w.start("--resume", "last", "double")
	r.decide(r.gate("accept"), "promote", "analyse.T1")
	r.ends(0)
	listing, _ := w.plain("", "tools")
	contains(t, listing, "newer")
}

func TestAPromotedCellKeepsItsConstantsAndComments(t *testing.T) {
	for name, code := range map[string]string{
		"constant": "RATE = 2\ndef scale(x):\n    \"Scale.\"\n    return x * RATE",
		"comment":  "def scale(x):\n    \"Scale.\"\n    x = x + x\n# print(x)\n    return x",
	} {
		t.Run(name, func(t *testing.T) {
			w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T1": says(cell(code + "\nassert scale(2) == 4")), "T2": says(cell("assert 1")), "verify": says(cell("assert 2"))})
			r := w.start("--gates", "none", "--team", "data", "scale")
			r.decide(r.gate("accept"), "promote", "analyse.T1")
			r.ends(0)
			_ = filepath.WalkDir(w.home, func(path string, _ os.DirEntry, _ error) error {
				if filepath.Base(path) == "scale.py" { // refusing to promote it is right too
					source, _ := os.ReadFile(path)
					if output, err := osexec.Command("python3", "-c", string(source)+"\nassert scale(2) == 4").CombinedOutput(); err != nil {
						t.Errorf("the tool\n%s\nfails: %s", source, output)
					}
				}
				return nil
			})
		})
	}
}

func TestACellImportsFromTheToolbox(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T2": says(cell("from toolbox.money import to_cents\ntotal = to_cents(sales.amount.sum()) / 100\nassert total == 4"))})
	source := filepath.Join(t.TempDir(), "money.py")
	if err := os.WriteFile(source, []byte("def to_cents(amount):\n    \"\"\"Total money as cents.\"\"\"\n    return round(amount * 100)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.plain("", "tools", "add", source)
	w.unattended(0, "--team", "data", "total the sales")
	same(t, w.analystCalls(), "T1", "T2")
}

func TestAQuestionToTheAnalystAtAcceptanceLeavesTheNotebookWhole(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "analyse": says("It is the sum.", cell("print('mean', sales.amount.mean())\nassert total"))})
	w.unattended(0, "--team", "data", "total the sales")
	w.unattended(0, "--resume", "last", "@analyst what is the total?")
	w.called("verify", 1)
	w.unattended(0, "--resume", "last", "@analyst and the mean?")
	contains(t, w.notebookPrinted(), "total 4.0", "mean 2.0")
}

func TestACellThatOverwritesItsInputDoesSoOnce(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks), "verify": says(cell("assert total")),
		"T2": says(cell("sales['amount'] *= 2\nsales.to_csv('sales.csv', sep=';', decimal=',', index=False)\ntotal = sales.amount.sum()\nassert total")),
	})
	w.finish("--team", "data", "double the sales")
	if got := w.read("sales.csv"); !strings.Contains(got, "Nord;3,0") && !strings.Contains(got, "Nord;1,5") {
		t.Errorf("the data is now %q", got)
	}
}

func TestWildCellsGoBackWithTheirRealCause(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan": says(twoTasks),
		"T2":   says(cell("while True: print('x' * 999)\nassert 1"), cell("held = []\nwhile True: held.append(b'x' * 10**7)\nassert 1"), cell("total = sales.amount.sum()\nassert total")),
	})
	w.env = append(w.env, "TEAMTUI_KERNEL_MEMORY_MB=500")
	w.unattended(0, "--team", "data", "total the sales")
	lacks(t, w.called("analyse", 4)[2].Last(), "timed out")
}

func TestAFailedCommandBeforeACellGoesBack(t *testing.T) {
	good := cell("total = sales.amount.sum()\nassert total")
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "T2": says(command("false")+good, good)})
	w.unattended(0, "--team", "data", "total the sales")
	same(t, w.analystCalls(), "T1", "T2", "T2")
}

func TestATaskThatUsesAChangedOneUnannouncedShowsTheNewFigures(t *testing.T) {
	const rest = "\n- T2: total them (needs: T1)"
	w := newDataWorld(t, scripted.Script{
		"plan":   says("## Tasks\n- T1: load the sales\n- T3: drop the small ones (needs: T1)"+rest, "## Tasks\n- T1: load the sales"+rest),
		"T3":     says(cell("sales = sales[sales.amount > 2]\nassert len(sales)")),
		"verify": says(cell("assert total == sum(sales.amount)")),
	})
	w.unattended(0, "--team", "data", "total the sales")
	w.unattended(0, "--resume", "last", "keep the small ones")
	contains(t, w.notebookPrinted(), "total 4.0")
}

func TestAPlanOfOneTaskCanGrowAndShrink(t *testing.T) {
	const one = "## Tasks\n- T9: all"
	w := newDataWorld(t, scripted.Script{"plan": says(one, salesPlan, one), "analyse": says(cell("total = 4\nassert total"))})
	for i, want := range []int{2, 4, 2} {
		if i == 0 {
			w.unattended(0, "--team", "data", "total the sales")
		} else {
			w.unattended(0, "--resume", "last", "plan it otherwise")
		}
		if code, _ := w.notebookCode("analysis.ipynb"); len(code) != want {
			t.Errorf("after plan %d the notebook has %q", i+1, code)
		}
	}
	w.holds("plots/03-T3-1.png", absent)
}

func TestAQuestionToTheAnalystInMidFlightLetsTheWorkGoOn(t *testing.T) {
	w := newDataWorld(t, nil)
	r := w.start("--team", "data", "total the sales")
	r.approve("plan", "analyse")
	r.gate("analyse")
	r.ends(3)
	w.unattended(0, "--resume", "last", "@analyst round it")
	contains(t, w.notebookPrinted(), "total 4.0")
}

func TestTheAnalystMayQuoteCodeInAnAnswer(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "analyse": says("I used\n```python\nsales.amount.sum()\n```")})
	w.unattended(0, "--team", "data", "total the sales")
	w.unattended(0, "--resume", "last", "@analyst how did you total them?")
	w.called("analyse", 3)
}

// openSession drives the last session as the screen does.
func (w *world) openSession() *app.Session {
	w.t.Helper()
	for _, variable := range w.env {
		name, value, _ := strings.Cut(variable, "=")
		w.t.Setenv(name, value)
	}
	options, err := app.Prepare(app.Target{Dir: w.dir, Resume: app.Last})
	if err != nil {
		w.t.Fatal(err)
	}
	opened, err := app.Open(options)
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = opened.Close() })
	return opened
}

// analysedWorld waits at acceptance. It sets variables, so its test runs alone.
func analysedWorld(t *testing.T, script scripted.Script) (*world, *app.Session) {
	t.Helper()
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("needs TEAMTUI_TEST_DATA_VENV; see .ci/run")
	}
	needsOwnLoopback(t)
	whole := scripted.Script{
		"plan": says(twoTasks), "T1": says(cell("n = 1\nassert n")), "T3": says(cell("assert n + 1")), "T2": says(cell("print('twice', 2 * n)\nassert n")),
		"verify": says(cell("assert n > 0")), "review": says("## Answer\nTwice.\n## Verdict\npass"),
	}
	maps.Copy(whole, script)
	w := worldAtPace(t, whole, 0)
	w.env = append(w.env, "VIRTUAL_ENV="+venv)
	w.unattended(0, "--team", "data", "double it")
	return w, w.openSession()
}

func (w *world) tell(opened *app.Session, input engine.Input) {
	w.t.Helper()
	if err := opened.Decide(w.t.Context(), app.Order(input)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) settles(opened *app.Session) {
	w.t.Helper()
	w.eventually("the team rests", func() bool { return !opened.State().Busy() })
}

func TestEditingACellRedoesWhatNeedsIt(t *testing.T) {
	w, opened := analysedWorld(t, nil)
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "n = 5\nassert n"})
	w.settles(opened)
	contains(t, w.notebookPrinted(), "twice 10")
	same(t, w.analystCalls(), "T1", "T2", "T2")
}

func TestEditingACellRefreshesALaterOneThatUsesItUnannounced(t *testing.T) {
	w, opened := analysedWorld(t, scripted.Script{"plan": says("## Tasks\n- T1: set\n- T2: double")})
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "n = 5\nassert n"})
	w.settles(opened)
	if opened.State().Evidence().Passed {
		contains(t, w.notebookPrinted(), "twice 10")
	}
}

func TestEditingThePlanKeepsTheHumansCell(t *testing.T) {
	w, opened := analysedWorld(t, nil)
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "n = 5\nassert n"})
	w.settles(opened)
	w.tell(opened, orders.EditDocument{Step: "plan", Text: twoTasks + "\n- T3: more (needs: T1)"})
	w.settles(opened)
	contains(t, w.notebookPrinted(), "twice 10")
}

func TestEditingACellWhileTheChecksRunCausesNoReplan(t *testing.T) {
	w, opened := analysedWorld(t, scripted.Script{"T2": says(cell("import time\ntime.sleep(1)\nprint('twice', 2 * n)\nassert n"))})
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "n = 5\nassert n"})
	w.eventually("the checks run", func() bool {
		return slices.ContainsFunc(opened.State().ActiveRuns(), func(run *record.Run) bool { return run.Kind == record.CheckRun }) || !opened.State().Busy()
	})
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "n = 6\nassert n"})
	w.settles(opened)
	contains(t, w.notebookPrinted(), "twice 12")
	w.called("plan", 1)
	if !opened.State().Evidence().Passed {
		t.Error(opened.State().Evidence().Markdown())
	}
}

func TestAnInterruptedCellWaitsAtAGate(t *testing.T) {
	w, opened := analysedWorld(t, nil)
	w.tell(opened, orders.EditCell{Step: "analyse.T1", Code: "import time\nprint('asleep')\ntime.sleep(999)"})
	w.eventually("the cell runs", func() bool {
		return slices.ContainsFunc(opened.State().ActiveRuns(), func(run *record.Run) bool { return strings.Contains(opened.CellOutput(run.ID), "asleep") })
	})
	if err := opened.Decide(t.Context(), app.Stop{}); err != nil {
		t.Fatal(err)
	}
	w.settles(opened)
	if gates := opened.State().Gates; len(gates) != 1 || gates[0].Kind != engine.RerunGate {
		t.Errorf("the gates are %v", gates)
	}
}
