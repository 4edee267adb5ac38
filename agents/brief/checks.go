package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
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

// PreparationReport is the part of a report about a set-up command, a server, the linters or the pages.
func PreparationReport(run *record.Run, result record.Result, bytes int) string {
	if run.Outcome.Pages != nil {
		return pagesReport(run.Outcome.Pages, result, bytes)
	}
	heading := fmt.Sprintf("%s The %s command: %s", result.Mark(), run.Kind, run.Outcome.Summary())
	if run.Kind == record.SetUpRun {
		heading = fmt.Sprintf("%s A command of %s: %s", result.Mark(), run.Step, run.Outcome.Summary())
	}
	return commandReport(heading, run.Display(), run.Outcome.Text, bytes)
}

// CheckReport is the part of a report about one check. Its readers have had a good cell already.
func CheckReport(check record.CheckResult, bytes int) string {
	heading := strings.Join(slices.Concat([]string{check.Result.Mark(), "Check"}, check.Command.Criteria), " ") + ": " + check.Outcome()
	if check.OfFinding {
		heading = check.Result.Mark() + " What showed a finding of the review: " + check.Outcome()
	}
	if check.Command.Cell && check.Result.OK() {
		return "### " + heading
	}
	report := commandReport(heading, check.Command.Script, check.Output, bytes)
	if skips := check.Skips(); len(skips) > 0 {
		report += "\n" + phrase.Excerpt(phrase.Bullets(skips), bytes)
	}
	return report
}

// LeftOpen is why a role has another turn although the checks pass.
func LeftOpen(points []string) string {
	return phrase.Paragraphs("The checks pass, but that shows less than it should.", phrase.Paragraphs(points...),
		"Give only the files that you change, and a check only if it must change; it replaces your earlier ones. Where nothing can or should be done, say why in a sentence; the developer will read that.")
}

// CriterionOpen is a point for the tester.
func CriterionOpen(c record.CriterionResult) string {
	if c.Result == record.NoCheck {
		return fmt.Sprintf("%s has no test of its own (%s). Write one with %s in its name, or list the one that you have, as `- %s: its_name`. The criterion: %s",
			c.ID, cmp.Or(c.Detail, "no check names it"), c.ID, c.ID, c.Text)
	}
	var names []string
	for _, test := range c.Tests {
		names = append(names, test.Name)
	}
	return fmt.Sprintf("%s is unproven: %s. Its tests are %s. Assert the exact result that it asks for, so that wrong code fails. The criterion: %s", c.ID, c.Detail, phrase.Listed(names), c.Text)
}

// Gaps is a point for the tester, who must not copy the code's answers into the tests.
func Gaps(gaps []record.Gap) string {
	return "The tests miss these changed lines:\n" + quoteGaps(gaps) +
		"\nAdd a test where the request says what should happen. Take the expected value from the request or the spec, and never from the code."
}

// quoteGaps gives each line's code, since the tester may be unable to read its file.
func quoteGaps(gaps []record.Gap) string {
	var lines []string
	for _, gap := range gaps {
		miss := "no test fails if it becomes: " + gap.Broken
		switch gap.Broken {
		case "":
			miss = "no test runs it"
		case record.Deleted:
			miss = "no test fails if it is deleted"
		}
		lines = append(lines, gap.Place()+": "+gap.Code+"\n  "+miss)
	}
	return phrase.Excerpt(phrase.Bullets(lines), 2*FailureExcerpt)
}

// TestsGone is a point for whoever changed the code.
func TestsGone(names []string) string {
	return "These tests passed before your change, and no longer run under these names: " + phrase.Excerpt(strings.Join(names, ", "), FailureExcerpt) +
		". Bring them back. If the request needs them gone or renamed, change nothing and say so: the developer decides."
}

func commandReport(heading, script, output string, size int) string {
	return "### " + heading + "\n" + reply.Fence("text", strings.TrimSpace("$ "+script+"\n"+phrase.Excerpt(output, size)))
}

// TestDisputed follows the objection and the failing output.
const TestDisputed = "Your test is disputed. Work its expected value out again from the request, step by step, and not from the code. " +
	"If the test is wrong, or asks for what the request does not, correct it. If it is right, change nothing, and quote the words of the request that say so."

// DisputeLacksGrounds is a problem with a reply that changes nothing either.
func DisputeLacksGrounds(tests []string) string {
	text := "That is no dispute. One names the test, and gives in quotes the request's own words that the test contradicts or goes beyond; " +
		"or, if the test itself is broken, its error. "
	if len(tests) > 0 {
		text += "The tests in question: " + phrase.Listed(tests) + ". "
	}
	return text + "If the test is right, change the code instead."
}

// WentBack tells a role that its latest changes are undone.
func WentBack(undoing []patch.Change, report string) string {
	var diff strings.Builder
	for _, change := range undoing {
		diff.WriteString(udiff.Unified(change.Path, change.Path, change.Before, change.After))
	}
	return phrase.Paragraphs("Your latest changes passed fewer tests than an earlier version, so they are undone in "+phrase.Listed(patch.Paths(undoing))+":",
		reply.Fence("diff", phrase.Excerpt(diff.String(), RecapRoom)), quoted("The checks of the files as they are now", report))
}
