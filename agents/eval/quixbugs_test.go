package eval

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestQuixBugsPassOnlyOnceMended(t *testing.T) {
	const archive, twins = "../../../shared/data/quixbugs.tar.gz", "correct_python_programs"
	all, err := readQuixArchive(archive, append(slices.Clone(quixFolders), twins)...)
	if err != nil {
		t.Skip(err)
	}
	tasks, err := Load(archive)
	if err != nil || len(tasks) != 40 {
		t.Fatalf("read %d tasks, want 40: %v", len(tasks), err)
	}
	var unpacked []string
	for name, content := range all {
		unpacked = append(unpacked, "QuixBugs/"+strings.ToUpper(name), "\ufeff"+strings.ReplaceAll(string(content), "\n", "\r\n"))
	}
	if same, err := Load(saved(t, unpacked...)); err != nil || !reflect.DeepEqual(same, tasks) {
		t.Errorf("a folder saved on Windows gives other tasks: %v", err)
	}
	// The few have nodes, a slow case, and a tolerance with a bug that loops.
	few := []string{"detect_cycle", "knapsack", "sqrt"}
	score := scorer(t)
	for _, task := range tasks {
		if hasNodes := len(task.Files) == 2; !hasNodes && task.ID == "detect_cycle" || hasNodes && task.ID == "sqrt" {
			t.Errorf("%s starts with %d files", task.ID, len(task.Files))
		}
		if !*everyTask && !slices.Contains(few, task.ID) {
			continue
		}
		if why := score(task, task.Solution, string(all[twins+"/"+task.Solution])); why != "" {
			t.Errorf("the mended %s fails: %s", task.ID, why)
		}
		if !*everyTask {
			task.Timeout = 3 * time.Second
		}
		why := score(task)
		if t.Logf("%s: %s", task.ID, why); why == "" {
			t.Errorf("the buggy %s passes", task.ID)
		}
	}
}

func TestAPartOfQuixBugsIsRefused(t *testing.T) {
	for want, files := range map[string][]string{
		"cannot unpack it":                 {"q.TGZ", "<html>Not found</html>"},
		"no test in python_testcases":      {"q/python_programs/a.py", ""},
		"python_programs/b.py is missing":  {"q/python_programs/a.py", "", "q/python_testcases/test_b.py", ""},
		"json_testcases/a.json is missing": {"q/python_programs/a.py", "", "q/python_testcases/load_testdata.py", "", "q/python_testcases/test_a.py", "from load_testdata import x"},
	} {
		if _, err := Load(saved(t, files...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABareReplyIsScoredByItsMendedProgram(t *testing.T) {
	const helper = "def one():\n    return 1\n"
	const buggy, fix = "def up(x):\n    return x - one()\n", "def up(x):\n    return x + one()\n"
	task := Task{Solution: "up.py", Files: []File{{"up.py", []byte(buggy + helper), 0o644}}}
	block := func(code string) string { return "```python\n" + code + "```\n" }
	for name, text := range map[string]string{
		"no fence":          fix + helper,
		"no name":           block(fix + helper),
		"named":             "File: up.py\n" + block(fix+helper),
		"named inside":      block("File: up.py\n" + fix + helper),
		"another name":      "File: fixed.py\n" + block(fix+helper),
		"the fault first":   "In `up.py`:\n" + block("# wrong\n"+buggy+helper) + "Mended:\n" + block(fix+helper),
		"the fault last":    block(fix+helper) + "It was:\n" + block(buggy+helper),
		"a part and a test": block(fix+helper) + "Only this changed:\n" + block(fix) + block("def test():\n    assert up(1) == 2\n"),
		"in a list":         "1. Use this:\n   " + strings.ReplaceAll(block(fix+helper), "\n", "\n   "),
	} {
		files := delivered(text, task)
		if last := files[len(files)-1]; last.Path != "up.py" || last.Content != fix+helper {
			t.Errorf("%s: got %+v", name, files)
		}
	}
}
