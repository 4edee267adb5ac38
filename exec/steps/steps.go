// Package steps holds what a role does with a page or the web as plain data, so that a gate can show it
// and teamtui can do it again with no model. A List reads back from its text exactly. It does no I/O.
package steps

import (
	"errors"
	"fmt"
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
)

// These follow Browse. They name things as a person sees them, so they hold for a later version of the page too.
const (
	Serve      Verb = "serve" // a command that is started before anything else
	Click      Verb = "click"
	Type       Verb = "type"
	Press      Verb = "press" // a key, such as Enter or Ctrl+A
	Await      Verb = "await" // a text
	Screenshot Verb = "screenshot"
)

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
	case s.Do == Screenshot:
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
	for i, step := range l {
		var isInPlace bool
		switch step.Do {
		case Browse, Fetch, Search:
			isInPlace = i == 0
		case Serve:
			isInPlace = i == 1 && l[0].Do == Browse
		case Click, Type, Press, Await, Screenshot:
			isInPlace = l[0].Do == Browse
		}
		switch {
		case !isInPlace:
			return fmt.Errorf("%.40q is no step here; on a page you can click, type, press and await", step.Do)
		case step.Do == Screenshot && step.What != "", step.Do != Type && step.Into != "":
			return fmt.Errorf("the step %s has a word too many", step.Do)
		case step.Do != Screenshot && step.Do != Type && strings.TrimSpace(step.What) == "":
			return fmt.Errorf("the step %s does not say what", step.Do)
		}
	}
	return l.checkAddress()
}

func (l List) checkAddress() error {
	if l[0].Do == Search {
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
	return l[0].Do != Browse || err != nil || IsOutside(address)
}
