package sandbox

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// waitingSpare runs a command, and returns the spare that was started for the next.
func (f *fixture) waitingSpare() *spare {
	f.t.Helper()
	r := f.attach(f.Command(Spec{}))
	r.finish()
	waiting, _ := spares.Load(r.cmd.SysProcAttr.Cloneflags)
	return waiting.(func() *spare)()
}

func TestASpareRunsTheNextCommandWithItsOwnFilesAndNoOthers(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		waiting := f.waitingSpare()
		given, err := os.Open(f.path("main.txt"))
		f.must(err)
		defer given.Close()
		odd := "\xff"
		if f.Engine() != "" { // which carries a command as JSON, and so only as UTF-8
			odd = "é"
		}
		script := "cat <&3; printf ' " + odd + "'; for n in 4 5 6 7 8 9; do if (: <&$n) 2>/dev/null; then echo open $n; fi; done; : </dev/tty"
		r := f.attach(f.Command(Spec{Script: script, Files: []*os.File{given}}))
		if output, status := r.finish(); output != "code "+odd || status != 0 {
			t.Errorf("exited %d: %q", status, output)
		}
		if r.cmd.Process != waiting.process {
			t.Error("the spare was not used")
		}
	})
}

func TestACommandRunsThoughItsSpareWasKilled(t *testing.T) {
	f := best(t)
	f.must(f.waitingSpare().process.Kill())
	f.prints("echo once >>log; cat log", "once")
}

func TestASpareEndsWithTeamtui(t *testing.T) {
	f := best(t)
	waiting := f.waitingSpare()
	f.must(unix.Shutdown(int(waiting.socket.Fd()), unix.SHUT_RDWR)) // as the kernel does when teamtui ends
	state, err := waiting.process.Wait()
	f.must(err)
	if !state.Exited() {
		t.Errorf("it ended with %v", state)
	}
}
