package scripted

import (
	"fmt"
	"strings"
)

// No message is closed, so one that grows at its end keeps the earlier prompt as its prefix.
func (r chatRequest) prompt() string {
	var text strings.Builder
	for _, tool := range r.Tools {
		text.Write(tool)
	}
	for _, m := range r.Messages {
		fmt.Fprintf(&text, "\n<%s>\n%s", m.Role, m.plain().Content)
		for _, call := range m.ToolCalls {
			text.WriteString(call.ID + call.Function.Arguments)
		}
	}
	return text.String()
}

// Tokens is how many tokens the scripted model takes so many bytes for.
func Tokens(bytes int) int { return bytes / bytesPerToken }

// Sent counts the bytes of all the prompts, and those that lie beyond the
// longest prefix that each shares with any earlier one.
func Sent(requests []Request) (all, uncached int) {
	for i, request := range requests {
		cached := 0
		for _, earlier := range requests[:i] {
			cached = max(cached, commonPrefix(earlier.Prompt, request.Prompt))
		}
		all, uncached = all+len(request.Prompt), uncached+len(request.Prompt)-cached
	}
	return all, uncached
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
