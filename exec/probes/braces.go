package probes

import (
	"fmt"

	"teamtui/exec/patch"
	"teamtui/exec/source"
)

// name is that of the function that the file's probes call.
func (t target) name() string { return "teamtui" + t.id }

// probe puts a call before a statement, in a language with braces.
func (t target) probe(statement int) []source.Edit {
	s := t.Statements[statement]
	call := fmt.Sprintf("%s(%d); ", t.name(), statement)
	switch {
	case s.Kind < source.Action, s.Labelled, t.Is(s.First, "super"): // TypeScript wants super first
		return nil
	case s.Sole:
		return []source.Edit{t.Before(s.First, "{ "+call), t.After(s.Whole-1, " }")}
	}
	return []source.Edit{t.Before(s.First, call)}
}

func (t target) atEnd(text string) source.Edit {
	return source.Edit{Start: len(t.Text), End: len(t.Text), Text: patch.WithLineEndsOf(t.Text, text)}
}
