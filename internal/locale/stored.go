package locale

import (
	"fmt"
	"strings"
)

// maxNesting bounds the work on a line that repeats a notice's words.
const maxNesting = 6

// Stored translates teamtui's own words after they were put together in English, as the notices
// in a session's log are. Never give it what a human, a model or a program wrote.
//
// Each line is matched whole against the keys in zh/stored/, and stays as it is if none fits.
// There, %d stands for digits, %s for text to keep, and %v for text to translate in its turn.
func Stored(text string) string {
	if !speaksChinese.Load() {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = translateLine(line, maxNesting)
	}
	return strings.Join(lines, "\n")
}

func translateLine(line string, depth int) string {
	if depth == 0 {
		return line
	}
	for _, p := range chinese().patterns {
		values, fits := p.match(line)
		if !fits {
			continue
		}
		args := make([]any, len(values))
		for i, value := range values {
			if p.verbs[i] == 'v' {
				value = translateLine(value, depth-1)
			}
			args[i] = verbatim(value)
		}
		return fmt.Sprintf(p.translation, args...)
	}
	return line
}

// verbatim prints the same under any verb.
type verbatim string

func (v verbatim) Format(f fmt.State, _ rune) { fmt.Fprint(f, string(v)) }

// pattern is a format, cut into the words around its verbs.
type pattern struct {
	words       []string // one more than verbs
	verbs       []byte
	fixed       int // the length of the words
	translation string
}

func newPattern(format, translation string) pattern {
	p := pattern{words: strings.Split(format, "%"), translation: translation}
	for i := 1; i < len(p.words); i++ {
		p.verbs, p.words[i] = append(p.verbs, p.words[i][0]), p.words[i][1:]
	}
	p.fixed = len(format) - 2*len(p.verbs)
	return p
}

// match returns what stands in line for each verb.
func (p pattern) match(line string) (values []string, fits bool) {
	rest, fits := strings.CutPrefix(line, p.words[0])
	for i := 0; fits && i < len(p.verbs); i++ {
		var value string
		if i < len(p.verbs)-1 {
			value, rest, fits = strings.Cut(rest, p.words[i+1])
		} else {
			value, fits = strings.CutSuffix(rest, p.words[i+1])
			rest = ""
		}
		fits = fits && (p.verbs[i] != 'd' || value != "" && strings.Trim(value, "0123456789") == "")
		values = append(values, value)
	}
	return values, fits && rest == ""
}
