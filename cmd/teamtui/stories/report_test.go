package stories

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"testing"

	"teamtui/internal/scripted"
)

func looks(code string) scripted.Reply {
	return scripted.Reply{Calls: []scripted.Call{toolUse("look_at_data", "code", code)}}
}

func TestAnAnalysisLeavesItsAnswerInTheNotebookAndAReport(t *testing.T) {
	const clean = "def to_amounts(texts):\n    \"Read decimal commas.\"\n    return pd.to_numeric(texts.str.replace(',', '.'), errors='coerce')\n" +
		"def shown():\n    return sales\ndef unused(x):\n    return x\n"
	w := newDataWorld(t, scripted.Script{
		"T1": append([]scripted.Reply{looks("stray = 1\nopen('stray.txt', 'w').close()\nprint(open('sales.csv').read())")},
			says(cell("import pandas as pd\n"+clean+"sales = pd.read_csv('sales.csv', sep=';')\nsales['amount'] = to_amounts(sales.amount)\nassert len(shown()) and 'stray' not in dir()"))...),
		"verify": says(cell("assert total == 1.5 + 2.5")),
		"review": says("## Answer\nThe total is 4. <script>alert()</script>\n## Verdict\npass"),
	})
	w.write("sales.csv", "region;amount\nNord;1,5\nSüd;2,5\nOst;offen\n")
	w.write("report.html", "mine")
	r := w.start("--team", "data", "total the sales")
	r.approve("plan", "analyse", "analyse", "analyse", "verify") // and no look
	const lost = "1 of 3 values of amount made missing by to_numeric"
	contains(t, r.gate("accept").Text, "report-2.html", "T1: "+lost, "offen", "## For the toolbox\n- analyse.T1: to_amounts\n")
	r.ends(0)
	contains(t, w.calls("analyse")[1].Last(), "Ost;offen")
	contains(t, w.calls("analyse")[2].Last(), lost)
	page := w.read("report-2.html")
	contains(t, page, "total the sales", "Verified: ", "The total is 4.", "data:image/png;base64,", lost, "total 4.0", "From sales.csv")
	lacks(t, page, "<script", "Verdict")
	contains(t, w.read("analysis.ipynb"), "The total is 4.", "Verified: ", lost)
	lacks(t, w.read("analysis.ipynb"), "stray.txt")
	w.holdsAll(contents{"report.html": "mine", "stray.txt": absent})
	w.rewind("verify")
	w.holdsAll(contents{"report.html": "mine", "report-2.html": absent})
	lacks(t, w.read("analysis.ipynb"), "The total is 4.")
}

func TestAnAnswerThatTheCellsDoNotBearOutIsNeverCalledVerified(t *testing.T) {
	w := newDataWorld(t, scripted.Script{
		"plan":   says(twoTasks),
		"review": says("## Answer\nThe total is 4.\n## Caveats\nIt is up 37.5% on 2019.\n## Verdict\npass", "## Answer\nThe total is 4.\n## Verdict\nchanges"),
	})
	const flag = "No cell printed these figures of the answer: 37.5%"
	contains(t, w.unattended(0, "--team", "data", "total the sales, and compare with 2019").gate("accept").Text, flag+"\n")
	for _, path := range []string{"report.html", "analysis.ipynb"} {
		contains(t, w.read(path), "Not verified. "+flag)
	}
	w.unattended(1, "--resume", "last", "look again")
	for _, path := range []string{"report.html", "analysis.ipynb"} {
		contains(t, w.read(path), "Not verified. Verifier sent the work back.")
		lacks(t, w.read(path), "37.5%")
	}
}

func TestDataThatChangesWhileTheAnswerIsWrittenLeavesItUnverified(t *testing.T) {
	held := make(chan struct{})
	w := newDataWorld(t, scripted.Script{"plan": says(twoTasks), "review": {{Text: "## Answer\nThe total is 4.\n## Verdict\npass", Hold: held}}})
	r := w.start("--gates", "none", "--team", "data", "total the sales")
	r.handedOn("check")
	w.write("sales.csv", moreSales)
	close(held)
	r.gate("accept")
	contains(t, w.read("report.html"), "Not verified. The data or the cells changed")
}

func TestALaterTaskHasAnEarlierOneRedoneAndTheMentorHearsOfIt(t *testing.T) {
	const key = "ghp_CANARY9x7Qz1CANARY9x7Qz1CANARY9x7Qz1"
	w := newDataWorld(t, scripted.Script{
		"plan":    says(twoTasks, "## Tasks\n- T4: double it"),
		"T1":      says(cell("import pandas as pd\nsales = pd.read_csv('sales.csv', sep=';')\nassert len(sales)"), cell(loadSales)),
		"T2":      says("## Redo\n- Task **T1**: the amounts have decimal commas", cell("total = sales.amount.sum()\nprint(total)\nassert total")),
		"analyse": says(cell("print(2 * total)\nassert total")),
		"review":  says("## Answer\nThe total is 4.\n## Verdict\npass", "## Answer\nTwice is 8.\n## Verdict\npass"),
		"reflect": says("## Lessons\n- analyst (project, 3): Amounts are written the German way."),
	})
	r := w.start("--gates", "none", "--team", "data", "total the sales, token "+key)
	r.approve("accept")
	r.ends(0)
	same(t, w.analystCalls(), "T1", "T2", "T1", "T2")
	contains(t, w.calls("analyse")[2].Last(), "T1 was found wrong", "decimal commas")
	contains(t, w.called("reflect", 1)[0].Last(), "decimal commas")
	if code, _ := w.notebookCode("analysis.ipynb"); len(code) != 3 || code[0] != loadSales {
		t.Errorf("the notebook has %q", code)
	}
	lacks(t, w.read("report.html"), "CANARY")

	w.unattended(0, "--resume", "last", "and twice that")
	contains(t, w.calls("analyse")[4].Last(), "the German way")
	contains(t, w.read("analysis.ipynb"), "The total is 4.", "Twice is 8.")
	contains(t, w.read("report.html"), "The total is 4.")
	contains(t, w.read("report-2.html"), "Twice is 8.", "earlier work")
	lacks(t, w.read("report-2.html"), "out of date", "Not verified")
}

func TestALookInstallsTheKernelAtAGateAndThenRuns(t *testing.T) {
	w := newDataWorld(t, scripted.Script{"T1": {looks("print(6 * 7)"), {Text: cell("assert 1")}}})
	venv := filepath.Join(w.dir, ".venv")
	if output, err := osexec.Command(filepath.Join(os.Getenv("TEAMTUI_TEST_DATA_VENV"), "bin", "python"), "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	// This pip needs no registry: it lends the packages of the tests.
	packages, _ := filepath.Glob(os.Getenv("TEAMTUI_TEST_DATA_VENV") + "/lib/*/site-packages")
	pip := "#!/bin/sh\ncd .venv/lib/*/site-packages && echo '" + packages[0] + "' > lent.pth\n"
	if err := os.WriteFile(filepath.Join(venv, "bin", "pip"), []byte(pip), 0o700); err != nil {
		t.Fatal(err)
	}
	r := w.start("--team", "data", "count")
	r.approve("plan")
	gate := r.gate("analyse")
	same(t, gate.Commands, "pip install ipykernel psutil pandas matplotlib scikit-learn openpyxl")
	r.decide(gate, "approve", "")
	same(t, r.gate("analyse").Commands, "assert 1")
	contains(t, w.called("analyse", 2)[1].Last(), "42")
}
