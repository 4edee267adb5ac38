package locale

import (
	"fmt"
	"strings"

	"teamtui/internal/phrase"
)

// These bound the work on one line, whatever it holds.
const (
	maxPieces    = 48   // that are looked up
	longestSplit = 2000 // bytes of a line that is taken apart at its punctuation
)

// Stored translates teamtui's own words after they were put together in English, as errors, reports and
// the notices in a session's log are. Never give it what a human, a model or a program wrote.
//
// Each line outside a fence is matched whole against the keys, after any mark of a list or heading. In a key,
// %d stands for digits, %s and %q for text to keep, %v and %w for text to translate in its turn, and %n for a Name.
// A line that fits no key is tried clause by clause, and what still fits none stays as it is.
func Stored(text string) string {
	return ByLine(text, func(line string, isFenced bool) string {
		if isFenced {
			return line
		}
		work := translation{piecesLeft: maxPieces}
		return work.of(line)
	})
}

// ByLine translates each line of markdown with a function, unless the language is English.
func ByLine(text string, translate func(line string, isFenced bool) string) string {
	if !speaksChinese.Load() {
		return text
	}
	var fence phrase.Fence
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !fence.Turns(line) && strings.TrimSpace(line) != "" {
			lines[i] = translate(line, fence.IsOpen())
		}
	}
	return strings.Join(lines, "\n")
}

// translation is the work on one line.
type translation struct{ piecesLeft int }

func (t *translation) of(text string) string {
	if whole, found := chinese().texts[text]; found && !strings.Contains(text, "%") {
		return whole
	}
	if t.piecesLeft--; t.piecesLeft < 0 || text == "" {
		return text
	}
	mark := markOf(text)
	for _, p := range patterns() {
		if mark != "" && p.words[0] == "" { // its first value would swallow the mark
			continue
		}
		if values, fits := p.match(text); fits {
			return t.fill(p, values)
		}
	}
	if mark != "" {
		return mark + t.of(text[len(mark):])
	}
	return t.byClause(text)
}

// markOf is the indent and the signs with which a line of a list or report starts.
func markOf(line string) string {
	signs := line[:len(line)-len(strings.TrimLeft(line, " -#✓✗?!·"))]
	return signs[:strings.LastIndexByte(signs, ' ')+1]
}

func (t *translation) fill(p pattern, values []string) string {
	args := make([]any, len(values))
	for i, value := range values {
		switch p.verbs[i] {
		case 'v', 'w':
			value = t.of(value)
		case 'n':
			value = Name(value)
		default:
			value = List(value)
		}
		args[i] = verbatim(value)
	}
	return fmt.Sprintf(p.translation, args...)
}

// byClause serves sentences that were joined, and chains of errors. A single word stays, since it may be a file's name.
func (t *translation) byClause(text string) string {
	clause := func(text string) string {
		if !strings.Contains(text, " ") {
			return text
		}
		return t.of(text)
	}
	for _, joint := range []struct{ english, ending, chinese string }{{". ", ".", ""}, {": ", "", "："}, {"; ", "", "；"}} {
		head, tail, found := strings.Cut(text, joint.english)
		if !found || len(text) > longestSplit {
			continue
		}
		head += joint.ending
		newHead, newTail := clause(head), clause(tail)
		switch {
		case newHead == head && newTail == tail:
		case newHead == head && joint.chinese == "":
			return head + " " + newTail
		default:
			return newHead + joint.chinese + newTail
		}
	}
	return text
}

// verbatim prints the same under any verb.
type verbatim string

func (v verbatim) Format(f fmt.State, _ rune) { fmt.Fprint(f, string(v)) }
