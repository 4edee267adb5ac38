package terminal

import (
	"fmt"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Keys are encoded here because vt's SendKey drops modified arrows, Shift-Enter, and any special
// key pressed with Caps Lock or Num Lock on.
var (
	cursorKeys = map[rune]byte{
		uv.KeyUp: 'A', uv.KeyDown: 'B', uv.KeyRight: 'C', uv.KeyLeft: 'D', uv.KeyEnd: 'F', uv.KeyHome: 'H',
	}
	numberedKeys = map[rune]int{
		uv.KeyInsert: 2, uv.KeyDelete: 3, uv.KeyPgUp: 5, uv.KeyPgDown: 6, uv.KeyF5: 15, uv.KeyF6: 17,
		uv.KeyF7: 18, uv.KeyF8: 19, uv.KeyF9: 20, uv.KeyF10: 21, uv.KeyF11: 23, uv.KeyF12: 24,
	}
	keypadKeys = map[rune]rune{
		uv.KeyKpEnter: uv.KeyEnter, uv.KeyKpUp: uv.KeyUp, uv.KeyKpDown: uv.KeyDown, uv.KeyKpLeft: uv.KeyLeft,
		uv.KeyKpRight: uv.KeyRight, uv.KeyKpHome: uv.KeyHome, uv.KeyKpEnd: uv.KeyEnd, uv.KeyKpPgUp: uv.KeyPgUp,
		uv.KeyKpPgDown: uv.KeyPgDown, uv.KeyKpInsert: uv.KeyInsert, uv.KeyKpDelete: uv.KeyDelete,
	}
	controlKeys = map[rune]rune{' ': 0, '2': 0, '6': 0x1e, '-': 0x1f, '/': 0x1f, '?': 0x7f, uv.KeyBackspace: '\b'}
)

func encodeKey(k uv.Key, applicationCursor bool) string {
	if code, ok := keypadKeys[k.Code]; ok {
		k.Code = code
	}
	modifier := 1
	for bit, mod := range []uv.KeyMod{uv.ModShift, uv.ModAlt, uv.ModCtrl} {
		if k.Mod.Contains(mod) {
			modifier += 1 << bit
		}
	}
	final, number := cursorKeys[k.Code], numberedKeys[k.Code]
	function := k.Code >= uv.KeyF1 && k.Code <= uv.KeyF4
	if function {
		final = 'P' + byte(k.Code-uv.KeyF1)
	}
	switch {
	case final != 0 && modifier > 1:
		return fmt.Sprintf("\x1b[1;%d%c", modifier, final)
	case final != 0 && (function || applicationCursor):
		return fmt.Sprintf("\x1bO%c", final)
	case final != 0:
		return fmt.Sprintf("\x1b[%c", final)
	case number != 0 && modifier > 1:
		return fmt.Sprintf("\x1b[%d;%d~", number, modifier)
	case number != 0:
		return fmt.Sprintf("\x1b[%d~", number)
	case k.Code == uv.KeyTab && k.Mod.Contains(uv.ModShift):
		return "\x1b[Z"
	}
	text := keyText(k)
	if text != "" && k.Mod.Contains(uv.ModAlt) {
		return "\x1b" + text
	}
	return text
}

func keyText(k uv.Key) string {
	if k.Mod.Contains(uv.ModCtrl) {
		if code, ok := controlKeys[k.Code]; ok {
			return string(code)
		}
		if k.Code >= '@' && k.Code <= '~' {
			return string(k.Code & 0x1f)
		}
	}
	shifted := k.Mod.Contains(uv.ModShift)
	switch {
	case k.Text != "":
		return k.Text
	case k.Code <= 0 || k.Code > unicode.MaxRune || k.Mod.Contains(uv.ModSuper):
		return ""
	case shifted && k.ShiftedCode != 0:
		return string(k.ShiftedCode)
	case shifted:
		return string(unicode.ToUpper(k.Code))
	}
	return string(k.Code)
}

// encodePaste drops control characters, with which pasted text could end its own bracket.
func encodePaste(text string, bracketed bool) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return '\r'
		case r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	if bracketed {
		return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return text
}
