// Package leak recovers the tool calls that a model wrote into its text or its reasoning, as happens
// when a server fails to parse the model's own markup. It does no I/O.
//
// A call stays text if it is quoted, repeats a part of the conversation, or is presented as an example. A call whose
// arguments cannot be read whole keeps them as written, so that its tool refuses it and the model hears why.
package leak

import (
	"crypto/rand"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
)

// idLength suits Mistral, which takes only nine letters and digits.
const idLength = 9

// Recover moves the calls in a reply's text to its tool calls. request is as the model saw it.
func Recover(answer model.Reply, request model.Request) model.Reply {
	tools, repeats := request.Tools, Quotable(request.Messages)
	if answer.Cut || len(tools) == 0 {
		return answer
	}
	m := &answer.Message
	found, _ := scan(m.Content, tools)
	found = slices.DeleteFunc(found, func(r run) bool { return len(r.calls) == 0 || r.isQuoted(repeats) })
	m.Content = without(m.Content, found)
	if len(found)+len(m.ToolCalls) == 0 && (strings.TrimSpace(m.Content) == "" || reply.Announced(m.Content) != reply.NoIntent) {
		// Earlier calls in the reasoning were only considered. It stays as it is, since it may be signed.
		found, _ = scan(m.Reasoning, tools)
		found = slices.DeleteFunc(found, func(r run) bool { return strings.TrimSpace(m.Reasoning[r.End:]) != "" || r.isQuoted(repeats) })
	}
	parsed := slices.Clip(m.ToolCalls)
	m.ToolCalls = parsed
	for _, r := range found {
		for _, call := range r.calls {
			// Some servers parse a call and leave it in the text as well.
			if !slices.ContainsFunc(parsed, func(other model.ToolCall) bool { return isSame(call, other) }) {
				call.ID = rand.Text()[:idLength]
				m.ToolCalls = append(m.ToolCalls, call)
			}
		}
	}
	return answer
}

func without(text string, runs []run) string {
	if len(runs) == 0 {
		return text
	}
	var kept []string
	from := 0
	for _, r := range runs {
		kept, from = append(kept, strings.TrimSpace(text[from:r.Start])), r.End
	}
	kept = append(kept, strings.TrimSpace(text[from:]))
	return strings.Join(slices.DeleteFunc(kept, func(part string) bool { return part == "" }), "\n\n")
}

func isSame(a, b model.ToolCall) bool {
	var first, second any
	return a.Name == b.Name && json.Unmarshal([]byte(a.Arguments), &first) == nil &&
		json.Unmarshal([]byte(b.Arguments), &second) == nil && reflect.DeepEqual(first, second)
}
