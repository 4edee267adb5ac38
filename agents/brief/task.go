package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

// Task is what a step asks of its role.
type Task struct {
	Step         team.Step
	Role         team.Role
	Request      string            // "" if it was for another role alone
	Pictures     []picture.Picture // that go with it
	IsNewProject bool
	IsBugFix     bool
	HasTests     bool
	Finished     []string // the IDs of the step's other tasks that are done

	isTerse bool
}

// Terse is the task as a small model gets it.
func (t Task) Terse() Task {
	t.Step.Prompt, t.Role.Constraints, t.isTerse = cmp.Or(t.Step.Terse, t.Step.Prompt), cmp.Or(t.Role.Terse, t.Role.Constraints), true
	return t
}

// Orders say how much of its task a role is told.
type Orders int

// The orders.
const (
	InFull     Orders = iota // the step's prompt, and the form of the reply
	Again                    // it has had them
	Alone                    // the human asks this role and no other
	MayAnswer                // it has a message, and its work is done
	Speak                    // the prompt, and its headings
	JustAnswer               // it has a message, and it is not its turn to speak
)

func (t Task) orders(orders Orders) string {
	switch orders {
	case Again:
		return fmt.Sprintf("Do your %s task again in the light of this, in the same form.", t.Step.Base())
	case Alone:
		return phrase.Paragraphs("The developer asks you alone. Do just that, or answer if it is a question.", t.testsAlone(), t.blockFormUnless(t.Role.Constraints))
	case MayAnswer:
		return "If this changes your work, give it again in its usual form. Otherwise just answer."
	case Speak:
		return phrase.Paragraphs(cmp.Or(t.Prompt(), "It is your turn."), t.headings())
	case JustAnswer:
		return "Answer the developer. The others do not hear this."
	}
	return phrase.Paragraphs(t.Prompt(), t.formOfReply())
}

// testsAlone is for a role that builds and can run commands. A small model has enough to do with the request.
func (t Task) testsAlone() string {
	if t.isTerse || !slices.Contains(t.Step.Produces, team.ProducesFiles) || t.Step.Keeps || !slices.Contains(t.Role.Tools, "run") {
		return ""
	}
	return "Nobody else tests this. If you change what code does, add tests that fail without your change, run them, and give their command in a block opened with ```sh check"
}

// assignment follows the step's prompt, so that all its tasks share a cacheable start.
func (t Task) assignment() string {
	if t.Step.Task == nil {
		return ""
	}
	return phrase.Paragraphs(t.sharedFiles(), finishedTasks(t.Finished), quoted("Do only task "+t.Step.Task.ID+", and no part of another", t.Step.Task.Text))
}

// sharedFiles is the same for every task that lists its files, and overrides what the step's prompt asks of one who does all the work.
func (t Task) sharedFiles() string {
	const notThereYet = "Other tasks' files may not be there yet."
	switch {
	case len(t.Step.Task.Files) > 0:
		return notThereYet + " Write only your own, and a README only if it is among them."
	case t.Step.RunsCells(): // they run one after another, in one kernel
		return ""
	}
	return notThereYet
}

// finishedTasks leaves it to the task list to name their files.
func finishedTasks(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "Finished, with their files in your copy: " + strings.Join(names, ", ") + "."
}

// formOfReply says what a short team file has left unsaid about the form of a reply.
func (t Task) formOfReply() string {
	said := t.Prompt() + t.Role.Constraints
	form := t.blockFormUnless(said)
	if slices.Contains(t.Step.Produces, team.ProducesChecks) && !strings.Contains(said, "sh check") {
		form += " Give the command that runs the tests in a block opened with ```sh check"
	}
	return phrase.Paragraphs(form, t.headings())
}

// headings asks for those that the team file has not.
func (t Task) headings() string {
	said := t.Prompt() + t.Role.Constraints
	var headings []string
	for _, heading := range t.Step.NeededHeadings(t.IsBugFix, nil) {
		if strings.Contains(said, "# "+heading) {
			continue
		}
		if choices := t.Step.Choices[heading]; len(choices) > 0 {
			heading += "\nOne word: " + strings.Join(choices, " or ") + "."
		}
		headings = append(headings, "## "+heading)
	}
	if len(headings) == 0 {
		return ""
	}
	return "Use these headings:\n" + strings.Join(headings, "\n")
}

func (t Task) blockFormUnless(said string) string {
	knowsFileForm := strings.Contains(said, "File: ") || strings.Contains(said, "path=")
	switch {
	case t.Step.RunsCells() && !strings.Contains(said, "python cell"):
		return cellForm
	case !t.Step.Stages(), t.Step.Loose, t.Step.RunsCells(), knowsFileForm:
		return ""
	}
	return "Give each file whole: a line `File: ` with its path, then its code block."
}
