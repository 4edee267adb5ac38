package terminal

import (
	"fmt"
	"slices"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// modes are the switches that a reset clears. They live here so that they outlast a skip.
type modes struct {
	cursorKeys, bracketedPaste, cursorHidden, noWrap, insert, lineDrawing, margins bool
}

// program is the state that a program's sequences set.
type program struct {
	modes
	fullScreen bool
	lastScreen []uv.Line
	lastLetter rune
	savedPen   *uv.Style
	// emulatorSaved says that the emulator has the saved cursor, which a repaint makes it forget.
	emulatorSaved bool
}

func (d *display) text(text []rune) {
	if d.lineDrawing {
		for i, r := range text {
			if drawn, ok := vt.SpecialDrawing[byte(r)]; ok && r < utf8.RuneSelf {
				text[i], _ = utf8.DecodeRuneInString(drawn)
			}
		}
	}
	d.lastLetter = text[len(text)-1]
	if d.insert {
		d.draw(&sequence{final: '@', params: ansi.Params{ansi.Param(ansi.StringWidth(string(text)))}})
	}
	if !d.fullScreen {
		d.transcript.write(text)
	}
	if !d.skipping() {
		d.emulator.print(string(text))
		d.spend(2 * len(text))
	}
}

func (d *display) control(b byte) {
	if !d.fullScreen {
		d.transcript.control(b)
	}
	if b >= '\n' && b < '\r' {
		d.emulate("\n", d.scrollCost())
	} else if !d.skipping() {
		d.emulate(string(rune(b)), 1)
	}
}

func (d *display) emulate(s string, cost int) {
	if !d.skipping() {
		d.emulator.write(s)
		d.spend(cost)
	}
}

func (d *display) sequence(s *sequence) {
	switch {
	case !s.csi && s.intermediate == '(':
		d.lineDrawing = s.final == '0'
	case s.intermediate != 0:
	case !s.csi:
		d.escape(s.final)
	case s.final == 'h' || s.final == 'l':
		for i := range s.params {
			d.setMode(s.prefix, s.arg(i, 0), s.final == 'h')
		}
	case s.final == 'c' || s.final == 'n' || s.final == 't':
		d.answer(s)
	case s.prefix == 0:
		d.csi(s)
	}
}

func (d *display) escape(final byte) {
	t := &d.transcript
	switch final {
	case '7':
		t.saved, d.savedPen, d.emulatorSaved = uv.Pos(t.x, t.y), t.pen, true
		d.emulate(ansi.SaveCursor, 1)
	case '8':
		if t.pen = d.savedPen; !d.fullScreen {
			t.restoreCursor()
		}
		if d.emulatorSaved || d.fullScreen || d.margins {
			d.emulate(ansi.RestoreCursor, 1)
		} else {
			d.skip()
		}
	case 'E':
		d.control('\r')
		fallthrough
	case 'D':
		d.control('\n')
	case 'M':
		if !d.fullScreen {
			t.up(1)
		}
		d.emulate(ansi.ReverseIndex, d.scrollCost())
	case 'H':
		d.emulate(ansi.HorizontalTabSet, 1)
	case 'c':
		d.setFullScreen(false)
		d.modes, t.pen = modes{}, nil
		t.newPage()
		d.emulate(ansi.EraseEntireScreen+ansi.ResetInitialState, 4*d.scrollCost())
	}
}

func (d *display) csi(s *sequence) {
	switch s.final {
	case 'm':
		d.setPen(s.params)
	case 's':
		d.escape('7')
	case 'u':
		d.escape('8')
	case 'b':
		// vt repeats only ASCII.
		if d.lastLetter != 0 {
			d.text(slices.Repeat([]rune{d.lastLetter}, s.arg(0, 1)))
		}
	case 'r':
		d.setMargins(s)
	default:
		d.draw(s)
	}
}

func (d *display) draw(s *sequence) {
	if !d.fullScreen {
		d.transcript.csi(s)
	} else if s.final == 'J' {
		d.keepScreen()
	}
	if d.skipping() {
		return
	}
	d.emulator.csi(s)
	switch s.final {
	case 'J', 'L', 'M', 'S', 'T':
		d.spend(4 * d.scrollCost())
	default:
		d.spend(8)
	}
}

func (d *display) setPen(params ansi.Params) {
	var style uv.Style
	t := &d.transcript
	if t.pen != nil {
		style = *t.pen
	}
	uv.ReadStyle(params, &style)
	if t.pen = nil; !style.IsZero() {
		t.pen = new(style)
	}
	if !d.skipping() {
		d.emulator.setPen(t.pen)
		d.spend(8)
	}
}

// setMargins clamps the scroll region, since vt panics on one that ends below the screen.
func (d *display) setMargins(s *sequence) {
	rows := d.transcript.rows
	top, bottom := s.arg(0, 1), min(s.arg(1, rows), rows)
	if top >= bottom {
		return
	}
	partial := top > 1 || bottom < rows
	if partial {
		d.catchUp()
	}
	d.margins = partial
	d.emulate(ansi.SetTopBottomMargins(top, bottom), 8)
}

func (d *display) setMode(prefix byte, mode int, on bool) {
	if prefix != '?' {
		if prefix == 0 && mode == int(ansi.ModeInsertReplace) {
			d.insert = on
		}
		return
	}
	switch ansi.DECMode(mode) {
	case ansi.ModeCursorKeys:
		d.cursorKeys = on
	case ansi.ModeBracketedPaste:
		d.bracketedPaste = on
	case ansi.ModeTextCursorEnable:
		d.cursorHidden = !on
	case ansi.ModeAutoWrap:
		d.noWrap = !on
		d.applyAutoWrap()
	case 47, ansi.ModeAltScreen, ansi.ModeAltScreenSaveCursor:
		d.setFullScreen(on)
	}
}

func (d *display) applyAutoWrap() {
	if d.noWrap {
		d.emulator.write(ansi.ResetModeAutoWrap)
	} else {
		d.emulator.write(ansi.SetModeAutoWrap)
	}
}

// setFullScreen enters or leaves the alternate screen. Its last picture stays in the transcript.
func (d *display) setFullScreen(on bool) {
	if on == d.fullScreen {
		return
	}
	if on {
		d.catchUp()
		d.emulator.write(ansi.CursorHomePosition + ansi.EraseScreenBelow)
	} else {
		d.keepScreen()
		d.transcript.addScreen(d.lastScreen)
		d.repaint()
	}
	d.fullScreen, d.lastScreen = on, nil
	d.spend(4 * d.scrollCost())
}

// keepScreen also runs before each erase, because many programs clear the screen as they leave.
func (d *display) keepScreen() {
	if rows := d.emulator.snapshot(); len(rows) > 0 {
		d.lastScreen = rows
	}
}

func (d *display) answer(s *sequence) {
	type query struct {
		prefix, final byte
		arg           int
	}
	switch (query{s.prefix, s.final, s.arg(0, 0)}) {
	case query{0, 'c', 0}:
		d.reply(ansi.PrimaryDeviceAttributes(62, 22)) // a VT220 with colour
	case query{'>', 'c', 0}:
		d.reply(ansi.SecondaryDeviceAttributes(1, 10, 0))
	case query{0, 'n', 5}:
		d.reply(ansi.DeviceStatusReport(ansi.ANSIStatusReport(0)))
	case query{0, 'n', 6}:
		d.catchUp()
		at := d.emulator.vt.CursorPosition()
		d.reply(ansi.CursorPositionReport(at.Y+1, at.X+1))
		d.spend(8)
	case query{0, 't', 18}:
		d.reply(fmt.Sprintf("\x1b[8;%d;%dt", d.transcript.rows, d.transcript.cols))
	}
}
