package kernel

import (
	"bytes"
	"context"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"teamtui/exec/display"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

func newBox(t testing.TB) (box *sandbox.Sandbox, workspace string) {
	if strings.HasPrefix(t.Name(), "TestInAContainer/") {
		image := os.Getenv("TEAMTUI_TEST_DATA_IMAGE")
		if image == "" {
			t.Skip("set TEAMTUI_TEST_DATA_IMAGE to a Podman image with ipykernel, psutil and pandas")
		}
		workspace = t.TempDir()
		return sandbox.New(sandbox.Config{Workspace: workspace, Cache: t.TempDir(), Engine: "podman", Image: image}), workspace
	}
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("set TEAMTUI_TEST_DATA_VENV to an environment with ipykernel, pandas, matplotlib and scikit-learn")
	}
	t.Setenv("VIRTUAL_ENV", venv)
	workspace = t.TempDir()
	return sandbox.New(sandbox.Config{Workspace: workspace, Cache: t.TempDir()}), workspace
}

func TestInAContainer(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"cells": TestCells, "interrupt": TestInterrupt, "memory": TestMemoryLimit, "masking": TestMasking, "confinement": TestConfinement,
	} {
		t.Run(name, test)
	}
}

type session struct {
	*Kernel
	t testing.TB
}

func startIn(t testing.TB, box *sandbox.Sandbox, spec sandbox.Spec) session {
	k, err := Start(t.Context(), box, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(k.Close)
	return session{k, t}
}

func start(t testing.TB) session {
	box, _ := newBox(t)
	return startIn(t, box, sandbox.Spec{})
}

// expect runs a cell and checks how it ends: ok, failed, interrupted or died.
func (s session) expect(ending, code string, texts ...string) Result {
	s.t.Helper()
	r := s.Run(s.t.Context(), code, nil)
	s.check(r, ending, texts...)
	return r
}

func (s session) check(r Result, ending string, texts ...string) {
	s.t.Helper()
	got := []string{"died", "interrupted", "failed", "ok"}[slices.Index([]bool{r.Died, r.Interrupted, r.Failed, true}, true)]
	lacks := slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(r.Text, text) })
	if got != ending || lacks || len(r.Text) > 20<<10 || strings.Contains(r.Text, "\x1b") {
		s.t.Errorf("want %s with %q, got %s with %d bytes:\n%s", ending, texts, got, len(r.Text), r.Text[max(0, len(r.Text)-1500):])
	}
}

