package record

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// So many tests or gaps are named in one list, and the rest are counted.
const maxNamed = 20

// Markdown is the text of the acceptance gate.
func (e Evidence) Markdown() string {
	var criteria, checks []string
	for _, criterion := range e.Criteria {
		criteria = append(criteria, criterion.markdown())
	}
	for i, check := range e.Checks {
		checks = append(checks, check.markdown(i))
	}
	var screenshots []string
	for _, shot := range e.Screenshots {
		screenshots = append(screenshots, shot.markdown())
	}
	files := patch.Paths(e.Changes)
	section := func(heading, body string) string {
		if strings.Trim(body, "- ") == "" {
			return ""
		}
		return "## " + heading + "\n" + body
	}
	if e.NeedsNoCheck {
		return phrase.Paragraphs(e.Document, section("Look out", phrase.Bullets(e.Flags)), section("Criteria", phrase.Bullets(criteria)),
			section("Files", phrase.Bullets(files)), section("Screenshots", phrase.Bullets(screenshots)), section("Cost", DescribeUsage(e.Usage)))
	}
	program := ""
	if e.Program != "" {
		program = reply.Fence("sh", cmp.Or(e.Outside, e.Program))
	}
	return phrase.Paragraphs(e.Summary(), section("Look out", phrase.Bullets(e.Flags)), section("Criteria", phrase.Bullets(criteria)),
		section("Checks", phrase.Paragraphs(checks...)), section("Pages", e.Pages.markdown()), section("What the tests miss", e.gapsMarkdown()), section("Files", phrase.Bullets(files)), section("Left behind", phrase.Listed(e.Left)),
		section("Start it with", program), section("Notebook", e.Notebook), section("Screenshots", phrase.Bullets(screenshots)),
		section("Report", e.Results.Report), section("Dropped from the data", phrase.Bullets(e.droppedMarkdown())), section("For the toolbox", phrase.Bullets(e.offersMarkdown())),
		e.Findings, e.Review, section("Cost", DescribeUsage(e.Usage)))
}

// markdown has the ID, so that a new look of the same page is new evidence.
func (s Screenshot) markdown() string {
	line := Code(strings.TrimSpace(s.Name+" "+s.Caption)) + " (picture " + s.ID + ")"
	if s.Outdated {
		line += ", taken before the last change"
	}
	return line
}

func (c CriterionResult) markdown() string {
	line := fmt.Sprintf("%s **%s** %s: %s", c.Result.Mark(), c.ID, c.Result, c.Text)
	for _, i := range c.Checks {
		line += fmt.Sprintf(" (check %d)", i+1)
	}
	var details []string
	for _, test := range c.Tests {
		details = append(details, string(test.Status)+": "+Code(test.Name))
	}
	if details = firstOf(details); c.Seen != nil {
		details = append(details, "seen to fail: "+c.Seen.String())
	} else if c.Detail != "" {
		details = append(details, c.Detail)
	}
	return strings.Join(append([]string{line}, details...), "\n  - ")
}

func (c CheckResult) markdown(index int) string {
	text := fmt.Sprintf("%s Check %d %s\n%s", c.Result.Mark(), index+1, c.Outcome(), reply.Fence(LanguageOf(c.Command), c.Command.Script))
	if skips := c.Skips(); len(skips) > 0 {
		text += "\n" + phrase.Bullets(skips)
	}
	if len(c.Allowed) > 0 {
		text += "\n- gone, as you allowed: " + phrase.Listed(c.Allowed)
	}
	return text
}

// Skips gives a line for each reason why tests were skipped.
func (c CheckResult) Skips() (lines []string) {
	var reasons []string
	names := map[string][]string{}
	for _, test := range c.Skipped {
		if names[test.Message] == nil {
			reasons = append(reasons, test.Message)
		}
		names[test.Message] = append(names[test.Message], Code(test.Name))
	}
	for _, reason := range reasons {
		line := "skipped: " + phrase.Listed(names[reason])
		if reason != "" {
			line += " (" + reason + ")"
		}
		lines = append(lines, line)
	}
	return firstOf(lines)
}

func (e Evidence) gapsMarkdown() string {
	lines := DescribeGaps(e.Gaps)
	if e.MoreGaps {
		lines = append(lines, "Not all changed lines could be tried.")
	}
	return phrase.Bullets(lines)
}

// DescribeGaps gives a line for each break that no test caught, and for each file's lines that none ran.
func DescribeGaps(gaps []Gap) (lines []string) {
	var paths []string
	unrun := map[string][]string{}
	for _, gap := range gaps {
		switch {
		case gap.Broken == Deleted:
			lines = append(lines, fmt.Sprintf("%s:%d: no test notices when %s is deleted", gap.Path, gap.Line, Code(gap.Code)))
		case gap.Broken != "":
			lines = append(lines, fmt.Sprintf("%s:%d: no test notices when %s becomes %s", gap.Path, gap.Line, Code(gap.Code), Code(gap.Broken)))
		default:
			if unrun[gap.Path] == nil {
				paths = append(paths, gap.Path)
			}
			unrun[gap.Path] = append(unrun[gap.Path], strconv.Itoa(gap.Line))
		}
	}
	for _, path := range paths {
		lines = append(lines, fmt.Sprintf("%s: no test runs line %s", path, strings.Join(unrun[path], ", ")))
	}
	return lines
}

func firstOf(lines []string) []string {
	if len(lines) <= maxNamed {
		return lines
	}
	return append(lines[:maxNamed:maxNamed], fmt.Sprintf("and %d more", len(lines)-maxNamed))
}

// Code is a markdown span that holds any text, on one line.
func Code(text string) string {
	marks := "`"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	if text = phrase.OneLine(text); len(marks) > 1 {
		text = " " + text + " "
	}
	return marks + text + marks
}
