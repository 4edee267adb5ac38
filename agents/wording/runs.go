package wording

import (
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// ToolCall translates an entry's line about one: the tool's name and, after its subject, why it failed.
func ToolCall(label string) string {
	call, cause, _ := strings.Cut(label, ": ")
	tool, _, _ := strings.Cut(call, " ")
	if strings.HasPrefix(tool, "mcp__") { // the rest is the server's answer, unless the call failed
		if cause, failed := strings.CutPrefix(cause, "Error: "); failed {
			return call + locale.T(": ") + locale.F("Error: %s", locale.Stored(cause))
		}
		return label
	}
	if translated := locale.Stored(cause); translated != cause {
		label = call + locale.T(": ") + translated
	}
	return locale.Name(tool) + label[len(tool):]
}

// Command is Run.Display, which for some runs is a title of teamtui's and no script.
func Command(run *record.Run) string {
	if run.Kind.HasOwnReport() || run.Display() != run.Command.Script {
		return locale.Stored(run.Display())
	}
	return run.Display()
}

// Output is the text of a run that has ended. Of what a command printed, only the lines that teamtui added are translated.
func Output(run *record.Run) string {
	o := run.Outcome
	listsTrials := run.Kind == record.ProofRun && len(o.Lines) == 0
	if run.Kind.HasOwnReport() || o.Use != nil || listsTrials || o.Ending == record.NotStarted {
		return locale.Stored(o.Text)
	}
	return locale.ByLine(o.Text, func(line string, _ bool) string {
		if own, isOwn := strings.CutPrefix(line, "teamtui: "); isOwn {
			return "teamtui: " + locale.Stored(own)
		}
		if strings.HasPrefix(line, "[… ") || run.Kind == record.LintRun {
			return locale.Stored(line)
		}
		return line
	})
}
