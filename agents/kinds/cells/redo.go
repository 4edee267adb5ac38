package cells

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

const (
	redoHeading = "Redo"
	maxRedos    = 2 // of one task in a job
)

var (
	foundWrong  = notice.Define("task_found_wrong", "%v found %s wrong, so it is done again, with what needs it.")
	redoneOften = notice.Define("task_redone_often", "%s has been done again %d times already. Say how to go on.")
)

// taskRedone notes that a later cell showed a task's cell to be wrong.
type taskRedone struct {
	Step    string `json:"step"`
	Handoff int    `json:"handoff"` // of the wrong cell
	Reason  string `json:"reason,omitempty"`
}

func (e taskRedone) Apply(s *engine.State) {
	stateOf(s).Redone = append(slices.Clip(stateOf(s).Redone), e)
}

// taskToRedo is the first finished task that a reply names in the first line under the heading, or the zero Step.
func taskToRedo(s *engine.State, step team.Step, prose string) (task team.Step, reason string) {
	reason = reply.Sections(prose, s.Team.Terms([]string{redoHeading}))[redoHeading]
	line, _, _ := strings.Cut(reason, "\n")
	if reply.Choice(line, s.Team.Terms([]string{"none"})) != "" {
		return team.Step{}, ""
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		for _, task := range s.Team.Steps {
			if task.Task != nil && task.Name != step.Name && len(stateOf(s).Good[task.Name]) > 0 && strings.EqualFold(task.Task.ID, word) {
				return task, phrase.Excerpt(reason, record.CorrectionExcerpt)
			}
		}
	}
	return team.Step{}, ""
}

// redoEarlierTask sets the turn aside, with any cell that it gave, since that rests on the wrong one.
func redoEarlierTask(st *engine.Stepper, step team.Step, draft record.Handoff, _ []string) bool {
	task, reason := taskToRedo(st.State, step, draft.Prose)
	if task.Name == "" {
		return false
	}
	earlier := slices.DeleteFunc(slices.Clone(stateOf(st.State).Redone), func(redone taskRedone) bool { return redone.Step != task.Name })
	if len(earlier) >= maxRedos {
		st.SetDraft(step, record.Handoff{Prose: draft.Prose}, "")
		st.Offer(step, engine.Gate{Kind: engine.QuestionGate, Notice: redoneOften.With(task.Task.ID, maxRedos)})
		return true
	}
	st.Emit(taskRedone{Step: task.Name, Handoff: st.LastHandoff(task.Name).ID, Reason: reason})
	st.Notify(task, foundWrong.With(st.Team.Role(step.Role).Title, task.Task.ID))
	doAgain(st, step, task, brief.TaskFoundWrong(task.Task.ID, reason))
	return true
}

// doAgain has a finished task done anew, and after it the step that found it wanting.
func doAgain(st *engine.Stepper, finder, task team.Step, why string) {
	st.Tell(task.Role, why)
	if st.Steps[finder.Name].AnswerOnly {
		st.Emit(engine.StepDropped{Step: finder.Name})
	} else {
		st.Emit(engine.StepReset{Step: finder.Name})
	}
	st.Emit(engine.StepReset{Step: task.Name})
	st.Emit(engine.PhaseEntered{Step: task.Task.Of, Phase: engine.Joining})
}

// showSetbacks is for the mentor.
func showSetbacks(s *engine.State) record.Setbacks {
	if !s.Team.HasKernel() {
		return nil
	}
	setbacks := record.Setbacks{}
	latest := map[string]int{} // by step, its handoff
	handoffs := s.JobHandoffs()
	for _, run := range s.RunsSince(s.Job.ID) {
		for ; len(handoffs) > 0 && handoffs[0].ID < run.ID; handoffs = handoffs[1:] {
			latest[handoffs[0].Step] = handoffs[0].ID
		}
		if run.Kind == record.CellRun && run.Outcome != nil && run.Outcome.ExitCode != 0 && run.Outcome.Broken == 0 {
			setbacks[latest[run.Step]] = brief.CellMended(run.Command.Script, lastLine(run.Outcome.Text), codeOf(s, run.Step))
		}
	}
	for _, redone := range stateOf(s).Redone {
		setbacks[redone.Handoff] = brief.Failure(redone.Reason)
	}
	for _, handoff := range s.JobHandoffs() {
		if step := s.Team.Step(handoff.Step); givesAnswer(s, step) && isSentBack(s, step, handoff) {
			setbacks[handoff.ID] = brief.Failure(handoff.Prose)
		}
	}
	return setbacks
}

func lastLine(text string) string {
	return phrase.Excerpt(phrase.LastLine(text), brief.ShortestExcerpt)
}
