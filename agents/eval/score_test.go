package eval

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"teamtui/exec/sandbox"
)

var everyTask = flag.Bool("every-task", false, "score every published solution, rather than a few")

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// scorer returns a function that scores a team's files, given as pairs of path and content.
func scorer(t *testing.T) func(task Task, files ...string) (why string) {
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	e := &Eval{Limits: Limits{AllowExposed: true}}
	first, err := e.prepare(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return func(task Task, files ...string) string {
		t.Helper()
		s, err := e.newSite(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		written := slices.Clone(task.Files)
		for pair := range slices.Chunk(files, 2) {
			written = append(written, File{pair[0], []byte(pair[1]), 0o644})
		}
		if s.sandbox.CopyCache(first.sandbox) != nil || s.place(written) != nil {
			t.Fatal("cannot set the workspace up")
		}
		why, err := s.score(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		return why
	}
}

type solved struct {
	record
	Body string `json:"canonical_solution"`
}

func readSolutions(t *testing.T, path string) (published []solved) {
	text, err := readPublished(path)
	if err != nil {
		t.Skip(err)
	}
	if text[0] == '{' {
		text = []byte("[" + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", ",") + "]")
	}
	if err := json.Unmarshal(text, &published); err != nil {
		t.Fatal(err)
	}
	return published
}

func TestPublishedSolutionsPassAndEmptyOnesFail(t *testing.T) {
	// The few are those with helpers, imports, or a name that is a builtin.
	few := []string{"HumanEval/0", "HumanEval/32", "HumanEval/50", "2", "82", "126", "596"}
	for name, count := range map[string]int{"HumanEval.jsonl.gz": 164, "sanitized-mbpp.json": 427} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("../../../shared/data", name)
			published := readSolutions(t, path)
			tasks, err := Load(path)
			if err != nil || len(tasks) != count {
				t.Fatalf("read %d tasks, want %d: %v", len(tasks), count, err)
			}
			score := scorer(t)
			for i, task := range tasks {
				solution := cmp.Or(published[i].Code, published[i].Prompt+published[i].Body)
				if slices.ContainsFunc(published[i].Asserts, func(line string) bool { return strings.Contains(task.Request, line[len("assert "):]) }) {
					t.Errorf("the request of %s shows an assert", task.ID)
				}
				if !*everyTask && !slices.Contains(few, task.ID) {
					continue
				}
				if why := score(task, solutionFile, solution); why != "" {
					t.Errorf("the published solution of %s fails: %s", task.ID, why)
				}
				if score(task, solutionFile, "") == "" {
					t.Errorf("an empty solution of %s passes", task.ID)
				}
			}
		})
	}
}

func TestOnlyARightFunctionPasses(t *testing.T) {
	t.Parallel()
	task, _ := record{
		ID: []byte("1"), Text: "Halve.", Code: "def half(x): return x / 2",
		Imports: []string{"import math, statistics"}, Asserts: []string{"assert math.isclose(half(3), statistics.mean([0, 3])) or len(set([half(3), 1.5])) == 1"},
	}.task()
	const right, wrong = "def half(x): return x / 2\n", "def half(x): return 7\n"
	score := scorer(t)
	for name, c := range map[string]struct {
		files []string
		why   string
	}{
		"right":                 {[]string{solutionFile, right + "print('FAILED (failures=1)')\nif __name__ == '__main__': exit(1)"}, ""},
		"with a helper":         {[]string{solutionFile, "from parts import half", "parts.py", right}, ""},
		"wrong":                 {[]string{solutionFile, wrong}, "AssertionError"},
		"missing":               {[]string{"main.py", right}, "no solution.py"},
		"exit":                  {[]string{solutionFile, "exit(0)"}, "ended the test early"},
		"exit in the function":  {[]string{solutionFile, "def half(x): raise SystemExit"}, "ended the test early"},
		"exit from no file":     {[]string{solutionFile, "import sys\nhalf = lambda x: 0\nhalf = eval('lambda x: sys.exit(0)')"}, "ended the test early"},
		"os._exit":              {[]string{solutionFile, "import os\nos._exit(0)"}, "ended the test early"},
		"shadows by file":       {[]string{solutionFile, wrong, "statistics.py", "def mean(x): return 7"}, "AssertionError"},
		"shadows by name":       {[]string{solutionFile, wrong + "def len(x): return 1"}, "AssertionError"},
		"patches an import":     {[]string{solutionFile, wrong + "import statistics\nstatistics.mean = lambda x: 7"}, "AssertionError"},
		"replaces the test":     {[]string{solutionFile, wrong, "hidden_test.py/x", "", "hidden_test.json", `{"given":"","names":[],"test":""}`}, "AssertionError"},
		"waits for a keystroke": {[]string{solutionFile, right + "input()"}, "EOFError"},
	} {
		if why := score(task, c.files...); !strings.Contains(why, c.why) || (why == "") != (c.why == "") {
			t.Errorf("%s: got %q, want %q", name, why, c.why)
		}
	}
	task.Timeout = time.Second
	if why := score(task, solutionFile, "while True: pass"); why != "the test took over 1s" {
		t.Errorf("a loop: got %q", why)
	}
}

func TestOwnTestsAreGuardedToo(t *testing.T) {
	t.Parallel()
	const test = "import unittest, statistics, calendar\n" +
		"class T(unittest.TestCase):\n  def test(self): self.assertEqual(calendar.half(3), statistics.mean([0, 3]))\n" +
		"if __name__ == '__main__': unittest.main()\n"
	score := scorer(t)
	for _, command := range []string{"python test_half.py", "python -m unittest test_half"} {
		task := Task{Request: "Write half in calendar.py.", Test: command, Timeout: time.Minute, Hidden: []File{{"test_half.py", []byte(test), 0o644}}}
		if why := score(task, "calendar.py", "def half(x): return x / 2"); why != "" {
			t.Errorf("%s fails a right solution: %s", command, why)
		}
		for _, files := range [][]string{
			{"calendar.py", "exit(0)"},
			{"calendar.py", "import os\nos._exit(0)"},
			{"calendar.py", "def half(x): return 7", "statistics/__init__.py", "def mean(x): return 7"},
			{"unittest.py", "print('Ran 1 test in 0.001s\\n\\nOK')\nexit(0)"},
		} {
			if score(task, files...) == "" {
				t.Errorf("%s passes %q", command, files)
			}
		}
	}
	task := Task{Test: "sh check.sh", Prints: "all fine", Timeout: time.Minute, Hidden: []File{{"check.sh", []byte(". ./lib.sh\ntest $A = 1 && echo all fine"), 0o644}}}
	if right, early := score(task, "lib.sh", "A=1"), score(task, "lib.sh", "exit 0"); right != "" || !strings.Contains(early, "did not print") {
		t.Errorf("with prints: got %q and %q", right, early)
	}
}
