package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// daemon detaches a process that ignores polite signals and locks a file for as long as it lives.
const daemon = `exec 9>lock; flock 9; (trap '' TERM HUP INT; setsid sleep 300 </dev/null >/dev/null 2>&1 &); echo ready; `

func (f *fixture) wantNoDaemon() {
	f.t.Helper()
	lock, err := os.Open(f.path("lock"))
	f.must(err)
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		f.t.Errorf("the daemon lives: %v", err)
	}
}

func TestWholeTreeDies(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		f.succeeds(daemon)
		f.wantNoDaemon()

		r := f.attach(f.Command(Spec{Script: daemon + "trap '' TERM; while :; do sleep 1; done"}))
		r.await("ready")
		f.must(r.cmd.Process.Signal(syscall.SIGTERM))
		if _, status := r.finish(); status != 143 {
			t.Errorf("exit %d, want 143", status)
		}
		f.wantNoDaemon()
	}, levelNamespaces, levelLandlock, levelNone)
}

func TestSignalsStayInside(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		other := osexec.Command("sleep", "300")
		f.must(other.Start())
		defer func() { _, _ = other.Process.Kill(), other.Wait() }()
		f.refuses(fmt.Sprint("kill -0 ", other.Process.Pid))
		f.prints(`exec 2>/dev/null; sleep 300 & kill -9 $!; wait $! || echo $?
			timeout 0.05 sleep 300 || echo $?; set -m; sleep 300 & kill -9 -- -$!; wait $! || echo $?`, "137\n124\n137")
	})
}

// playTeamtui runs "LEVEL WORKSPACE CACHE SCRIPT ENGINE" from a process that a test can kill.
func playTeamtui(args []string) error {
	s := New(Config{Workspace: args[1], Cache: args[2], Engine: args[4], Image: os.Getenv(imageVariable)})
	s.machine = func() machine { return machine{args[0], landlockABI()} }
	cmd, cleanup, err := s.Command(Spec{Script: args[3]})
	if err != nil {
		return err
	}
	defer cleanup()
	cmd.Stdout = os.Stdout
	return cmd.Run()
}

func TestTreeDiesWithTeamtui(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		temp := t.TempDir()
		teamtui := osexec.Command("/proc/self/exe", f.Level(), f.workspace, f.config.Cache, daemon+"sleep 300", f.Engine())
		teamtui.Env = append(f.teamtuiVariables(), roleVariable+"=teamtui", "TMPDIR="+temp)
		output, err := teamtui.StdoutPipe()
		f.must(errors.Join(err, teamtui.Start()))
		if line, _ := bufio.NewReader(output).ReadString('\n'); line != "ready\n" {
			t.Fatalf("got %q", line)
		}
		f.must(teamtui.Process.Kill())
		_, _ = io.Copy(io.Discard, output) // until the supervisor ends
		_ = teamtui.Wait()

		f.wantNoDaemon()
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
}

func TestTerminal(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		r := f.attach(f.Command(Spec{Script: `tty; read name </dev/tty; trap 'stty size' WINCH; trap 'echo caught; exit 7' INT
			echo "hello $name"; while :; do sleep 0.01 || true; done`}))
		r.send("Ada\n")
		r.await("hello Ada")
		f.must(pty.Setsize(r.terminal, &pty.Winsize{Rows: 30, Cols: 100}))
		r.await("30 100")
		r.send("\x03")
		if output, status := r.finish(); status != 7 {
			t.Errorf("exit %d:\n%s", status, output)
		}
	})
}

func TestExitStatus(t *testing.T) { everywhere(t, exitStatus) }

func exitStatus(t *testing.T, f *fixture) {
	for script, want := range map[string]int{"": 0, "exit 3": 3, "false; true": 1, "false | cat": 1, "kill -KILL $$": 137, "no-such-program": 127} {
		if output, status := f.run(Spec{Script: script}); status != want {
			t.Errorf("%q: exit %d, want %d: %s", script, status, want, output)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	f := best(t)
	if _, _, err := f.Command(Spec{Script: strings.Repeat("#", maxScript+1)}); err == nil || !strings.Contains(err.Error(), "128 KB") {
		t.Errorf("long script: %v", err)
	}
	f.must(os.RemoveAll(f.workspace))
	if _, _, err := f.Command(Spec{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing workspace: %v", err)
	}
}

func TestUnconfined(t *testing.T) {
	f := newFixture(t, machine{})
	t.Setenv("OPENAI_API_KEY", secret)
	f.write(".venv/bin/python", "#!/bin/sh\necho project")
	output, _ := f.attach(f.Unconfined(daemon + "mkdir .git; echo $OPENAI_API_KEY >../out; echo $PATH | grep -c /.venv/bin:")).finish()
	if output != "ready\n0" || !exists(f.path(".git")) {
		t.Errorf("got %q", output)
	}
	f.wantFile(f.home+"/out", secret+"\n")
	f.wantNoDaemon()
}

// withoutNamespaces forbids new user namespaces within its own, and prints the level.
func withoutNamespaces([]string) error {
	if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
		return err
	}
	fmt.Print(New(Config{}).Level())
	return nil
}

func TestProbe(t *testing.T) {
	if !canUnshare() || landlockABI() == 0 {
		t.Skip("this machine does not offer both levels")
	}
	if level := New(Config{}).Level(); level != levelNamespaces {
		t.Errorf("level %q, want namespaces", level)
	}
	self, _ := os.Executable()
	output, err := osexec.Command("unshare", "-Ur", "env", roleVariable+"=no-namespaces", self).CombinedOutput()
	if string(output) != levelLandlock {
		t.Errorf("without namespaces: %q, %v", output, err)
	}
}

// BenchmarkCommand runs from preparing a command to tidying up. Its start ends at the first output.
func BenchmarkCommand(b *testing.B) {
	for _, level := range []string{levelNamespaces, levelLandlock} {
		b.Run(level, func(b *testing.B) {
			f := working(b, machine{level, landlockABI()})
			f.succeeds("")
			var starts []time.Duration
			for b.Loop() {
				b.StopTimer()
				time.Sleep(100 * time.Millisecond) // A model takes longer than this between commands, and the spare less.
				b.StartTimer()
				began := time.Now()
				r := f.attach(f.Command(Spec{Script: "echo up"}))
				r.await("up")
				starts = append(starts, time.Since(began))
				r.finish()
			}
			slices.Sort(starts)
			b.ReportMetric(starts[len(starts)/2].Seconds()*1000, "median-start-ms")
		})
	}
}
