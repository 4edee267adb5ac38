package drive

import (
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/exec/steps"
)

const (
	// A program that prints nothing for so long is taken to wait for input.
	silentStart  = 3 * time.Second
	readPatience = 5 * time.Second
	keyPause     = 3 * time.Millisecond
	// Node takes what follows Escape within half a second for a key with Alt.
	escapePause = 600 * time.Millisecond
)

// keyboard is the face of a terminal program.
type keyboard struct{ *program }

// open must not be early, since the program has yet to say how it wants its arrows.
func (k keyboard) open() error {
	k.patiently(silentStart, func() bool { return k.output.size() > 0 })
	// What has been printed may be a compiler's.
	k.patiently(calmLooks*pollPause, k.TakesKeys)
	k.rest()
	return nil
}

func (k keyboard) act(step steps.Step) error {
	if step.Do == steps.Resize {
		k.noteInput()
		k.Resize(step.Point().X, step.Point().Y)
		return nil
	}
	keys := step.Keys()
	for i, key := range keys {
		if k.hasEnded() {
			return errEnded
		}
		k.noteInput()
		k.Key(terminalKey(key))
		k.pause(keyPause)
		if !k.patiently(readPatience, func() bool { return !k.HasUnread() }) && !k.hasEnded() {
			return cannot("the program reads no keys")
		}
		if key.Name == "Escape" {
			k.pause(escapePause)
		} else if key.Name == "Enter" && i < len(keys)-1 {
			k.rest()
		}
	}
	return nil
}

func (k keyboard) text() string { return k.screen() }

func (k keyboard) shoot() (Shot, error) { return Shot{Text: k.screen()}, nil }

func terminalKey(key steps.Key) uv.Key {
	codes := map[string]rune{
		"": key.Letter, "Enter": uv.KeyEnter, "Escape": uv.KeyEscape, "Tab": uv.KeyTab, "Space": uv.KeySpace, "Backspace": uv.KeyBackspace,
		"Delete": uv.KeyDelete, "Insert": uv.KeyInsert, "Up": uv.KeyUp, "Down": uv.KeyDown, "Left": uv.KeyLeft, "Right": uv.KeyRight,
		"Home": uv.KeyHome, "End": uv.KeyEnd, "PageUp": uv.KeyPgUp, "PageDown": uv.KeyPgDown,
		"F1": uv.KeyF1, "F2": uv.KeyF2, "F3": uv.KeyF3, "F4": uv.KeyF4, "F5": uv.KeyF5, "F6": uv.KeyF6,
		"F7": uv.KeyF7, "F8": uv.KeyF8, "F9": uv.KeyF9, "F10": uv.KeyF10, "F11": uv.KeyF11, "F12": uv.KeyF12,
	}
	pressed := uv.Key{Code: codes[key.Name]}
	for modifier, isHeld := range map[uv.KeyMod]bool{uv.ModCtrl: key.Ctrl, uv.ModAlt: key.Alt, uv.ModShift: key.Shift} {
		if isHeld {
			pressed.Mod |= modifier
		}
	}
	return pressed
}