func TestCells(t *testing.T) {
	box, workspace := newBox(t)
	if err := os.WriteFile(filepath.Join(workspace, "zmq.py"), []byte("1/0"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := startIn(t, box, sandbox.Spec{})
	r := s.expect("ok", "x = 41\nprint('\\x1b[31m红\\x1b[0m', '1%\\r99%')\nx + 1", "99%\n42")
	if len(r.Outputs) != 2 || r.Outputs[1].Kind != display.Value || !slices.Equal(r.Variables, []display.Variable{{Name: "x", Type: "int", Detail: "41"}}) {
		t.Errorf("%+v", r)
	}
	s.expect("ok", "")
	s.expect("failed", "x / 0", "ZeroDivisionError", "x / 0")
	s.expect("failed", "def (", "SyntaxError")
	s.expect("failed", "%nonsense", "not found")
	s.expect("failed", "input()", "cannot ask for input")
	s.expect("failed", "exit()", "SystemExit")
	s.expect("ok", "import sys; sys.stdin.read()", "''")
	s.expect("ok", "len(In), x", "(8, 41)")
	s.expect("ok", "import os, time\nif not os.fork():\n  print('from', 'child'); os._exit(0)\nos.wait(); time.sleep(.5)", "from child")
	s.expect("died", "os._exit(7)", "status 7")
	s.expect("died", "x", "variables are lost")
}

func TestFramesAndFigures(t *testing.T) {
	s := start(t)
	r := s.expect("ok", "import pandas as pd, numpy as np\ndf = pd.DataFrame({f'column_{i}': np.zeros(1_000_000) for i in range(12)}).assign(s='a')\nsmall = df.head().copy()\nsmall", "column_5  column_6")
	if !strings.Contains(r.Outputs[0].HTML, "<table") || !strings.HasPrefix(r.Changed[0].Detail, "1000000 rows × 13 columns: column_0 float64") {
		t.Errorf("%+v", r)
	}
	for _, step := range [][2]string{
		{"df.describe(); df.s.nunique(); small.shape", ""},
		{"df.loc[654321, 'column_3'] = 1", "df"},
		{"df.loc[7, 's'] = 'b'", "df"},
		{"def touch(): small.iloc[0, 0] = 5", "touch"},
		{"touch()", "small"},
		{"a = np.arange(9000); items = [1]", "a items"},
		{"a[[1, 2]] = a[[2, 1]]; items[0] = 2", "a items"},
	} {
		var names []string
		for _, v := range s.expect("ok", step[0]).Changed {
			names = append(names, v.Name)
		}
		if got := strings.Join(names, " "); got != step[1] {
			t.Errorf("%s changed %q, want %q", step[0], got, step[1])
		}
	}
	r = s.expect("ok", "import matplotlib.pyplot as plt\nplt.style.use('seaborn-v0_8')\nplt.plot([1, 2]); plt.title('销量');")
	if fonts, _ := osexec.Command("fc-list", "Noto Sans CJK JP").Output(); len(fonts) > 0 && len(r.Outputs) != 1 {
		t.Errorf("the label was not drawn: %s", r.Text)
	}
	if !bytes.HasPrefix(r.Outputs[len(r.Outputs)-1].PNG, []byte("\x89PNG")) {
		t.Errorf("no image: %s", r.Text)
	}
	for code, want := range map[string]string{
		"plt.bar(['北', 'South'], [1e6, 3e6], label='2026'); plt.title('销量'); plt.ylabel('USD'); plt.legend();": "销量\nx: 北, South\ny: USD (0 … 3000000)\n▪ 2026",
		"plt.pie([1, 3], labels=['tea', 'milk']); plt.suptitle('Drinks');":                                     "Drinks\n▪ tea  ▪ milk",
		"plt.semilogy([1, 1000]); plt.xticks([]);":                                                             "y: 1 … 1000",
	} {
		if r = s.expect("ok", code); r.Outputs[len(r.Outputs)-1].Caption != want {
			t.Errorf("%s has the caption %q, want %q", code, r.Outputs[len(r.Outputs)-1].Caption, want)
		}
	}
	s.expect("failed", "plt.figure(figsize=(600, 600)); plt.plot([1]);", "too large to show")
	r = s.expect("interrupted", "for i in range(1000):\n  plt.figure(figsize=(.2, .2)).text(0, 0, i); plt.gca().axis('off'); plt.show()", "more than 100 figures", "20 of")
	if kept := slices.DeleteFunc(r.Outputs, func(o display.Output) bool { return o.PNG == nil }); len(kept) != maxImages {
		t.Errorf("%d images", len(kept))
	}
}

func TestInterrupt(t *testing.T) {
	s := start(t)
	interrupt := func(code string) Result {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return s.Run(ctx, code, func(string) { cancel() })
	}
	s.check(interrupt("import time, signal\nx = 5\nprint('go')\ntime.sleep(600)"), "interrupted", "go", "KeyboardInterrupt")
	s.expect("ok", "x", "5")
	s.check(interrupt("signal.signal(signal.SIGINT, signal.SIG_IGN)\nprint('go')\ntime.sleep(600)"), "died", "would not stop")
}

func TestFloods(t *testing.T) {
	s := start(t)
	s.expect("ok", "print('first' + 'x' * 50_000_000 + 'last')", "first", "left out", "last")
	s.expect("ok", "for i in range(500): display(i)", "0\n1\n", "499", "440 outputs")
	s.expect("interrupted", "while True: print('y' * 1000)", "printed more than 8 MB")
	s.expect("ok", "6 * 7", "42")
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapSys > 64<<20 {
		t.Errorf("the heap grew to %d MB", stats.HeapSys>>20)
	}
	s.expect("died", "display({'text/plain': 'x'}, metadata={'a': {'b': 'x' * 30_000_000}}, raw=True)", "more than 16 MB")
}

func TestMemoryLimit(t *testing.T) {
	t.Setenv(MemoryVariable, "700")
	s := start(t)
	s.expect("ok", "import os; os.environ['OPENBLAS_NUM_THREADS'] = '2' # the same need on any machine\nimport numpy as np\nprint((np.ones((500, 500)) @ np.ones((500, 500))).max())", "500.0")
	s.expect("failed", "np.ones(100_000_000)", "out of memory", "700 MB")
	s.expect("failed", "x = []\nwhile True: x.append(b'x' * 1_000_000)", "out of memory")
	s.expect("ok", "del x")
	s.expect("died", `import subprocess, sys
eat = "import time; x = b'x' * 300_000_000; time.sleep(30)"
[p.wait() for p in [subprocess.Popen([sys.executable, "-c", eat]) for _ in range(3)]]`, "lack of memory")
}

func TestMasking(t *testing.T) {
	box, _ := newBox(t)
	s := startIn(t, box, sandbox.Spec{Grants: []grant.Grant{{Kind: grant.Variable, Value: "DB"}}, Values: map[string]string{"DB": "hunter<2>&more"}})
	var seen string
	r := s.Run(t.Context(), `import os, time, pandas as pd
v = os.environ["DB"]; long = "x" * 92 + v
print(v[:6], end="", flush=True); time.sleep(.2); print(v[6:])
display(pd.DataFrame({v: [v]}))
raise ValueError(v)`, func(text string) { seen += text })
	s.check(r, "failed", "[masked]\n", "ValueError: [masked]")
	if all := fmt.Sprint(r, seen); strings.Contains(all, "hunt") {
		t.Error(all)
	}
}

func TestConfinement(t *testing.T) {
	box, workspace := newBox(t)
	if runtime.GOOS != "linux" || box.Level() == "none" {
		t.Skip("this needs Linux's sandbox")
	}
	s := startIn(t, box, sandbox.Spec{Network: true})
	outside := filepath.Join(t.TempDir(), "outside")
	s.expect("failed", fmt.Sprintf("open(%q, 'w')", outside), "Error")
	s.expect("ok", "import psutil; print(psutil.Process().net_connections('inet'), open('/proc/self/oom_score_adj').read())", "[] 1000")
	s.expect("ok", `import subprocess, fcntl
held = open("held", "w"); fcntl.flock(held, fcntl.LOCK_EX)
child = subprocess.Popen(["sleep", "600"], stdout=held, start_new_session=True)`)
	s.Close()
	held, err := os.Open(filepath.Join(workspace, "held"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if err := syscall.Flock(int(held.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		t.Errorf("a process is left: %v", err)
	}
}

func TestWithoutNamespaces(t *testing.T) {
	newBox(t)
	const forbid = `echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"`
	if osexec.Command("unshare", "-Ur", "sh", "-c", forbid, "sh", "true").Run() != nil {
		t.Skip("namespaces cannot be switched off here")
	}
	if output, err := osexec.Command("unshare", "-Ur", "sh", "-c", forbid, "sh", os.Args[0], "-test.run=TestCells|TestConfinement").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestMissing(t *testing.T) {
	box, _ := newBox(t)
	if got := missing(box, "pandas", "no_such", "sklearn.svm", "it's"); !slices.Equal(got, []string{"no_such", "it's"}) {
		t.Errorf("missing %q", got)
	}
	box, workspace := newBox(t)
	if err := osexec.Command(os.Getenv("VIRTUAL_ENV")+"/bin/python", "-m", "venv", "--without-pip", workspace+"/.venv").Run(); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), box, sandbox.Spec{}); err == nil || !strings.Contains(err.Error(), "pip install ipykernel") {
		t.Errorf("without ipykernel: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Nanosecond)
	defer cancel()
	if _, err := Start(ctx, box, sandbox.Spec{}); err == nil || !strings.Contains(err.Error(), "deadline") {
		t.Errorf("out of time: %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	box, _ := newBox(b)
	for b.Loop() {
		startIn(b, box, sandbox.Spec{}).Close()
	}
}

func BenchmarkMissing(b *testing.B) {
	box, _ := newBox(b)
	for b.Loop() {
		missing(box, "ipykernel", "pandas")
	}
}

func BenchmarkCell(b *testing.B) {
	s := start(b)
	s.expect("ok", "import pandas as pd, numpy as np\ndf = pd.DataFrame(np.random.rand(1_000_000, 10)).assign(s='a')")
	for _, code := range []string{"pass", "df.shape"} {
		b.Run(code, func(b *testing.B) {
			for b.Loop() {
				s.expect("ok", code)
			}
		})
	}
}
