package drive

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

// use carries out steps beside a file main.py.
func use(t *testing.T, python, text string) Result {
	t.Helper()
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	list, err := steps.Parse(text)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "main.py"), []byte(python), 0o644)); err != nil {
		t.Fatal(err)
	}
	result, err := Use(t.Context(), sandbox.New(sandbox.Config{Workspace: dir, Cache: t.TempDir()}), sandbox.Spec{}, list, Options{Lingers: 200 * time.Millisecond})
	if errors.Is(err, ErrNoDisplay) || errors.Is(err, ErrNotApart) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return result
}

const start = "start \"python3 main.py\"\n"

func TestWhatCountsAsACrash(t *testing.T) {
	for name, c := range map[string]struct{ python, steps, crash, unfinished string }{
		"an uncaught error":      {"int(input('n? '))", start + `type "十二\n"`, "ValueError: invalid literal for int() with base 10: '十二'", ""},
		"a signal":               {"import ctypes\ninput('? ')\nctypes.string_at(0)", start + "press Enter\npress q", "killed by SIGSEGV", "had ended"},
		"a long message":         {"input('? ')\nraise OSError('a\\nb\\nc\\nd')", start + "press Enter", "OSError: a", ""},
		"an error after work":    {"import time\ninput('? ')\nend = time.time() + 1\nwhile time.time() < end: pass\n1/0", start + "press Enter", "ZeroDivisionError: division by zero", ""},
		"an error in a thread":   {"import threading\ninput('? ')\nthreading.Thread(target=lambda: [][0]).start()\ninput()", start + "press Enter", "IndexError: list index out of range", ""},
		"an error on the screen": {"import curses\ns = curses.initscr()\ns.addstr('hi')\ns.getch()\n{}['k']", start + "press a", "KeyError: 'k'", ""},
		"code that is no Python": {"def", start, "SyntaxError: invalid syntax", ""},
		"a refusal":              {"import sys\ninput('n? ')\nsys.exit('Error: not a number')", start + `type "x\n"`, "", ""},
		"Ctrl-C":                 {"input('? ')", start + "press Ctrl-C", "", ""},
		"being stopped":          {"import signal\nsignal.signal(signal.SIGHUP, lambda *_: 1/0)\ninput('? ')", start, "", ""},
		"a logged error":         {"import traceback\ntry: 1/0\nexcept Exception: traceback.print_exc()\ninput('? ')\nexit('no')", start + "press Enter", "", ""},
		"the command's own":      {"", `start "python3 -c 1/0"`, "", ""},
		"a mistyped command":     {"", "start pyhton\npress q", "", "could not start"},
		"a mistyped file":        {"", `start "python3 mian.py"`, "", "could not start"},
		"a missing package":      {"import no_such_package", start, "", "could not start"},
		"an early end":           {"print('bye')", start + "press q", "", "had ended"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := use(t, c.python, c.steps)
			if r.Crash != c.crash || !strings.Contains(r.Unfinished, c.unfinished) || (r.Unfinished == "") != (c.unfinished == "") {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestTheCrashesOfOtherRuntimes(t *testing.T) {
	for output, want := range map[string]string{
		"score 3panic: runtime error: index out of range [3]\n\ngoroutine 1 [running]:\nmain.main()\nexit status 2\n":      "panic: runtime error: index out of range [3]",
		"\nthread 'main' (7) panicked at src/main.rs:2:5:\nattempt to divide by zero\nnote: run with `RUST_BACKTRACE=1`\n": "thread 'main' (7) panicked at src/main.rs:2:5: attempt to divide by zero",
		"/a.js:1\nnull.x\n     ^\n\nTypeError: Cannot read x\n    at Object.<anonymous> (/a.js:1:6)\n\nNode.js v22.1.0\n":  "TypeError: Cannot read x",
		"a.rb:1:in 'Integer#/': divided by 0 (ZeroDivisionError)\n\tfrom a.rb:1:in '<main>'\n":                             "divided by 0 (ZeroDivisionError)",
		"Error: no such account\n    at load (/a.js:1:6)\n":                                                                "",
		"SIGQUIT: quit\nPC=0x47 m=0\n\ngoroutine 1 [running]:\n":                                                           "",
		"Don't panic: that file is missing\n":                                                                              "",
	} {
		if got := fatalIn(2, output, output).what; got != want {
			t.Errorf("%q gives %q", output, got)
		}
	}
}

func TestKeysWaitForASlowProgramAndComeInItsMode(t *testing.T) {
	t.Parallel()
	r := use(t, `import curses, time
print("loading")
end = time.time() + 1
while time.time() < end: pass
def main(s):
    while True:
        key = s.get_wch()
        s.addstr((curses.keyname(key).decode() if isinstance(key, int) else repr(key)) + " ")
        time.sleep(0.1)
        s.refresh()
curses.wrapper(main)`, start+"press Up\npress Esc\npress Ctrl-X\nscreenshot\ntype 好a\npress Enter\nresize 70x10\nawait KEY_RESIZE")
	if want := `KEY_UP '\x1b' '\x18' '好' 'a' '\n' KEY_RESIZE`; r.Screen != want || r.HasEnded || r.Done != 9 || len(r.Shots) != 1 {
		t.Errorf("got %+v", r)
	}
}

// xProgram needs only the library that xdotool brings. Its window is red, and it prints the keys and clicks that it gets.
const xProgram = `from ctypes import *
x = CDLL("libX11.so.6")
x.XOpenDisplay.restype, x.XKeysymToString.restype = c_void_p, c_char_p
d = c_void_p(x.XOpenDisplay(None))
w = x.XCreateSimpleWindow(d, x.XDefaultRootWindow(d), 300, 200, 120, 80, 0, 0, 0xff0000)
for name, kind in (b"WM_NAME", b"UTF-8"), (b"_NET_WM_NAME", b"UTF8_STRING"):  # as SDL does
    x.XChangeProperty(d, w, x.XInternAtom(d, name, 0), x.XInternAtom(d, kind, 0), 8, 0, "红".encode(), 3)
x.XSelectInput(d, w, 5)
x.XMapWindow(d, w)
e, key = (c_int * 48)(), c_ulong()
while True:
    x.XNextEvent(d, e)
    if e[0] == 4: print("click", e[16], e[17])
    if e[0] == 2:
        x.XLookupString(e, None, 0, byref(key), None)
        print(x.XKeysymToString(key).decode(), 1 // (key.value != ord("z")))
`

func TestAWindowGetsKeysAndClicksAndIsSeen(t *testing.T) {
	t.Parallel()
	r := use(t, xProgram, "window \"echo $DISPLAY; python3 main.py\"\npress Left\ntype 1\nclick 30,20\nawait 红\nscreenshot\npress z\npress q")
	if !strings.HasPrefix(r.Screen, ":77\nLeft 1\n1 1\nclick 30 20\n") || !strings.HasPrefix(r.Crash, "ZeroDivisionError") || r.Begun != 7 || len(r.Shots) != 1 {
		t.Fatalf("got %+v", r)
	}
	shot, err := png.Decode(bytes.NewReader(r.Shots[0].PNG))
	if err != nil || shot.Bounds().Max != image.Pt(120, 80) || color.RGBAModel.Convert(shot.At(5, 5)) != (color.RGBA{R: 255, A: 255}) {
		t.Errorf("the screenshot is %v, %v", shot.Bounds(), err)
	}
}

func FuzzReadDump(f *testing.F) {
	dump := make([]byte, 108)
	dump[3], dump[19], dump[23], dump[47], dump[51] = 100, 2, 1, 32, 8
	f.Add(dump)
	f.Fuzz(func(t *testing.T, file []byte) {
		if pixels, err := readDump(file, image.Pt(50, 50)); err == nil && len(pixels.Pix) > len(file) {
			t.Errorf("%d bytes give %v", len(file), pixels.Bounds())
		}
	})
}
