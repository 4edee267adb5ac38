package terminal

import (
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	defaultCols, defaultRows = 80, 24
	maxCols, maxRows         = 1000, 300

	// The emulator's allowance, counted in letters drawn. It is about a tenth of a core.
	burstCredit     = 128 << 10
	creditPerSecond = 128 << 10
	// floodFrame is how often the screen is repainted once the allowance is spent.
	floodFrame = 50 * time.Millisecond
)

// display owns all that a command's output changes.
type display struct {
	mu         sync.Mutex
	scanner    scanner
	masker     masker
	transcript transcript
	emulator   emulator
	reply      func(string)
	program

	paneCols, paneRows int

	credit     float64
	creditedAt time.Time
	repaintAt  time.Time // not zero while the emulator is being skipped

	final []string // the screen once the emulator is released
}

func newDisplay(reply func(string)) *display {
	d := &display{
		transcript: transcript{cols: defaultCols, rows: defaultRows, lines: make([]line, 1)},
		emulator:   emulator{vt: vt.NewEmulator(defaultCols, defaultRows)},
		reply:      reply,
	}
	d.scanner.to, d.masker.to = &d.masker, d
	return d
}

// feed takes output. If the screen is left stale, it returns when to call again, even with none.
func (d *display) feed(p []byte) time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	d.credit = min(max(d.credit, 0)+now.Sub(d.creditedAt).Seconds()*creditPerSecond, burstCredit)
	d.creditedAt = now
	d.scanner.scan(p)
	if !now.Before(d.repaintAt) {
		d.catchUp()
	}
	return d.repaintAt
}

func (d *display) skipping() bool { return !d.repaintAt.IsZero() }

func (d *display) skip() {
	if !d.skipping() {
		d.repaintAt = time.Now().Add(floodFrame)
	}
}

// spend follows each piece of work by the emulator.
func (d *display) spend(letters int) {
	d.credit -= float64(letters)
	if d.credit < 0 && !d.fullScreen && !d.margins {
		d.skip()
	}
	// One read can be a lot of work, and the pane must not wait for all of it.
	d.mu.Unlock()
	d.mu.Lock()
}

// scrollCost is the worth in letters of work that touches every cell.
func (d *display) scrollCost() int { return 1 + d.transcript.cols*d.transcript.rows/32 }

func (d *display) catchUp() {
	if d.skipping() {
		d.repaint()
	}
}

func (d *display) repaint() {
	d.repaintAt, d.margins, d.emulatorSaved = time.Time{}, false, false
	d.emulator.paint(d.transcript.picture(), d.transcript.pen)
	d.applyAutoWrap()
}

func (d *display) inputModes() modes {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.modes
}

// resize calls announce with the size that the command is to see.
func (d *display) resize(cols, rows int, announce func(cols, rows int)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.paneCols, d.paneRows = min(max(cols, 0), maxCols), min(max(rows, 0), maxRows)
	if d.final != nil {
		return
	}
	t := &d.transcript
	cols = max(d.paneCols, 2) // room for a wide letter
	if d.paneCols > 0 && d.paneRows > 0 && (cols != t.cols || d.paneRows != t.rows) {
		t.cols, t.rows = cols, d.paneRows
		d.emulator.vt.Resize(t.cols, t.rows)
		if !d.fullScreen {
			d.repaint() // vt alone would cut the lines, not wrap them anew
		}
	}
	announce(t.cols, t.rows)
}

func (d *display) screen(scrolledUp int) Screen {
	d.mu.Lock()
	defer d.mu.Unlock()
	history, live := d.emulator.history, d.final
	s := Screen{Lines: make([]string, d.paneRows)}
	if live == nil {
		live = d.liveRows()
		at := d.emulator.vt.CursorPosition()
		s.CursorX, s.CursorY, s.CursorVisible = at.X, at.Y, !d.cursorHidden
	}
	if d.fullScreen {
		history = nil
	}
	// A finished screen may be taller than the pane has since become.
	s.History = len(history) + max(len(live)-d.paneRows, 0)
	scrolledUp = min(max(scrolledUp, 0), s.History)
	s.CursorY += scrolledUp
	s.CursorVisible = s.CursorVisible && s.CursorX < d.paneCols && s.CursorY < d.paneRows
	for y := range s.Lines {
		if i := s.History - scrolledUp + y; i < len(history) {
			s.Lines[y] = history[i]
		} else if i -= len(history); i < len(live) {
			s.Lines[y] = live[i]
		}
		s.Lines[y] = ansi.Truncate(s.Lines[y], d.paneCols, "")
	}
	return s
}

func (d *display) liveRows() []string {
	rows := make([]string, d.transcript.rows)
	for y := range rows {
		rows[y] = renderRow(d.emulator.row(y))
	}
	return rows
}

// finish returns the transcript, and releases all but the strings that screen needs.
func (d *display) finish() (text string, lines []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.masker.flush()
	d.masker = masker{}
	d.catchUp()
	if d.fullScreen {
		d.keepScreen()
		d.transcript.addScreen(d.lastScreen)
	}
	d.final = d.liveRows()
	for len(d.final) > 0 && d.final[len(d.final)-1] == "" && len(d.emulator.history) == 0 {
		d.final = d.final[:len(d.final)-1]
	}
	text, lines = d.transcript.finish()
	d.transcript, d.scanner, d.emulator.vt, d.lastScreen = transcript{}, scanner{}, nil, nil
	return text, lines
}
