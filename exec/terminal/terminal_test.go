package terminal

import (
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type run struct {
	*Terminal
	t       testing.TB
	changes chan struct{}
}

func start(t testing.TB, script string, o Options, files ...*os.File) run {
	t.Helper()
	r := run{t: t, changes: make(chan struct{}, 1)}
	if o.Cols == 0 {
		o.Cols, o.Rows = 24, 9
	}
	o.Changed = func() {
		select {
		case r.changes <- struct{}{}:
		default:
		}
	}
	cmd := osexec.Command("sh", "-c", script)
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), "LC_ALL=C.UTF-8"), files
	var err error
	if r.Terminal, err = Start(cmd, o); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Stop()
		r.Wait()
	})
	return r
}

func plain(s Screen) string { return strings.TrimRight(ansi.Strip(strings.Join(s.Lines, "\n")), "\n") }

// shows looks again only after a change is announced, so it tests the announcements too.
func (r run) shows(want string) {
	r.t.Helper()
	for giveUp := time.After(time.Minute); !strings.Contains(plain(r.Screen(0)), want); {
		select {
		case <-r.changes:
		case <-giveUp:
			r.t.Fatalf("the screen never showed\n%s\nIt shows\n%s", want, plain(r.Screen(0)))
		}
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestExitCodeAndLastOutput(t *testing.T) {
	for script, code := range map[string]int{"printf last": 0, "printf last; exit 3": 3, "printf last; kill -9 $$": 137} {
		for range 20 {
			result := start(t, script, Options{}).Wait()
			equal(t, result.ExitCode, code)
			equal(t, result.Text, "last")
		}
	}
}

func TestMissingProgram(t *testing.T) {
	if _, err := Start(osexec.Command("/no/such"), Options{}); err == nil || !strings.Contains(err.Error(), "/no/such") {
		t.Fatalf("error: %v", err)
	}
}

func TestTypingAtAPrompt(t *testing.T) {
	r := start(t, `printf 'name? '; read -r name; echo "<$name>"`, Options{})
	r.shows("name?")
	r.Key(uv.Key{Code: 'a', Mod: uv.ModShift, Text: "A"})
	r.Paste("你好")
	r.Key(uv.Key{Code: uv.KeyBackspace})
	r.Key(uv.Key{Code: uv.KeyEnter})
	r.shows("<A你>")
}

func TestCtrlCInterrupts(t *testing.T) {
	r := start(t, "echo ready; exec sleep 600", Options{})
	r.shows("ready")
	r.Key(uv.Key{Code: 'c', Mod: uv.ModCtrl})
	equal(t, r.Wait().ExitCode, 130)
}

func TestTimeoutKeepsThePrompt(t *testing.T) {
	r := start(t, `printf 'name? '; read name`, Options{Timeout: time.Hour})
	r.shows("name?")
	r.options.Timeout = time.Millisecond
	r.Paste("") // input starts the timeout afresh
	result := r.Wait()
	equal(t, result.Text, "name? ")
	equal(t, result.TimedOut && !result.Stopped, true)
}

func TestStopKillsWhatIgnoresSignalsAndInput(t *testing.T) {
	t.Parallel()
	r := start(t, `trap '' TERM HUP; stty raw -echo; echo ready; while :; do printf '\033[6n\033[c'; done`, Options{})
	r.shows("ready")
	for range 2 * maxQueued {
		r.Paste("never read")
	}
	r.Stop()
	result := r.Wait()
	equal(t, result.ExitCode, 137)
	equal(t, result.Stopped && !result.TimedOut, true)
}

func TestGrandchildDiesWithTheCommand(t *testing.T) {
	alive, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	r := start(t, "trap '' HUP; echo kept >&3; sleep 6000 & echo done", Options{}, held)
	held.Close()
	equal(t, r.Wait().Text, "done\n")
	written, _ := io.ReadAll(alive) // ends when the last holder is dead
	equal(t, string(written), "kept\n")
}

func TestQueryIsAnsweredAfterAFlood(t *testing.T) {
	r := start(t, `seq 20000; stty raw -echo; printf 'abc\033[6n'; head -c 6 | tr '\033' E`, Options{})
	r.shows("abcE[9;4R")
}

func TestFloodKeepsHeadTailAndScreen(t *testing.T) {
	r := start(t, `seq 200000; printf '\033[31mend'; read x`, Options{})
	r.shows("199999\n200000\nend")
	s := r.Screen(0)
	equal(t, s.Lines[8], "\x1b[31mend\x1b[m")
	equal(t, uv.Pos(s.CursorX, s.CursorY), uv.Pos(3, 8))
	equal(t, r.Screen(100).Lines[0], "199893")
	r.Stop()
	result := r.Wait()
	equal(t, result.Lines[len(result.Lines)-1], s.Lines[8])

	var whole strings.Builder
	for i := range 200000 {
		fmt.Fprintln(&whole, i+1)
	}
	whole.WriteString("end")
	head, rest, _ := strings.Cut(result.Text, "[… ")
	count, tail, _ := strings.Cut(rest, " bytes left out …]\n")
	equal(t, strings.HasPrefix(whole.String(), head) && len(head) > 16000, true)
	equal(t, strings.HasSuffix(whole.String(), "\n"+tail) && len(tail) > 49000, true)
	equal(t, count, fmt.Sprint(whole.Len()-len(head)-len(tail)))
}

func TestMemoryStaysFlat(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc) >> 20
	}
	before := heap()
	r := start(t, `x() { head -c 20000000 /dev/zero | tr '\0' x; }; x; printf '\033]0;'; x; printf '\007\nend'; read x`, Options{})
	r.shows("end")
	if grown := heap() - before; grown > 16 {
		t.Errorf("holds %d MB while running", grown)
	}
	r.Stop()
	r.Wait()
	if grown := heap() - before; grown > 2 {
		t.Errorf("holds %d MB after the end", grown)
	}
	r.shows("end")
}

func TestCursesGame(t *testing.T) {
	if osexec.Command("python3", "-c", "import curses").Run() != nil {
		t.Skip("needs Python with curses")
	}
	r := start(t, "exec python3 testdata/game.py", Options{})
	r.shows("┌─贪吃蛇 24x9──────────┐\n│======================│\n│ @ ")
	for _, key := range []rune{uv.KeyRight, uv.KeyDown, 'l', 'l'} {
		r.Key(uv.Key{Code: key})
	}
	r.shows(`│  @                   │
│6 ggggggggg行         │
│7 hhhhhhhhh行         │
│8 iiiiiiiii行         │
│9 jjjjjjjjj行         │
└──────────────────────┘`)
	equal(t, strings.Contains(r.Screen(0).Lines[3], "\x1b[31m@"), true)
	equal(t, r.Screen(0).CursorVisible, false)

	r.Resize(18, 6)
	small := `┌─贪吃蛇 18x6────┐
│================│
│                │
│  @             │
│6 ggggggggg行   │
└────────────────┘`
	r.shows(small)
	r.Key(uv.Key{Code: 'q', Text: "q"})
	result := r.Wait()
	equal(t, result.Text, small+"\ngame over\n")
	equal(t, slices.Index(result.Lines, "game over"), 6)
}
