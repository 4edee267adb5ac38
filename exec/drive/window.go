package drive

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/steps"
)

// Why there is no virtual display.
var (
	ErrNoDisplay = errors.New("there is no virtual display, since Xvfb or xdotool is not installed")
	ErrNotApart  = errors.New("there is no virtual display, since that needs Linux with user namespaces, or a container")
)

const (
	windowPatience = 10 * time.Second
	orderPatience  = 30 * time.Second
	windowPause    = 50 * time.Millisecond // between looks, each of which starts a process
	maxAnswer      = 16 << 20
)

// displayScript comes before the command. The display's socket is in the sandbox's own /tmp and network, so its number is never the user's.
// It answers on descriptor 4 with a line for the start, and one for each order that it reads from 3.
// The first key that xdotool presses resets the keyboard's map, so that one is spent before the program starts.
const displayScript = `set +e; export DISPLAY=:77 SDL_VIDEODRIVER=x11 GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb
command -v Xvfb >/dev/null && command -v xdotool >/dev/null || { echo missing >&4; exit; }
mkdir -p /tmp/.X11-unix /tmp/.display
[ -n "$(Xvfb $DISPLAY -displayfd 5 -screen 0 1280x1024x24 -fbdir /tmp/.display -nolisten tcp -noreset 5>&1 >/tmp/.display/log 2>&1 </dev/null 3<&- 4>&- &)" ] ||
  { tail -n 3 /tmp/.display/log | tr '\n' ' ' >&4; echo failed >&4; exit; }
( export LC_ALL=C.UTF-8; xdotool key shift; echo ready; while read -r order; do eval "$order" </dev/null | tr '\n' '\t'; echo; done ) <&3 >&4 2>/dev/null &
exec 3<&- 4>&-
`

// window is the face of a program on a virtual display. There is no window manager, so it does that work itself.
type window struct {
	*program
	orders, answers *os.File
	theirs          []*os.File
	lines           *bufio.Scanner
}

// Confinement is the spec under which a checked list runs. A window has no network and no socket, by which the user's own display could be reached.
func Confinement(list steps.List, spec sandbox.Spec) sandbox.Spec {
	if list[0].Do == steps.Window {
		spec.Network, spec.Display = false, false
		spec.Grants = slices.DeleteFunc(slices.Clone(spec.Grants), func(g grant.Grant) bool { return g.Kind == grant.Network || g.Kind == grant.Socket })
	}
	return spec
}

func newWindow(p *program, box *sandbox.Sandbox, spec *sandbox.Spec) (*window, error) {
	if level := box.Level(); level != "namespaces" && level != "container" {
		return nil, ErrNotApart
	}
	w := &window{program: p, theirs: make([]*os.File, 2)}
	var errOrders, errAnswers error
	w.theirs[0], w.orders, errOrders = os.Pipe()
	w.answers, w.theirs[1], errAnswers = os.Pipe()
	if err := errors.Join(errOrders, errAnswers); err != nil {
		w.close()
		return nil, err
	}
	context.AfterFunc(p.ctx, w.close)
	w.lines = bufio.NewScanner(w.answers)
	w.lines.Buffer(nil, maxAnswer)
	spec.Script, spec.Files = displayScript+spec.Script, w.theirs
	return w, nil
}

func (w *window) close() {
	for _, file := range append([]*os.File{w.orders, w.answers}, w.theirs...) {
		file.Close()
	}
}

// hear gives "" once the program, and so its display, has ended.
func (w *window) hear() string {
	_ = w.answers.SetReadDeadline(time.Now().Add(orderPatience)) // a closed pipe fails the read too
	if !w.lines.Scan() {
		return ""
	}
	return strings.TrimSpace(w.lines.Text())
}

// ask runs a line of shell beside the program, and gives its output with tabs for line ends.
func (w *window) ask(format string, args ...any) string {
	if _, err := fmt.Fprintf(w.orders, format+"\n", args...); err != nil {
		return ""
	}
	return w.hear()
}

func (w *window) open() error {
	for _, file := range w.theirs {
		file.Close()
	}
	switch said := w.hear(); said {
	case "ready":
	case "missing":
		return ErrNoDisplay
	default:
		return fmt.Errorf("the virtual display did not start: %s", strings.TrimSpace(strings.TrimSuffix(said, "failed")+w.screen()))
	}
	if !w.patiently(windowPatience, func() bool { return w.pause(windowPause) && len(w.frames()) > 0 }) && !w.hasEnded() {
		return cannot("no window opened")
	}
	w.arrange()
	w.rest()
	return nil
}

// frame is a window at the top level.
type frame struct {
	id    int
	place image.Rectangle
	title string
}

