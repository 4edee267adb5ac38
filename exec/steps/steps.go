// Package steps holds what a role does with a program, a page or the web as plain data, so that a gate can show it
// and teamtui can do it again with no model. A List reads back from its text exactly. It does no I/O.
package steps

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Verb is what a step does.
type Verb string

// A list begins with one of these, which says who carries it out.
const (
	Browse Verb = "browse" // opens an address
	Fetch  Verb = "fetch"  // reads an address as text
	Search Verb = "search" // asks the user's search server
	Start  Verb = "start"  // runs a command in a terminal
	Window Verb = "window" // runs a command on a virtual display
)

// These follow. They name things as a person sees them, so they hold for a later version of the program too.
const (
	Serve       Verb = "serve" // a command that is started before anything else
	Click       Verb = "click" // a name on a page, or a position in a window
	DoubleClick Verb = "double-click"
	Type        Verb = "type"
	Press       Verb = "press"  // a key, such as Enter or Ctrl+A
	Await       Verb = "await"  // a text
	Wait        Verb = "wait"   // so many seconds
	Resize      Verb = "resize" // to a size in pixels or, in a terminal, in cells
	Reload      Verb = "reload"
	Screenshot  Verb = "screenshot"
)

// Followers lists what can be done after a first verb.
func (v Verb) Followers() []Verb {
	switch v {
	case Browse:
		return []Verb{Click, DoubleClick, Type, Press, Await, Wait, Resize, Reload, Screenshot}
	case Window:
		return []Verb{Click, DoubleClick, Type, Press, Await, Wait, Resize, Screenshot}
	case Start:
		return []Verb{Type, Press, Await, Wait, Resize, Screenshot}
	}
	return nil
}

func (v Verb) standsAlone() bool { return v == Screenshot || v == Reload }

// MaxSteps bounds a list.
const MaxSteps = 60

// Step is one thing to do.
type Step struct {
	Do   Verb
	What string
	Into string // the field, for Type; without one the keys go where the focus is
}

// List is steps in their order.
type List []Step

// String is a line that holds no control character.
func (s Step) String() string {
	switch {
	case s.Do.standsAlone():
		return string(s.Do)
	case s.Into != "":
		return fmt.Sprintf("%s %s into %s", s.Do, word(s.What), word(s.Into))
	}
	return string(s.Do) + " " + word(s.What)
}

func word(text string) string {
	if quoted := strconv.Quote(text); text == "" || len(quoted) != len(text)+2 || strings.ContainsFunc(text, unicode.IsSpace) {
		return quoted
	}
	return text
}

func (l List) String() string {
	lines := make([]string, len(l))
	for i, step := range l {
		lines[i] = step.String()
	}
	return strings.Join(lines, "\n")
}

// Parse reads what String writes, and checks it.
func Parse(text string) (list List, err error) {
	for line := range strings.Lines(text) {
		words, err := wordsOf(line)
		switch {
		case err == nil && len(words) == 0:
			continue
		case err == nil && len(words) <= 2:
			words = append(words, "")
			list = append(list, Step{Do: Verb(words[0]), What: words[1]})
		case err == nil && len(words) == 4 && words[2] == "into":
			list = append(list, Step{Do: Verb(words[0]), What: words[1], Into: words[3]})
		default:
			return nil, fmt.Errorf("%.80q is no step; write a verb and one word, or several in double quotes", strings.TrimSpace(line))
		}
	}
	return list, list.Check()
}

func wordsOf(line string) (words []string, err error) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		next := line
		if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
			next = line[:end]
		}
		size := len(next)
		if line[0] == '"' {
			if next, err = strconv.QuotedPrefix(line); err != nil {
				return nil, err
			}
			size = len(next)
			next, _ = strconv.Unquote(next) // QuotedPrefix has checked it
		}
		words, line = append(words, next), line[size:]
	}
	return words, nil
}

// Check says what is wrong with a list.
func (l List) Check() error {
	if len(l) == 0 || len(l) > MaxSteps {
		return fmt.Errorf("give between 1 and %d steps", MaxSteps)
	}
	first := l[0].Do
	for i, step := range l {
		isInPlace := slices.Contains(first.Followers(), step.Do) || step.Do == Serve && i == 1 && first == Browse
		if i == 0 {
			isInPlace = slices.Contains([]Verb{Browse, Fetch, Search, Start, Window}, first)
		}
		switch {
		case !isInPlace:
			return fmt.Errorf("%.40q is no step here, where the steps are %v", step.Do, first.Followers())
		case step.Do.standsAlone() && step.What != "", step.Into != "" && (step.Do != Type || first != Browse):
			return fmt.Errorf("the step %s has a word too many", step.Do)
		case !step.Do.standsAlone() && step.Do != Type && strings.TrimSpace(step.What) == "":
			return fmt.Errorf("the step %s does not say what", step.Do)
		}
		if err := step.checkValue(first); err != nil {
			return err
		}
	}
	if l.Waiting() > maxWaiting {
		return fmt.Errorf("the steps wait for more than %s in all", maxWaiting)
	}
	return l.checkAddress()
}

func (l List) checkAddress() error {
	if l[0].Do == Search || l.IsProgram() {
		return nil
	}
	address, err := Address(l[0].What)
	switch {
	case err != nil:
		return err
	case l[0].Do == Fetch && address.Host == "":
		return errors.New("give a whole address, which starts with https://")
	case l.Server() != "" && IsOutside(address):
		return errors.New("a page of the command that you serve is on localhost; give its path, such as /")
	}
	return nil
}

// Server is the command that a checked list starts, or "".
func (l List) Server() string {
	if len(l) > 1 && l[1].Do == Serve {
		return l[1].What
	}
	return ""
}

// UsesNetwork reports whether a checked list leaves the sandbox.
func (l List) UsesNetwork() bool {
	address, err := Address(l[0].What)
	return !l.IsProgram() && (l[0].Do != Browse || err != nil || IsOutside(address))
}

// IsProgram reports whether a checked list starts a program, in a terminal or a window.
func (l List) IsProgram() bool { return l[0].Do == Start || l[0].Do == Window }

// Command is the shell script that a checked list runs, or "".
func (l List) Command() string {
	if len(l) > 0 && l.IsProgram() {
		return l[0].What
	}
	return l.Server()
}

// Acts reports whether a step does something to the program, and does not just watch it.
func (s Step) Acts() bool { return s.Do != Await && s.Do != Wait && s.Do != Screenshot }

// Reach counts the steps up to the last that acts. A use that has done so many has done all that could make the program fail.
func (l List) Reach() int {
	for i, step := range slices.Backward(l) {
		if step.Acts() {
			return i + 1
		}
	}
	return 0
}

// UpTo gives the steps that brought about what happened once so many had begun: those, and the waiting after them.
func (l List) UpTo(begun int) List {
	for begun < len(l) && (!l[begun].Acts() || l[begun].Do == Serve) {
		begun++
	}
	return slices.DeleteFunc(slices.Clone(l[:begun]), func(step Step) bool { return step.Do == Screenshot })
}

// StartsProgram goes by the first word of a list's text, which need not be sound.
func StartsProgram(text string) bool {
	words := strings.Fields(text)
	return len(words) > 0 && List{{Do: Verb(words[0])}}.IsProgram()
}
