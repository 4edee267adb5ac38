package stories

import (
	"fmt"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/terminal"
)

// desk is the binary's screen in a pty.
type desk struct {
	*world
	pty *terminal.Terminal
	pid int
}

func (w *world) sitDown(args ...string) *desk {
	return w.sitAt(terminal.Options{Cols: 160, Rows: 45}, args...)
}

func (w *world) sitAt(window terminal.Options, args ...string) *desk {
	cmd := w.command(args...)
	pty, err := terminal.Start(cmd, window)
	if err != nil {
		w.t.Fatal(err)
	}
	d := &desk{w, pty, cmd.Process.Pid}
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Log(d.screen())
		}
		d.leaves()
	})
	return d
}

func (d *desk) leaves() {
	d.pty.Stop()
	d.pty.Wait()
}

func (d *desk) screen() string { return ansi.Strip(strings.Join(d.pty.Screen(0).Lines, "\n")) }

// types takes keys as the bytes that a terminal would send.
func (d *desk) types(keys string) *desk {
	for _, r := range keys {
		d.pty.Key(uv.Key{Code: r, Text: string(r)})
	}
	return d
}

func (d *desk) shows(texts ...string) *desk {
	d.t.Helper()
	d.eventually(fmt.Sprintf("the screen shows %q", texts), func() bool {
		screen := d.screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
	return d
}

func (d *desk) hides(text string) {
	d.t.Helper()
	d.eventually("the screen hides "+text, func() bool { return !strings.Contains(d.screen(), text) })
}
