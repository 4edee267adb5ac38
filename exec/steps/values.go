package steps

import (
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	maxWaiting = time.Minute // of a whole list
	maxTyped   = 2000        // letters, each of which is a key
	maxPixels  = 4000
	maxCells   = 300
)

func (s Step) checkValue(first Verb) error {
	switch point := s.Point(); {
	case s.Do == Wait && s.Duration() <= 0:
		return fmt.Errorf("wait takes seconds, such as 0.5, and at most %.0f", maxWaiting.Seconds())
	case s.Do == Resize && first == Start && !point.In(image.Rect(2, 2, maxCells+1, maxCells+1)):
		return fmt.Errorf("resize takes a size in columns and rows, such as 40x12, each from 2 to %d", maxCells)
	case s.Do == Resize && !point.In(image.Rect(2, 2, maxPixels+1, maxPixels+1)):
		return fmt.Errorf("resize takes a size in pixels, such as 375x667, each from 2 to %d", maxPixels)
	case first == Browse:
	case (s.Do == Click || s.Do == DoubleClick) && !point.In(image.Rect(0, 0, maxPixels, maxPixels)):
		return fmt.Errorf("in a window, %s takes a position in pixels from its top left, such as 120,40", s.Do)
	case s.Do == Type && utf8.RuneCountInString(s.What) > maxTyped:
		return fmt.Errorf("type takes at most %d letters", maxTyped)
	case s.Do == Press:
		_, err := KeyOf(s.What)
		return err
	}
	return nil
}

// Point is a step's position or size. It is negative if the step has none.
func (s Step) Point() image.Point {
	words := strings.FieldsFunc(s.What, func(r rune) bool { return strings.ContainsRune(" ,，xX×*()", r) })
	if len(words) == 2 {
		x, errX := strconv.Atoi(words[0])
		y, errY := strconv.Atoi(words[1])
		if errX == nil && errY == nil {
			return image.Pt(x, y)
		}
	}
	return image.Pt(-1, -1)
}

// Duration is how long a step waits, or 0.
func (s Step) Duration() time.Duration {
	written := strings.TrimSpace(s.What)
	if !strings.HasSuffix(written, "s") {
		written += "s"
	}
	if duration, err := time.ParseDuration(written); err == nil && s.Do == Wait && duration <= maxWaiting {
		return duration
	}
	return 0
}

// Waiting adds up the steps that wait.
func (l List) Waiting() (sum time.Duration) {
	for _, step := range l {
		sum += step.Duration()
	}
	return sum
}

// Lingering is how long to watch for a late crash after the last step. A replay allows for a machine that has become slower.
func (l List) Lingering(isReplay bool) time.Duration {
	const usual = 500 * time.Millisecond
	if isReplay {
		return 2*usual + l.Waiting()/2
	}
	return usual
}

// Key is a letter or a named key, with what is held down.
type Key struct {
	Ctrl, Alt, Shift bool
	Letter           rune
	Name             string // the first of its names in keyNames
}

const keyNames = "Enter=return Escape=esc Tab Space Backspace Delete=del Insert Up Down Left Right Home End PageUp=pgup PageDown=pgdn F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"

// KeyOf reads a key such as q, Enter, ArrowUp, Ctrl+X, Ctrl-X or ^X.
func KeyOf(written string) (key Key, err error) {
	rest := written
	if len(rest) == 2 && rest[0] == '^' {
		key.Ctrl, rest = true, rest[1:]
	}
	modifiers := map[string]*bool{"ctrl": &key.Ctrl, "control": &key.Ctrl, "c": &key.Ctrl, "alt": &key.Alt, "shift": &key.Shift}
	for {
		end := strings.IndexAny(rest, "+-")
		if end < 0 || modifiers[strings.ToLower(rest[:end])] == nil {
			break
		}
		*modifiers[strings.ToLower(rest[:end])], rest = true, rest[end+1:]
	}
	if letters := []rune(rest); len(letters) == 1 && unicode.IsPrint(letters[0]) {
		if key.Letter = letters[0]; key.Ctrl {
			key.Letter = unicode.ToLower(key.Letter) // Ctrl+X holds no shift
		}
		return key, nil
	}
	plain := strings.NewReplacer("arrow", "", "_", "", " ", "").Replace(strings.ToLower(rest))
	for names := range strings.FieldsSeq(keyNames) {
		if name, other, _ := strings.Cut(names, "="); plain != "" && (strings.EqualFold(name, plain) || other == plain) {
			key.Name = name
			return key, nil
		}
	}
	return Key{}, fmt.Errorf("%.40q is no key; some are q, Enter, Escape, Space, Up, F1 and Ctrl+X", written)
}

// Keys are those that a checked step presses or types.
func (s Step) Keys() (keys []Key) {
	if s.Do == Press {
		key, _ := KeyOf(s.What)
		return []Key{key}
	}
	for _, letter := range strings.ReplaceAll(s.What, "\r\n", "\n") {
		switch {
		case letter == '\n' || letter == '\r':
			keys = append(keys, Key{Name: "Enter"})
		case letter == '\t':
			keys = append(keys, Key{Name: "Tab"})
		case letter == '\x1b':
			keys = append(keys, Key{Name: "Escape"})
		case letter < ' ':
			keys = append(keys, Key{Ctrl: true, Letter: unicode.ToLower(letter + '@')})
		default:
			keys = append(keys, Key{Letter: letter})
		}
	}
	return keys
}
