package brief

import (
	"fmt"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// What a role is told in mid-turn.
const (
	DraftDropped  = "Your changes are dropped, since the work that they rest on has changed. Give all of them again."
	CallNotMade   = "The turn ended before this call was made."
	CommandNotRun = "The command did not run."
	NoFileNamed   = "Your code names no file, so none of it can be saved. Start your reply with `File: ` and the file's path, then give its code block."
)

// SentBack asks for a reply to be mended. kept are the files of it that stand.
func SentBack(step team.Step, problems, kept []string) string {
	var next string
	if !step.Stages() {
		next = "Give the whole reply again, corrected."
	} else if len(kept) > 0 {
		next = fmt.Sprintf("These files are kept, so leave them out: %s. Give only what is missing or wrong.", phrase.Excerpt(strings.Join(kept, ", "), FailureExcerpt))
	}
	return phrase.Paragraphs(next, "Your reply cannot be used yet:\n"+phrase.Bullets(problems))
}

// MissingHeading is a problem with a reply.
func MissingHeading(heading string) string {
	return fmt.Sprintf("The heading `## %s` is missing.", heading)
}

// MissingChoice is a problem with a reply.
func MissingChoice(heading string, choices []string) string {
	return fmt.Sprintf("Under `## %s` write one word: %s.", heading, strings.Join(choices, " or "))
}

// KeptByAnother refuses a change to a test. disputes are the headings under which the role can object.
func KeptByAnother(path, keeper string, disputes []string) string {
	refusal := fmt.Sprintf("%s is refused: only %s and the developer can change it. Change the program instead", path, keeper)
	for _, heading := range disputes {
		refusal += fmt.Sprintf(", or, if the test is wrong, name it under `## %s` and quote the request", heading)
	}
	return refusal + "."
}

// WrittenByAnother refuses a tester's change to the program.
func WrittenByAnother(path, author string) string {
	return fmt.Sprintf("%s is refused: %s writes it. Give only test files.", path, author)
}

// OfAnotherTask refuses a change to a file that a parallel task has.
func OfAnotherTask(path, task string) string {
	return fmt.Sprintf("%s is refused: it belongs to task %s. Give only your own task's files.", path, task)
}

// CommandResult answers a `run` call, after which the role has this draft.
func CommandResult(step team.Step, draft record.Handoff, run *record.Run, canRead bool) string {
	o := run.Outcome
	if run.Command.Builtin && o.Ending == "" {
		return opening(run, canRead)
	}
	result := o.Summary()
	if page := firstPage(run, canRead); page != "" { // the first line's indent matters, as in git's status
		result += "\n\n" + strings.TrimLeft(phrase.LeadingSpace(o.Text), "\r\n") + page
	}
	return phrase.Paragraphs(result, changedNote(step, draft, o.Changed), leftNote(step, o.Left))
}

func changedNote(step team.Step, draft record.Handoff, paths []string) string {
	if len(paths) > 0 && !step.Stages() {
		return "It changed " + phrase.Listed(paths) + " in your copy only, which the developer never gets."
	}
	var joined, dropped, notes []string
	drafted := patch.ByPath(draft.Changes)
	for _, path := range paths {
		if _, isDrafted := drafted[path]; isDrafted {
			joined = append(joined, path)
		} else {
			dropped = append(dropped, path)
		}
	}
	if len(joined) > 0 {
		notes = append(notes, "It changed "+phrase.Listed(joined)+". That is now part of your work, unless you undo it.")
	}
	if len(dropped) > 0 {
		notes = append(notes, "Your work has no change to "+phrase.Listed(dropped)+": that is undone, or another's to write.")
	}
	return phrase.Paragraphs(notes...)
}

func leftNote(step team.Step, paths []string) string {
	if len(paths) == 0 || !step.Stages() {
		return ""
	}
	return "Not kept, being ignored files or copies of such: " + phrase.Listed(paths) + "."
}
