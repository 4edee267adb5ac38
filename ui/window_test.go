package ui

import (
	"bytes"
	"os"
	osexec "os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"teamtui/internal/scripted"
)

// panicOnSignal stands for a fault in a goroutine that Bubble Tea does not know.
func panicOnSignal() {
	told := make(chan os.Signal, 1)
	signal.Notify(told, syscall.SIGUSR1)
	<-told
	panic("a worker's fault")
}

// wire is the screen as its terminal gets it, byte by byte. A shell says afterwards how the terminal was left.
type wire struct {
	t   *testing.T
	pty *os.File
	pid int
	got []byte
}

func (a *screen) onWire() *wire {
	a.t.Helper()
	self, err := os.Executable()
	if err != nil {
		a.t.Fatal(err)
	}
	cmd := osexec.Command("sh", "-c", `sh -c 'echo "pid $$."; exec "$0"' "$0"; stty -a; echo left; read line`, self)
	cmd.Env = a.env
	w := &wire{t: a.t}
	if w.pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 35}); err != nil {
		a.t.Fatal(err)
	}
	kill := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	hung := time.AfterFunc(patience, kill)
	a.t.Cleanup(func() { hung.Stop(); kill(); _ = cmd.Wait(); w.pty.Close() })
	w.pid, _ = strconv.Atoi(regexp.MustCompile(`pid (\d+)`).FindStringSubmatch(w.upTo("describe what"))[1])
	return w
}

// upTo returns what arrives from now until a text has.
func (w *wire) upTo(text string) string {
	w.t.Helper()
	for buffer := make([]byte, 4096); ; {
		if before, after, found := bytes.Cut(w.got, []byte(text)); found {
			w.got = after
			return string(before) + text
		}
		n, err := w.pty.Read(buffer)
		if w.got = append(w.got, buffer[:n]...); err != nil {
			w.t.Fatalf("no %q in %q", text, w.got)
		}
	}
}

func (w *wire) write(keys string) *wire {
	w.t.Helper()
	if _, err := w.pty.WriteString(keys); err != nil {
		w.t.Fatal(err)
	}
	return w
}

func TestTheTerminalIsRestoredHoweverTheProgramEnds(t *testing.T) {
	for signal, words := range map[syscall.Signal][]string{
		syscall.SIGTERM: nil, syscall.SIGUSR1: {"teamtui resume ", "panic: a worker's fault", "created by teamtui/ui.TestMain"},
	} {
		t.Run(signal.String(), func(t *testing.T) {
			w := prepare(t, nil).onWire()
			w.write("greet me\r").upTo("waits for you")
			if err := syscall.Kill(w.pid, signal); err != nil {
				t.Fatal(err)
			}
			all := w.upTo("left\r\n")
			_, shell, _ := strings.Cut(all, "\x1b[?1049l")
			for _, want := range append(words, "\x1b[23;2t", " icanon", " echo ") {
				if !strings.Contains(shell, want) || !strings.Contains(all, "\x1b[?1002l") || strings.Contains(shell, "-isig") {
					t.Errorf("no %q after the screen in %q", want, all)
				}
			}
		})
	}
}

func TestAGateCallsOnlyAHumanWhoLooksElsewhere(t *testing.T) {
	const notice = "\x1b]777;notify;teamtui;"
	w := prepare(t, scripted.Script{"tests": never}, "TERM_PROGRAM=ghostty", "TMUX=", "KITTY_WINDOW_ID=", "TERM=xterm").onWire()
	seen := w.write("\x1b[Igreet; me\r").upTo("\x1b]2;◆ Product manager waits for you · greet; me · teamtui")
	seen += w.write("\x1b[O\ta").upTo(notice)
	if got := w.upTo("\a"); got != "Engineer waits for you · greet, me\a" || strings.Count(seen, notice) != 1 {
		t.Errorf("the first notice is %q", got)
	}
}

func TestSuspendingWithNoShellToReturnToGoesOn(t *testing.T) {
	w := prepare(t, nil).onWire()
	w.write("\x1a").upTo("\x1b[23;2t")
	w.upTo("describe what")
}
