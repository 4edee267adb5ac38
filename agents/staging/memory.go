package staging

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/tool"
	"teamtui/exec/patch"
	"teamtui/internal/lazy"
)

// memory tells which lines a role has before it. That is whatever its conversation holds, so a prompt, a handoff,
// a range of a file and a command's output all count, and what a compaction has taken out does not.
type memory struct {
	messages  []model.Message
	unguarded map[string]bool
	canRead   bool

	lines    map[string]bool     // trimmed; nil until it is needed
	inserted map[string][]string // by file name, what the role's edits put in, which may be parts of lines
}

// linePrefix is what read_file, search, grep, cat -n or a diff puts before a line.
var linePrefix = lazy.Regexp(`^(?:\s*\d+(?:[\t:]| [+ ])|\S+?[:-]\d+[:-]|\s*[+-])`)

func (m *memory) hasSeen(file, line string) bool {
	if m.lines == nil {
		m.index()
	}
	isInserted := func(part string) bool { return strings.Contains(line, part) }
	return m.lines[line] || slices.ContainsFunc(m.inserted[path.Base(file)], isInserted)
}

func (m *memory) index() {
	m.lines, m.inserted = map[string]bool{}, map[string][]string{}
	for _, message := range m.messages {
		m.add(message.Content)
		for _, call := range message.ToolCalls {
			var arguments map[string]any
			_ = json.Unmarshal([]byte(call.Arguments), &arguments) // a broken call wrote nothing
			for _, value := range arguments {
				text, _ := value.(string)
				m.add(text)
			}
			if file, text := tool.Inserted(call); text != "" {
				m.inserted[path.Base(file)] = append(m.inserted[path.Base(file)], textLines(text)...)
			}
		}
	}
}

func (m *memory) add(text string) {
	for line := range strings.Lines(text) {
		m.lines[bare(line)] = true
		m.lines[bare(line[len(linePrefix().FindString(line)):])] = true
	}
}

func bare(line string) string {
	return strings.TrimSpace(strings.TrimPrefix(line, patch.ByteOrderMark))
}

// textLines gives the lines that are not blank, trimmed.
func textLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = bare(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
