package sandbox

import (
	"bytes"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	// roleVariable makes the test program play a part for another test.
	roleVariable = "SANDBOX_TEST_ROLE"
	patience     = time.Minute
	secret       = "sk-0123456789abcdef"
)

func TestMain(m *testing.M) {
	Main()
	if play, ok := roles[os.Getenv(roleVariable)]; ok {
		if err := play(os.Args[1:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

var roles = map[string]func(args []string) error{"dial": dial, "serve": playServer, "teamtui": playTeamtui, "no-namespaces": withoutNamespaces}

// fixture is a home folder with a workspace and teamtui's data in it.
type fixture struct {
	*Sandbox
	t                     testing.TB
	home, workspace, data string
}

func newFixture(t testing.TB, m machine) *fixture {
	home := realPath(t.TempDir())
	f := &fixture{t: t, home: home, workspace: home + "/my project", data: home + "/.local/share/teamtui"}
	for name, value := range map[string]string{"HOME": home, "PATH": "/usr/bin:/bin", "SHELL": "/bin/sh"} {
		t.Setenv(name, value)
	}
	for _, name := range []string{"VIRTUAL_ENV", "CONDA_PREFIX", "XDG_CONFIG_HOME", "CARGO_HOME", "DISPLAY", "WAYLAND_DISPLAY"} {
		t.Setenv(name, "")
	}
	f.write("main.txt", "code")
	f.write(f.data+"/sessions", secret)
	f.Sandbox = New(Config{Workspace: f.workspace, Cache: f.data + "/cache", Hidden: []string{f.data}, Secrets: []string{secret, "x"}})
	f.machine = func() machine { return m }
	return f
}

// atLevels runs a test at each given level, on this kernel's Landlock and on the
// version that Ubuntu 24.04 came with. What holds in namespaces must hold in containers.
func atLevels(t *testing.T, test func(*testing.T, *fixture), levels ...string) {
	if len(levels) == 0 {
		levels = []string{levelNamespaces, levelLandlock}
	}
	for _, level := range levels {
		for _, abi := range []int{landlockABI(), min(4, landlockABI())} {
			t.Run(fmt.Sprint(level, "-", abi), func(t *testing.T) { test(t, working(t, machine{level, abi})) })
		}
	}
	if slices.Contains(levels, levelNamespaces) {
		inContainers(t, test)
	}
}

// everywhere is for tests of what is the same at every level, but comes about differently in a container.
func everywhere(t *testing.T, test func(*testing.T, *fixture)) {
	t.Run(Builtin, func(t *testing.T) { test(t, best(t)) })
	inContainers(t, test)
}

func working(t testing.TB, m machine) *fixture {
	if m.Level == levelNamespaces && !canUnshare() || m.Level == levelLandlock && m.ABI < abiTruncate {
		t.Skipf("this machine does not offer %v", m)
	}
	return newFixture(t, m)
}

// best is for tests of what is the same at every level.
func best(t testing.TB) *fixture {
	if thisMachine().Level == levelNone {
		t.Skip("this machine offers no sandbox")
	}
	return newFixture(t, thisMachine())
}

// canUnshare asks another program, so that a fault in the probe cannot skip the tests.
var canUnshare = sync.OnceValue(func() bool {
	return osexec.Command("unshare", "-Urmpfn", "--mount-proc", "true").Run() == nil
})

func (f *fixture) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.workspace, name)
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o755))
}

func (f *fixture) wantFile(name, want string) {
	f.t.Helper()
	if got, err := os.ReadFile(f.path(name)); string(got) != want {
		f.t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (f *fixture) wantMissing(names ...string) {
	f.t.Helper()
	for _, name := range names {
		if _, err := os.Lstat(f.path(name)); err == nil {
			f.t.Errorf("%s exists", name)
		}
	}
}

// running is a command in a terminal.
type running struct {
	t        testing.TB
	cmd      *osexec.Cmd
	terminal *os.File
	cleanup  func()
	output   bytes.Buffer
}

func (f *fixture) attach(cmd *osexec.Cmd, cleanup func(), err error) *running {
	f.t.Helper()
	f.must(err)
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	terminal, tty, err := pty.Open()
	f.must(err)
	defer tty.Close()
	f.must(pty.Setsize(terminal, &pty.Winsize{Rows: 24, Cols: 80}))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	f.must(Start(cmd))
	watchdog := time.AfterFunc(patience, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
	f.t.Cleanup(func() { watchdog.Stop(); terminal.Close(); cleanup() })
	return &running{t: f.t, cmd: cmd, terminal: terminal, cleanup: cleanup}
}

func (r *running) await(text string) {
	r.t.Helper()
	for !strings.Contains(r.output.String(), text) {
		if _, err := io.CopyN(&r.output, r.terminal, 1); err != nil {
			r.t.Fatalf("no %q in:\n%s", text, &r.output)
		}
	}
}

func (r *running) send(keys string) {
	if _, err := r.terminal.WriteString(keys); err != nil {
		r.t.Fatal(err)
	}
}

func (r *running) finish() (output string, status int) {
	_, _ = io.Copy(&r.output, r.terminal) // a terminal ends with an error
	_ = r.cmd.Wait()
	r.cleanup()
	return strings.TrimSpace(strings.ReplaceAll(r.output.String(), "\r", "")), r.cmd.ProcessState.ExitCode()
}

func (f *fixture) run(spec Spec) (output string, status int) {
	f.t.Helper()
	return f.attach(f.Command(spec)).finish()
}

func (f *fixture) succeeds(script string) string {
	f.t.Helper()
	output, status := f.run(Spec{Script: script})
	if status != 0 {
		f.t.Fatalf("%s\nexited %d:\n%s", script, status, output)
	}
	return output
}

func (f *fixture) prints(script, want string) {
	f.t.Helper()
	if got := f.succeeds(script); got != want {
		f.t.Errorf("%s\nprinted %q, want %q", script, got, want)
	}
}

// refuses runs each line and wants it to fail.
func (f *fixture) refuses(lines ...string) {
	f.t.Helper()
	var script string
	for i, line := range lines {
		script += fmt.Sprintf("if (%s) >/dev/null 2>&1; then echo %d; fi\n", line, i)
	}
	if output := f.succeeds(script); output != "" {
		f.t.Errorf("of %q, these were allowed: %s", lines, output)
	}
}
