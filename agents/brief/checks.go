package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/internal/phrase"
)

// MissingCheck shows the likely answer, since small models follow an example and not a description.
func MissingCheck(criteria []reply.Criterion, likely string) string {
	info := "sh check"
	for _, criterion := range criteria {
		info += " " + criterion.ID
	}
	return "The check is missing. Give the command that runs the tests, with only the criteria that they cover, in this form:\n" +
		reply.Fence(info, cmp.Or(likely, "the command"))
}

// PreparationReport is the part of a report about a set-up command, a server or the linters.
func PreparationReport(run *record.Run, result record.Result, bytes int) string {
	heading := fmt.Sprintf("%s The %s command: %s", result.Mark(), run.Kind, run.Outcome.Summary())
	if run.Kind == record.SetUpRun {
		heading = fmt.Sprintf("%s A command of %s: %s", result.Mark(), run.Step, run.Outcome.Summary())
	}
	return commandReport(heading, run.Display(), run.Outcome.Text, bytes)
}

// CheckReport is the part of a report about one check. Its readers have had a good cell already.
func CheckReport(check record.CheckResult, bytes int) string {
	heading := strings.Join(slices.Concat([]string{check.Result.Mark(), "Check"}, check.Command.Criteria), " ") + ": " + check.Outcome()
	if check.Command.Cell && check.Result.OK() {
		return "### " + heading
	}
	return commandReport(heading, check.Command.Script, check.Output, bytes)
}

func commandReport(heading, script, output string, size int) string {
	return "### " + heading + "\n" + reply.Fence("text", strings.TrimSpace("$ "+script+"\n"+phrase.Excerpt(output, size)))
}
