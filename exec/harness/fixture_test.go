package harness

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"teamtui/exec/copies"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
	"teamtui/exec/verdict"
	"teamtui/exec/workspace"
)

// runnersVariable names a folder with node_modules and a Python environment, venv, that hold the runners.
const runnersVariable = "TEAMTUI_TEST_RUNNERS"

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

type files map[string]string

// project is a workspace whose checks run in the real sandbox, in one copy.
type project struct {
	t       *testing.T
	dir     string
	sandbox *sandbox.Sandbox
	store   *copies.Store
	spec    sandbox.Spec
	check   Check
	timeout time.Duration
	output  string // of the latest check
}

func newProject(t *testing.T, content files, programs ...string) *project {
	t.Helper()
	for _, program := range programs {
		if _, err := osexec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	top := workspace.RealPath(t.TempDir())
	t.Cleanup(func() { sandbox.Remove(top) })
	p := &project{t: t, dir: top + "/my project"}
	p.must(os.Mkdir(p.dir, 0o700))
	for name, text := range content {
		p.write(name, text)
	}
	w, err := workspace.Open(p.dir)
	p.must(err)
	p.sandbox = sandbox.New(sandbox.Config{Workspace: p.dir, Cache: top + "/cache"})
	p.store = copies.New(copies.Config{Workspace: w, Sandbox: p.sandbox, Dir: top + "/copies", Session: "s"})
	t.Cleanup(p.store.Close)
	p.check = Check{
		Read: func(name string) (string, bool) {
			text, err := os.ReadFile(filepath.Join(p.dir, name))
			return string(text), err == nil
		},
		List: func(folder string) (names []string) {
			entries, _ := os.ReadDir(filepath.Join(p.dir, folder))
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
			return names
		},
		Mask: strings.NewReplacer("hunter2", "[secret]").Replace,
	}
	return p
}

// withRunners gives the project the installed runners, as its node_modules and .venv.
func (p *project) withRunners() *project {
	folder := os.Getenv(runnersVariable)
	if folder == "" {
		p.t.Skip(runnersVariable + " is not set")
	}
	p.must(os.Symlink(folder+"/node_modules", p.dir+"/node_modules"))
	p.must(os.Symlink(folder+"/venv", p.dir+"/.venv"))
	p.spec.Grants = append(p.spec.Grants, grant.Grant{Kind: grant.Folder, Value: folder})
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o700))
	p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o700))
}

func (p *project) run(script string) verdict.Verdict {
	p.t.Helper()
	p.check.Script = script
	h, err := New(p.check)
	p.must(err)
	defer h.Close()
	visit, err := p.store.Enter(p.t.Context(), "check", copies.Options{Scratch: true})
	p.must(err)
	defer visit.Close()
	spec := h.Instrument(p.spec)
	visit.Confine(&spec)
	cmd, cleanup, err := p.sandbox.Command(spec)
	p.must(err)
	defer cleanup()
	term, err := terminal.Start(cmd, terminal.Options{Start: sandbox.Start, Timeout: cmp.Or(p.timeout, 5*time.Minute)})
	p.must(err)
	result := term.Wait()
	p.output = result.Text
	p.must(visit.Written(h.Search))
	return h.Verdict(Ending{ExitCode: result.ExitCode, TimedOut: result.TimedOut, Output: result.Text})
}

// expect takes each test as its name after its status or, if it failed, its cause. The name of a script is "script".
func (p *project) expect(script string, status verdict.Status, tests ...string) verdict.Verdict {
	p.t.Helper()
	v := p.run(script)
	var got []string
	for _, test := range v.Tests {
		if test.Script && test.Name != test.File {
			test.Name = "script"
		}
		got = append(got, cmp.Or(string(test.Cause), string(test.Status))+" "+test.Name)
	}
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(tests)); v.Status != status || !slices.Equal(got, want) {
		p.t.Errorf("%s\n got %s (%s) %q\nwant %s %q\n%s", script, v.Status, v.Why, got, status, want, p.output)
	}
	return v
}

// shows requires texts in the latest output.
func (p *project) shows(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.output, text) {
			p.t.Errorf("%q is not in:\n%s", text, p.output)
		}
	}
}

// only makes the later checks run one test.
func (p *project) only(name string) { p.check.Only = []verdict.Test{{Name: name}} }

// hang runs a check in which a test never ends. It allows more time until the runner has come that far.
func (p *project) hang(script, name string) {
	p.t.Helper()
	defer func() { p.timeout = 0 }()
	var v verdict.Verdict
	for p.timeout = time.Second; p.timeout < time.Minute; p.timeout *= 3 {
		if v = p.run(script); testOf(v, name).Cause == verdict.Crash && v.Partial {
			return
		}
	}
	p.t.Errorf("%s: got %+v\n%s", script, v, p.output)
}

func testOf(v verdict.Verdict, name string) verdict.Test {
	for _, test := range v.Tests {
		if test.Name == name {
			return test
		}
	}
	return verdict.Test{}
}

func (p *project) has(v verdict.Verdict, name, file, message string) {
	p.t.Helper()
	if test := testOf(v, name); test.Name != name || test.File != file || !strings.Contains(test.Message, message) {
		p.t.Errorf("%s: got %+v, want it in %q with %q", name, test, file, message)
	}
}

const (
	passed  = verdict.Passed
	failed  = verdict.Failed
	noTests = verdict.NoTests
)
