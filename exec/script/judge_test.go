package script

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func reader(files map[string]string) readFunc {
	return func(path string) (string, bool) {
		text, ok := files[path]
		return text, ok
	}
}

type recording struct {
	Name, Script     string
	Files            map[string]string
	Exit, Tests      int
	Output, Failures []string
	Status           Status
	Partial          bool
}

func recorded(t *testing.T, path string) (runs []recording) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &runs); err != nil {
		t.Fatal(err)
	}
	return runs
}

// Each file in testdata holds runs of one real runner in a pty.
func TestJudgeRecordedRuns(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) != len(runners) {
		t.Fatalf("%d recordings for %d runners", len(paths), len(runners))
	}
	for _, path := range paths {
		for _, run := range recorded(t, path) {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				v := Judge(run.Script, run.Exit, strings.Join(run.Output, lineEnd), reader(run.Files))
				if v.Status != run.Status || v.Tests != run.Tests || (v.Why == "") != (v.Status == Passed) {
					t.Errorf("%s, %s: %+v, want %s with %d tests", path, run.Name, v, run.Status, run.Tests)
				}
			}
		}
	}
}

func TestJudgeAsksWhetherASilentScriptCouldFail(t *testing.T) {
	files := reader(map[string]string{
		"lax.sh":         "python app.py\necho done\n",
		"strict.sh":      "set -e\npython app.py\necho done\n",
		"loop.sh":        "./loop.sh\n./loop.sh\n",
		"test_empty.py":  "# later\n",
		"t/test_idle.py": "import sys\nsys.path.insert(0, '..')\ndef test_a():\n    assert f()\nif __name__ == '__main__':\n    print('ok')\n",
		"test_main.py":   "def test_a():\n    assert f()\ndef main():\n    test_a()\nmain()\n",
	})
	for want, scripts := range map[Status][]string{
		Passed: {
			`python -c "assert 1 + 1 == 2"`, "./prog | grep -q x", "test -f a.py", `[ "$(./prog)" = 3 ]`, "[[ -s out ]]",
			"./prog; echo done", "./prog && echo ok", "./prog || exit 1", "./prog || { echo no; exit 1; }\necho ok", "! ./prog",
			"if ./prog; then echo ok; else exit 1; fi", "set +e; ./prog; rc=$?; echo; exit $rc", "./prog || bad=1\nexit ${bad:-0}",
			"out=$(./prog)\necho $out", "for x in a b; do ./prog $x; done", "f() { ./prog; }; f; echo", "(./prog && echo ok); echo",
			"rm x || true\n./prog", "bash strict.sh", "bash -e lax.sh", "diff <(./prog) want", "timeout 5 ./prog", "python test_main.py",
			"./server &\nsleep 1\ncurl -f localhost:1\nkill $!", "pytest --version && ./prog", "./loop.sh", "python app.py --help",
		},
		NoTests: {
			"", "# nothing", "true", "echo ok", "exit 0", "./prog || true", "./prog || echo failed", "./prog && echo yes || echo no",
			"./prog && echo ok\necho done", "set +e\n./prog\necho done", "set +e\n./prog\necho $?", "set +o pipefail; ./prog | tail", "exit 0\n./prog",
			"./prog &", "! ./prog\necho", "echo $(./prog)", "if ./prog; then echo ok; fi", "f() { ./prog; }", "bash lax.sh",
			"bash -c './prog; true'", "(./prog; exit 1) || :", "pip install pytest", "python --version", `python -c "print('ok')"`, "[ 1 = 1 ]",
			"echo ok | cat", "python test_empty.py", "cd t && python test_idle.py", "pytest >/dev/null", "uv run --with pytest pytest",
			"coverage run -m pytest", "npx jest", "X=1 timeout 9 .venv/bin/python3 -m unittest",
		},
	} {
		for _, script := range scripts {
			if v := Judge(script, 0, "", files); v.Status != want {
				t.Errorf("%q: %+v, want %s", script, v, want)
			}
			if v := Judge(script, 1, "", nil); v.Status != Failed {
				t.Errorf("%q with status 1: %+v", script, v)
			}
		}
	}
}

func TestJudgeWeighsScriptAndOutputTogether(t *testing.T) {
	const passed = "Ran 2 tests in 0.001s\n\nOK\n"
	for _, c := range []struct {
		script, output string
		want           Status
	}{
		{"make test", passed, Passed},
		{"make test", "Ran 0 tests in 0.000s\n\nOK\n", NoTests},
		{"python -m unittest; echo done", passed, Passed},
		{"python -m unittest || exit 1", passed, Passed},
		{"python -m pytest || python -m unittest", "No module named pytest\n" + passed, Passed},
		{"if python -m unittest; then echo ok; else exit 1; fi", passed, Passed},
		{"python -m unittest || true\ntest -f a.py", passed, NoTests},
		{"if python -m unittest; then echo ok; fi\ntest -f a.py", passed, NoTests},
		{"python -m unittest a\npython -m unittest b", passed, NoTests},
		{"python -m unittest a && python -m unittest b", passed, NoTests},
		{"python a.py && echo ok\npython b.py && echo ok", "Traceback (most recent call last):\nAssertionError\nok\n", Failed},
		{"./todo list | grep failed", "3 failed logins\n", Passed},
	} {
		if v := Judge(c.script, 0, c.output, nil); v.Status != c.want {
			t.Errorf("%q: %+v, want %s", c.script, v, c.want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("f() { sudo -u x npm test | tail; }; if f; then go test; fi", "Ran 1 test in 0.1s\n\nOK", 0)
	f.Add("bash -c 'uv run python -m pytest' || exit", "1 passed in 0.1s", 5)
	f.Fuzz(func(t *testing.T, script, output string, exitCode int) {
		v := Judge(script, exitCode, output, func(string) (string, bool) { return script, true })
		if v.Status == Passed && exitCode != 0 {
			t.Errorf("passed with status %d", exitCode)
		}
	})
}
