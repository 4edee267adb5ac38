package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/project"
)

const (
	maxCallsInTurn = 40
	maxSentBack    = 2 // for faulty blocks; a reply that only lacks something goes back once
)

// Surveyed answers Survey.
type Surveyed struct {
	Work
	Overview Overview
}

func (in Surveyed) handle(st *stepper) error {
	if in.ID() != st.Job.ID || st.Job.Overview != nil {
		return ErrStale
	}
	st.emit(surveyed{in.Overview})
	return nil
}

// Replied answers CallModel. The reply is stored before it is read, so that it is never paid for twice.
type Replied struct {
	Work
	Reply   model.Reply
	Elapsed time.Duration
}

func (in Replied) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Calling)
	if err == nil {
		st.emit(replied{Step: step.Name, Reply: in.Reply, Elapsed: in.Elapsed})
	}
	return err
}

// Equipped answers CallModel with tools that the role should hear of first.
type Equipped struct {
	Work
	Names []string
	Offer string
}

func (in Equipped) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Calling)
	if err == nil {
		st.show(NoticeEntry, step, "Offered from the toolbox: "+strings.Join(in.Names, ", ")+".")
		st.prompt(step, in.Offer)
	}
	return err
}

// CallFailed answers CallModel when the client has given up.
type CallFailed struct {
	Work
	Reason string
}

func (in CallFailed) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Calling)
	if err == nil {
		st.stopTurn(step, in.Reason)
	}
	return err
}

// Staged answers Stage.
type Staged struct {
	Work
	Draft    Handoff
	Problems []string // with blocks, addressed to the role
	Unnamed  bool     // the reply has source files that name no path
	Answers  []Answer
	Read     map[string]string // contents that the role is being given
	External bool              // staging paused at a call of an MCP tool
	RunCall  string            // the `run` call at which staging paused
	Run      reply.Command     // its command
}

func (in Staged) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Staging)
	if err != nil {
		return err
	}
	message, _ := st.Roles[step.Role].lastReply()
	if len(message.ToolCalls) == 0 && !step.Stages() { // what its commands changed ends with its turn
		in.Draft.Changes, in.Draft.Left = nil, nil
	}
	draft, refusals := st.withoutRefused(step, in.Draft)
	problems := slices.Concat(in.Problems, refusals)
	if !step.RunsCells() && slices.ContainsFunc(draft.Commands, isCell) {
		draft.Commands = slices.DeleteFunc(slices.Clone(draft.Commands), isCell)
		problems = append(problems, "There is no kernel here, so a cell cannot run; give a file instead.")
	}
	if len(in.Answers)+len(in.Read) > 0 {
		st.emit(answered{Step: step.Name, Answers: in.Answers, Read: in.Read})
	}
	if len(message.ToolCalls) == 0 {
		if p := st.Steps[step.Name]; in.Unnamed && len(draft.Changes) == 0 && p.SentBack == 0 && !step.RunsCells() && !p.Wrote && !p.Aside && st.Job.Direct == "" {
			problems = append(problems, "Your code names no file, so none of it can be saved. Start your reply with `File: ` and the file's path, then give its code block.")
		}
		st.judge(step, draft, problems, message.Content)
		return nil
	}
	st.tellLater(step, problems)
	if in.RunCall == "" {
		if st.draft(step, draft, ""); in.External {
			st.offerCall(step, Gate{})
		} else {
			st.prompt(step, "")
		}
		return nil
	}
	st.offerCommand(step, draft, in.RunCall, in.Run)
	return nil
}

func bullets(items []string) string { return "- " + strings.Join(items, "\n- ") }