// frames lists those that are visible, from the back. A search by name alone misses a title that SDL gave in Chinese.
func (w *window) frames() (all []frame) {
	const list = `root=$(xdotool search --maxdepth 0 --name ''); for id in $(xdotool search --onlyvisible --maxdepth 1 --any --name --class ''); do ` +
		`[ $id = "$root" ] || echo $(xdotool getwindowgeometry --shell $id) "$(xdotool getwindowname $id)"; done`
	for line := range strings.SplitSeq(w.ask(list), "\t") {
		var f frame
		var at, size image.Point
		if _, err := fmt.Sscanf(line, "WINDOW=%d X=%d Y=%d WIDTH=%d HEIGHT=%d", &f.id, &at.X, &at.Y, &size.X, &size.Y); err == nil && size.X > 1 {
			_, title, _ := strings.Cut(line, "SCREEN=0")
			f.place, f.title = image.Rectangle{at, at.Add(size)}, strings.TrimSpace(title)
			all = append(all, f)
		}
	}
	return all
}

func largest(frames []frame) frame {
	return slices.MaxFunc(frames, func(a, b frame) int { return a.place.Dx()*a.place.Dy() - b.place.Dx()*b.place.Dy() })
}

// arrange keeps the main window in the corner, so that positions in it are the display's, and gives the keys to the one in front.
func (w *window) arrange() []frame {
	frames := w.frames()
	if len(frames) == 0 {
		return nil
	}
	front := largest(frames)
	if front.place.Min != (image.Point{}) {
		w.ask("xdotool windowmove %d 0 0", front.id)
		frames = w.frames()
	}
	for _, f := range frames {
		if f.title != "" { // a menu has none, and would close
			front = f
		}
	}
	w.ask(`[ "$(xdotool getwindowfocus -f)" = %[1]d ] || xdotool windowfocus %[1]d sleep 0.1`, front.id)
	return frames
}

func (w *window) act(step steps.Step) error {
	var frames []frame
	isOpen := func() bool {
		frames = w.arrange()
		return len(frames) > 0
	}
	if !w.patiently(time.Second, isOpen) { // a program may be replacing its window
		return cannot("no window is open")
	}
	w.noteInput()
	switch at := step.Point(); step.Do {
	case steps.Resize:
		w.ask("xdotool windowsize %d %d %d", largest(frames).id, at.X, at.Y)
	case steps.Click, steps.DoubleClick:
		if !slices.ContainsFunc(frames, func(f frame) bool { return at.In(f.place) }) {
			return cannot("that is outside the window")
		}
		clicks := " mousedown 1 sleep 0.05 mouseup 1"
		if step.Do == steps.DoubleClick {
			clicks += " sleep 0.05" + clicks
		}
		w.ask("xdotool mousemove %d %d sleep 0.05%s", at.X, at.Y, clicks)
	default:
		for _, key := range step.Keys() {
			if w.hasEnded() {
				return errEnded
			}
			w.press(key)
		}
	}
	return nil
}

// press holds a key for a few frames, since a game may only look at which are down.
func (w *window) press(key steps.Key) {
	if key.Letter > unicode.MaxASCII {
		// No key has this letter, so xdotool lends it one, for as long as the delay. The program must look it up meanwhile.
		w.ask("xdotool type --delay 400 %s", script.Literal(string(key.Letter)))
		return
	}
	name := key.Name
	if own, differs := map[string]string{"Enter": "Return", "Space": "space", "Backspace": "BackSpace", "PageUp": "Prior", "PageDown": "Next"}[name]; differs {
		name = own
	} else if name == "" {
		name = fmt.Sprintf("0x%x", key.Letter) // in ASCII, a letter's code is its keysym
	}
	for modifier, isHeld := range map[string]bool{"ctrl+": key.Ctrl, "alt+": key.Alt, "shift+": key.Shift} {
		if isHeld {
			name = modifier + name
		}
	}
	w.ask("xdotool keydown %[1]s sleep 0.04 keyup %[1]s", name)
}

// text is all that can be read without eyes.
func (w *window) text() string {
	w.pause(windowPause)
	return w.describe() + "\n" + w.screen()
}

func (w *window) describe() string {
	var all []string
	for _, f := range w.frames() {
		all = append(all, fmt.Sprintf("%q, %dx%d", f.title, f.place.Dx(), f.place.Dy()))
	}
	return strings.Join(all, "; ")
}

func (w *window) shoot() (Shot, error) {
	var used image.Rectangle
	frames := w.arrange()
	for _, f := range frames {
		used = used.Union(f.place)
	}
	if len(frames) == 0 {
		return Shot{}, errEnded
	}
	dump, err := base64.StdEncoding.DecodeString(w.ask("base64 -w 0 /tmp/.display/Xvfb_screen0"))
	if err != nil {
		return Shot{}, err
	}
	pixels, err := readDump(dump, used.Max)
	if err != nil {
		return Shot{}, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, pixels)
	return Shot{Text: largest(frames).title, PNG: file.Bytes()}, err
}
