// Package field edits text. It changes only the bytes that the human changes:
// tabs, line ends, controls and invalid UTF-8 stay as they are, and are shown
// as visible text. There is no limit on length, and a big paste can stand folded as one chip.
package field

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"teamtui/ui/paint"
)

// Field is a text and a caret.
type Field struct {
	Masked bool // each letter shows as a dot

	look  *paint.Look
	text  string
	folds []fold // in order
	caret int
	top   int // an offset in the first row shown
	width int // as last drawn
	goal  int // the column that moving up and down keeps to, or -1
}

// New returns a field with the caret before text.
func New(look *paint.Look, text string) *Field {
	return &Field{look: look, text: text, width: 80, goal: -1}
}

// Text returns the text, with every folded paste in full.
func (f *Field) Text() string {
	if !f.HasFolds() {
		return f.text
	}
	return f.Content().String()
}

// SetText replaces the text, and puts the caret after it.
func (f *Field) SetText(text string) { f.text, f.folds, f.caret, f.top = text, nil, len(text), 0 }

// Insert adds text at the caret.
func (f *Field) Insert(text string) { f.replace(f.caret, f.caret, text) }

// BeforeCaret returns what is shown up to the caret.
func (f *Field) BeforeCaret() string { return f.text[:f.caret] }

// Complete puts text in place of the n bytes before the caret.
func (f *Field) Complete(n int, text string) { f.replace(f.caret-n, f.caret, text) }

// Paste is Insert for pasted text, whose line ends terminals send as carriage returns.
func (f *Field) Paste(text string) { f.Insert(pasted(text)) }

// PasteLine is Paste for a field of one line, such as a query.
func (f *Field) PasteLine(text string) { f.Insert(strings.Join(strings.Fields(text), " ")) }

func pasted(text string) string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) }

// replace takes whole any chip that it touches.
func (f *Field) replace(from, to int, text string) {
	from, to = f.outsideFolds(from, false), f.outsideFolds(to, true)
	f.shiftFolds(from, to, len(text))
	f.text, f.caret, f.goal = f.text[:from]+text+f.text[to:], from+len(text), -1
}

// Press types a key, or moves or deletes as a shell does.
func (f *Field) Press(key tea.KeyPressMsg) {
	name := key.String()
	switch name {
	case "up":
		f.MoveRows(-1)
	case "down":
		f.MoveRows(1)
	default:
		if to, moves := f.motion(name); moves {
			f.caret, f.goal = f.outsideFolds(to, to > f.caret), -1
		} else if motion, deletes := deletions[name]; deletes {
			to, _ := f.motion(motion)
			f.replace(min(f.caret, to), max(f.caret, to), "")
		} else {
			f.Insert(key.Text)
		}
	}
}

// deletions gives, for each key that deletes, the key that moves as far.
var deletions = map[string]string{
	"backspace": "left", "shift+backspace": "left", "ctrl+h": "left", "delete": "right", "ctrl+d": "right",
	"ctrl+w": "alt+b", "alt+backspace": "alt+b", "ctrl+backspace": "alt+b", "alt+d": "alt+f",
	"ctrl+u": "home", "ctrl+k": "end",
}

func (f *Field) motion(key string) (to int, known bool) {
	switch key {
	case "left", "ctrl+b":
		return f.previous(), true
	case "right", "ctrl+f":
		return f.caret + len(firstLetter(f.text[f.caret:])), true
	case "alt+b", "alt+left", "ctrl+left":
		return len(strings.TrimRightFunc(strings.TrimRightFunc(f.text[:f.caret], unicode.IsSpace), isInWord)), true
	case "alt+f", "alt+right", "ctrl+right":
		return len(f.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(f.text[f.caret:], unicode.IsSpace), isInWord)), true
	case "home", "ctrl+a":
		return f.lineStart(f.caret), true
	case "end", "ctrl+e":
		return max(f.lineEnd(f.caret), f.caret), true
	case "ctrl+home":
		return 0, true
	case "ctrl+end":
		return len(f.text), true
	}
	return 0, false
}

func isInWord(r rune) bool { return !unicode.IsSpace(r) }

// previous is where the letter before the caret starts.
func (f *Field) previous() int {
	start := f.lineStart(max(f.caret-1, 0))
	for start < f.caret {
		next := start + len(firstLetter(f.text[start:]))
		if next >= f.caret {
			break
		}
		start = next
	}
	return start
}

func (f *Field) lineStart(offset int) int { return strings.LastIndexByte(f.text[:offset], '\n') + 1 }

// lineEnd is the offset of the LF or CRLF that ends a line, or of the text's end.
func (f *Field) lineEnd(offset int) int {
	i := strings.IndexByte(f.text[offset:], '\n')
	if i < 0 {
		return len(f.text)
	}
	return len(strings.TrimSuffix(f.text[:offset+i], "\r"))
}
