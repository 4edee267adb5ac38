package yamlfile

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

// Error is what is wrong at a line of a file.
type Error struct {
	File string
	Line int
	What error
}

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap gives the words, which locale.Explain can translate.
func (e *Error) Unwrap() error { return locale.Errorf("%s, line %d: %w", e.File, e.Line, e.What) }

// ErrorAt reports a line that was refused. If the line has a slip that is hard to see, that is named instead.
func (f File) ErrorAt(line int, what error) *Error {
	lines := strings.Split(f.Text, "\n")
	if slip := slipIn(lines[min(max(line, 1), len(lines))-1]); slip != nil {
		what = slip
	}
	return &Error{f.Name, line, what}
}

// Explain turns an error of the library, such as Decode's, into an *Error with the file's Advice. It keeps nil.
func (f File) Explain(err error) error {
	if err == nil {
		return nil
	}
	line, message := 1, err.Error()
	if located, is := errors.AsType[yaml.Error](err); is {
		message = located.GetMessage() // which has no excerpt of the file
		if at := located.GetToken(); at != nil {
			line = at.Position.Line
		}
	}
	cause := errors.New(withoutKeys(message))
	if _, isMistyped := errors.AsType[*yaml.TypeError](err); isMistyped {
		cause = locale.Errorf("this value is of the wrong kind")
	}
	return f.ErrorAt(line, locale.Errorf("%w; %w", cause, f.Advice))
}

// mayBeKey is quoted text that is longer than any setting's name.
var mayBeKey = lazy.Regexp(`"[^"]{21,}"`)

func withoutKeys(message string) string { return mayBeKey().ReplaceAllString(message, `"…"`) }

func slipIn(line string) error {
	starts := func(pattern string) bool { return regexp.MustCompile("^" + pattern).MatchString(line) }
	switch {
	case starts(" *\t"):
		return locale.Errorf("YAML is indented with spaces; replace the tab")
	case starts(" *```"):
		return locale.Errorf("this line is a code fence from Markdown; remove it, and the one at the end")
	case starts(`[ -]*(\w+:?)?[\x{A0}\x{2000}-\x{200F}\x{202F}\x{2060}\x{3000}\x{FEFF}]`):
		return locale.Errorf("this line has a no-break, wide or invisible space; indent with plain spaces, and end a key with a plain colon and a plain space")
	case starts(`[ -]*\w+ *：`):
		return locale.Errorf("this line has a full-width colon; a key ends with a plain colon and a plain space")
	case starts(`[ -]*\w+( *=|:\S)`):
		return locale.Errorf("write this line as `key: value`; a key ends with a plain colon and a plain space")
	}
	return nil
}