// judge sends a finished reply back to its role, or on to a gate.
func (st *stepper) judge(step team.Step, draft Handoff, problems []string, text string) {
	if step.Kind == team.Reflection {
		st.judgeLessons(step, draft)
		return
	}
	if len(problems) == 0 && st.offerUnmarked(step, draft) {
		return
	}
	p := st.Steps[step.Name]
	grew := len(draft.Changes) > len(p.Draft.Changes)
	hasForm, missing := st.formOf(step, draft)
	isAnswer := p.Aside || st.Job.Direct != ""
	if !hasForm && len(problems) > 0 || !hasForm && len(p.Draft.Prose) > 0 {
		draft.Prose = text
	}
	if hasForm {
		draft = st.withKernel(step, st.withSuite(step, draft))
		// An answer to the human must not take the place of a saved document.
		if !isAnswer || len(st.Team.Sections(step, draft.Prose)) >= len(step.Headings) {
			draft.Saves = step.Saves
		}
	}
	st.draft(step, draft, "")
	switch cut := st.Roles[step.Role].Cut; {
	case len(problems) > 0 && (p.SentBack < maxSentBack || cut && grew):
		st.sendBack(step, problems, forFaults)
	case len(problems) == 0 && hasForm && len(missing) > 0 && !p.Reminded:
		st.sendBack(step, missing, forOmissions)
	case (!hasForm || step.Talks && !draft.acts()) && len(problems) == 0 && p.Aside:
		st.emit(stepDropped{Step: step.Name})
	case !hasForm && len(problems) == 0:
		st.offer(step, Gate{Kind: QuestionGate})
	case len(problems)+len(missing) == 0:
		st.offer(step, Gate{Kind: HandoffGate, Held: isAnswer && draft.Saves != "" && len(step.Headings) == 0})
	default:
		// Work without a check may go on, since acceptance shows that it has none.
		held := len(problems) > 0 || len(step.Headings) > 0
		notice := "Sent back, and still not right:\n" + bullets(slices.Concat(problems, missing))
		st.offer(step, Gate{Kind: HandoffGate, Held: held, Notice: notice})
	}
}

func (st *stepper) sendBack(step team.Step, problems []string, why sendingBack) {
	st.show(NoticeEntry, step, "Sent back:\n"+bullets(problems))
	var next string
	if !step.Stages() {
		next = "Give the whole reply again, corrected."
	}
	if paths := st.Steps[step.Name].Draft.Paths(); len(paths) > 0 && step.Stages() {
		next = fmt.Sprintf("These files are kept, so leave them out: %s. Give only what is missing or wrong.", excerpt(strings.Join(paths, ", "), failureExcerpt))
	}
	st.promptAgain(step, paragraphs(next, "Your reply cannot be handed on yet:\n"+bullets(problems)), why)
}

// askForCheck shows the likely answer, since small models follow an example and not a description.
func (s *State) askForCheck(draft Handoff) string {
	likely := project.Tests(draft.Paths(), func(path string) (string, bool) {
		i := slices.Index(draft.Paths(), path)
		if i < 0 || i >= len(draft.Changes) {
			return "", false
		}
		return draft.Changes[i].After, true
	})
	info := "sh check"
	for _, criterion := range s.Criteria {
		info += " " + criterion.ID
	}
	return "The check is missing. Give the command that runs the tests, with only the criteria that they cover, in this form:\n" +
		reply.Fence(info, cmp.Or(likely, s.Job.Overview.Tests, "the command"))
}

// formOf reports whether a draft has anything of the form that the step expects, and what it lacks.
func (s *State) formOf(step team.Step, draft Handoff) (hasForm bool, missing []string) {
	sections := s.Team.Sections(step, draft.Prose)
	for _, heading := range step.Headings {
		section, present := sections[heading]
		hasForm = hasForm || present
		choices := step.Choices[heading]
		decides := slices.ContainsFunc(step.Routes, func(route team.Route) bool { return route.When != nil && route.When.Heading == heading })
		if decides = decides || heading == step.Votes; !present {
			missing = append(missing, fmt.Sprintf("The heading `## %s` is missing.", heading))
		} else if decides && len(choices) > 0 && reply.Choice(section, s.Team.Terms(choices)) == "" {
			missing = append(missing, fmt.Sprintf("Under `## %s` write one word: %s.", heading, strings.Join(choices, " or ")))
		}
	}
	hasForm = hasForm || draft.acts() || s.Steps[step.Name].Wrote ||
		slices.ContainsFunc(step.Routes, func(route team.Route) bool {
			return route.When != nil && s.Job.Direct == "" && s.fits(route, step, draft)
		}) ||
		(step.Talks || len(step.Headings) == 0 && !step.Stages()) && draft.Prose != ""
	hasCheck := slices.ContainsFunc(draft.Commands, isCheck) ||
		slices.ContainsFunc(s.Checks, func(check Check) bool {
			return check.Role == step.Role && check.Job == s.Job.ID && check.claims()
		})
	if slices.Contains(step.Produces, team.ProducesChecks) && !hasCheck {
		missing = append(missing, s.askForCheck(draft))
	}
	if step.RunsCells() {
		hasForm, missing = hasForm || strings.Contains(draft.Prose, "```python") && !s.Steps[step.Name].Reminded && !s.Steps[step.Name].Aside && s.Job.Direct == "", append(missing, cellOmissions(draft)...)
	}
	if s.Job.Direct != "" && (!step.RunsCells() || draft.acts()) {
		return hasForm, nil
	}
	return hasForm, missing
}
