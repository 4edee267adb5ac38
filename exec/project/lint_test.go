package project

import (
	"fmt"
	"io/fs"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lint runs the script over all the files and two deleted ones, and expects a finding that starts with each of want.
func lint(t *testing.T, tool string, files tree, want ...string) {
	t.Helper()
	if osexec.Command("bash", "-c", tool).Run() != nil {
		t.Skip("needs", tool)
	}
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := osexec.Command("bash", "-e", "-o", "pipefail", "-c", Lint(append(files.names(), "deleted.py", "deleted/a.go"), nil))
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if !slices.EqualFunc(Findings(string(output)), want, strings.HasPrefix) || (err != nil) != (len(want) > 0) {
		t.Errorf("%v:\n%s\nwant %q", err, output, want)
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, ours := files[name]; !ours && !entry.IsDir() {
			t.Errorf("lint wrote %s", name)
		}
		return err
	})
}

const hasPython = "python -c 'import sys; sys.stdlib_module_names'"

func TestLintFindsPythonFaults(t *testing.T) {
	lint(t, hasPython, tree{
		"-a $(touch x)'.py": "def f(:\n", "src/pkg/__init__.py": "", "src/pkg/a.py": "def f(): pass\n",
		"src/pkg/b.py": "from .a import f, g\nfrom .gone import x\n", "main.py": "import os, absent_module\nfrom pkg.a import h\n",
	}, "-a $(touch x)'.py: ", "main.py: cannot import name 'h' from 'pkg.a'", "main.py: no module named 'absent_module'",
		"src/pkg/b.py: cannot import name 'g' from '.a'", "src/pkg/b.py: no module named '.gone'")
}

func TestLintFindsUndefinedNames(t *testing.T) {
	lint(t, "command -v ruff || python -m pyflakes --version", tree{"a.py": "import os\nprint(nope, _)\nother  # noqa\n"}, "a.py: undefined name 'nope'")
}

func TestLintPassesSoundPythonAndRunsNone(t *testing.T) {
	const writes = "open('ran', 'w')\n"
	lint(t, hasPython, tree{
		"sitecustomize.py": writes, "ast.py": writes, "pyflakes.py": writes, "requirements.txt": "PyAbsent\n",
		"pkg/__init__.py": writes, "pkg/star.py": "from os import *\n", "pkg/lazy.py": "def __getattr__(name): pass\n",
		"pkg/a.py":      "\ufeffimport absent\r\nfrom . import star\r\nfrom .star import getcwd\r\nfrom .lazy import any\r\nfrom ._version import v\r\n",
		"guarded.py":    "from typing import TYPE_CHECKING\ntry:\n    import nope1\nexcept ImportError:\n    pass\nif TYPE_CHECKING:\n    import nope2\n",
		"moved.py":      "import sys\nsys.path.append('/opt')\nimport nope3\n",
		"tools/run.py":  "from near import a, b, C\n",
		"tools/near.py": "import os.path as a\nfor b in []: pass\nclass C: pass\n",
		"testdata/x.py": "def (",
	})
}

func TestLintVetsGo(t *testing.T) {
	lint(t, "go version", tree{
		"go.mod": "module m\ngo 1.22\n", "a.go": "package m\nvar _ = nope\n", "b/b.go": "package b\nimport _ \"m/gone\"\n",
		"style/c.go": "package c\nfunc f() { return; f() }\n", "other/d.go": "//go:build ignore\n\npackage d\n",
	}, "a.go: undefined: nope", "b/b.go: package m/gone")
}

func TestLintChecksJavaScriptAndShell(t *testing.T) {
	lint(t, "node --version", tree{
		"-a.js": "\nlet = = 1\n", "view.js": "const a = <b/>\n", "esm.js": "export default 1\n", "run.cjs": "require('fs').writeFileSync('ran', '')\n",
		"bad.sh": "if true; then\n", "good.sh": "a=(1 2)\ntouch ran\n",
	}, "-a.js: SyntaxError", "bad.sh: syntax error")
}

func TestLintStaysOneArgumentWithOneTitle(t *testing.T) {
	changed := []string{"a\ntouch ran\n.py", "go.mod"}
	for i := range 20000 {
		changed = append(changed, fmt.Sprintf("folder%d/a.%s", i, []string{"py", "go", "js", "sh"}[i%4]))
	}
	script := Lint(changed, nil)
	title, rest, _ := strings.Cut(script, "\n")
	if len(script) >= 128<<10 || !strings.Contains(title, "left unchecked") || !strings.HasPrefix(rest, "set ") {
		t.Errorf("%d bytes, titled %s", len(script), title)
	}
	if script := Lint([]string{"README.md", "src/lib.rs"}, nil); script != "" {
		t.Errorf("nothing suits, but got %s", script)
	}
}

func TestFreshLeavesOutOldFindingsAndThoseThatMayBe(t *testing.T) {
	const now = "a.py:2: x\na.py:3: x\n" + othersMark + "\nb.py:1: y\n"
	for before, want := range map[string]string{
		"":                       "a.py:2: x\na.py:3: x\nb.py:1: y\n",
		"a.py:1: x\nb.py:9: y\n": "a.py:3: x\n",
		"a.py:1: x\n" + othersMark + "\n" + cutMark: "a.py:3: x\n",
		"a.py:1: x\n" + cutMark:                     "",
	} {
		if got := Fresh(now, before); got != want {
			t.Errorf("after %q: %q, want %q", before, got, want)
		}
	}
}

func TestOnlyAFileThatDoesNotParseHasASyntaxError(t *testing.T) {
	for want, messages := range map[bool][]string{
		true:  {"invalid syntax", "expected ':'", "unexpected indent", "'(' was never closed", "SyntaxError: Unexpected token", "error TS1005: ';' expected."},
		false: {"E302 expected 2 blank lines, found 1", "E111 indentation is not a multiple of 4", "error TS2554: Expected 1 arguments, but got 0."},
	} {
		for _, message := range messages {
			if IsSyntaxError(message) != want {
				t.Errorf("%s: want %v", message, want)
			}
		}
	}
}

func TestFindingsLeaveOutLineNumbers(t *testing.T) {
	got := Findings("b.py:3: unterminated string literal (detected at line 3)\r\n./a.go:2:9: undefined: x\r\nc.sh: line 4: syntax error\r\n")
	if want := []string{"a.go: undefined: x", "b.py: unterminated string literal", "c.sh: syntax error"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}
