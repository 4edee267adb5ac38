package wording

import (
	"slices"
	"strings"
	"sync"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// Handoff translates the text that a role or, with "", teamtui itself hands on.
func Handoff(state *engine.State, role, text string) string {
	if role == "" {
		return Report(state, text)
	}
	return Reply(text)
}

// Report translates markdown that teamtui has written, such as the evidence. What it quotes of a role or a command stays.
func Report(state *engine.State, text string) string {
	fenced := sync.OnceValue(func() map[string]string { return ownOutput(state) })
	return Reply(locale.ByLine(text, func(line string, isFenced bool) string {
		if isFenced {
			if own, isOwn := fenced()[line]; isOwn {
				return own
			}
			return line
		}
		translated := locale.Stored(line)
		if translated != line && slices.ContainsFunc(state.Handoffs, func(h record.Handoff) bool { return h.Role != "" && strings.Contains(h.Prose, line) }) {
			return line
		}
		if translated != line { // the checks of a criterion follow its mark
			for _, mark := range []string{"(bug)", "(kept)"} {
				translated = strings.Replace(translated, " "+mark, locale.Name(mark), 1)
			}
		}
		return translated
	}))
}

// ownOutput translates the lines that stand in a report as a command and its output do, and yet are teamtui's.
func ownOutput(state *engine.State) map[string]string {
	lines := map[string]string{}
	for _, run := range state.Runs {
		lines["$ "+run.Display()] = "$ " + Command(run)
		if run.Outcome == nil || run.Outcome.Pages == nil {
			continue
		}
		for _, line := range run.Outcome.Pages.Lines() {
			lines[line] = locale.Stored(line)
		}
	}
	return lines
}

// Label translates that of a point of the timeline, which is the start of a handoff or a list of its files.
func Label(point engine.Point) string {
	if point.Role == "" {
		return locale.Stored(point.Label)
	}
	return locale.List(Reply(oneWord(point.Label)))
}

// Role is a role's name in a line of text: in English as it is typed, and otherwise its title.
func Role(state *engine.State, name string) string {
	if title := state.Team.Role(name).Title; locale.T(title) != title {
		return locale.T(title)
	}
	return locale.Name(name)
}

// Entry is the text of one.
func Entry(entry engine.Entry) string {
	switch entry.Kind {
	case engine.ReplyEntry, engine.PartialEntry:
		return Reply(entry.Text)
	case engine.ToolEntry:
		return ToolCall(entry.Text)
	}
	return entry.Text + entry.Notice.Local()
}
