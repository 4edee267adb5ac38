package leak

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"teamtui/agents/model"
	"teamtui/internal/lazy"
)

var (
	// lineNumbers are what read_file, search, grep or cat -n puts before a line.
	lineNumbers = lazy.Regexp(`^(?:\s*(?:[\w.][\w./-]*[:-]\d+[:-]|\d+[\t:]))+`)
	wrapping    = lazy.Regexp(`(?i)` + opener + `|` + closer)
)

// Quotable returns a test of whether a text repeats a part of some messages, apart from line numbers and white space.
func Quotable(messages []model.Message) func(text string) bool {
	sources := sync.OnceValue(func() (texts []string) {
		for _, message := range messages {
			// A call that the model meant, and that was not made, is no source: it may well try that again.
			if message.Role != model.Assistant || !IsIn(message.Content, nil, nil) {
				texts = append(texts, squeezed(message.Content))
			}
			for _, call := range message.ToolCalls {
				var arguments map[string]any
				_ = json.Unmarshal([]byte(call.Arguments), &arguments) // a broken call wrote nothing
				for _, value := range arguments {
					text, _ := value.(string)
					texts = append(texts, squeezed(text))
				}
			}
		}
		return texts
	})
	return func(text string) bool {
		text = squeezed(text)
		return text != "" && slices.ContainsFunc(sources(), func(source string) bool { return strings.Contains(source, text) })
	}
}

func squeezed(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		for word := range strings.FieldsSeq(line[len(lineNumbers().FindString(line)):]) {
			kept.WriteString(word)
		}
	}
	return kept.String()
}

// isQuoted looks at each call too, since a model may gather them from several places, or wrap them in its own markup.
func (r run) isQuoted(repeats func(text string) bool) bool {
	return repeats(r.written) || slices.ContainsFunc(wrapping().Split(r.written, -1), func(piece string) bool {
		piece = strings.TrimSpace(piece)
		isNamed := slices.ContainsFunc(r.calls, func(call model.ToolCall) bool { return strings.Contains(piece, call.Name) })
		return isNamed && strings.IndexAny(piece, "{[<") == 0 && repeats(piece)
	})
}
