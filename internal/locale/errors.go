package locale

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// wording is an error that remembers how it was put together.
type wording struct {
	error
	format string
	args   []any
}

func (w *wording) Unwrap() error { return w.error }

// Errorf is fmt.Errorf for an error that a human may read. Its Error method stays English,
// since the same error may go to a model, a log or JSON; Explain translates it.
func Errorf(format string, args ...any) error {
	return &wording{fmt.Errorf(format, args...), format, args}
}

// Explain is err.Error() for the human. It translates the parts that Errorf made,
// however they were wrapped or joined since, and gives the others to Stored.
func Explain(err error) string {
	if !speaksChinese.Load() {
		return err.Error()
	}
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each link of the chain words its own part
	case *wording:
		args := slices.Clone(err.args)
		for i, arg := range args {
			if cause, isError := arg.(error); isError {
				args[i] = errors.New(Explain(cause))
			}
		}
		return fmt.Errorf(T(err.format), args...).Error()
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	default:
		return Stored(err.Error())
	}
	text := err.Error()
	for _, cause := range causes {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), Explain(cause), 1)
		}
	}
	return Stored(text)
}
