package leak

import (
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/internal/lazy"
)

var (
	// endsInCloser is what is left when a server has swallowed the start of a call.
	endsInCloser = lazy.Regexp(`(?i)[\n}>](?:` + closer + `|</` + namespace + `invoke>|<tool_call\|>)$`)
	// asCode is a call written as a line of a program, as Llama and Gemini do.
	asCode = lazy.Regexp(`(?s)^\[?(?:print\()?(?:\w+\.)?(\w+)[({].*[)}\]]$`)
)

// IsIn reports whether a text holds a call that was meant to be made, readable or not. names are the role's tools.
// A call that repeats a part of the conversation counts only after words that lead to it.
func IsIn(text string, names []string, conversation []model.Message) bool {
	found, end := scan(text, nil)
	repeats := Quotable(conversation)
	isMeant := func(r run) bool { return !r.isQuoted(repeats) || leadsToCall(reply.LastSentence(text[:r.Start])) }
	if slices.ContainsFunc(found, isMeant) {
		return true
	}
	text = strings.TrimRight(text, space)
	if end >= len(text) {
		return false
	}
	start := strings.LastIndexByte(text, '\n') + 1
	last := text[start:]
	if quotes := reply.Quotes(text); len(quotes) > 0 && quotes[len(quotes)-1].End >= len(text) {
		quote := quotes[len(quotes)-1]
		if !strings.HasPrefix(quote.Language, "tool") {
			return false
		}
		start, last = quote.Start, text[quote.Body.Start:quote.Body.End]
	} else if endsInCloser().MatchString(text[max(len(text)-maxHead, 0):]) && !isQuotedInLine(last) {
		return true
	}
	m, lead := asCode().FindStringSubmatch(strings.TrimSpace(last)), reply.LastSentence(text[:start])
	return m != nil && slices.Contains(names, m[1]) && (!reply.EndsInColon(lead) || leadsToCall(lead))
}
