package engine

import (
	"slices"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

var questionAnswered = notice.Define("question_answered", "Answered. Write to @%v to go on from here; anything else goes to the team.")

// answersJob reports whether the job is only the human's question, and a reply its answer.
func (s *State) answersJob(step team.Step, draft record.Handoff, form Form) bool {
	isJustText := !form.IsWork || s.Job.Direct != "" && len(step.Headings) == 0 && !draft.Acts() && draft.Saves == ""
	isAlone := len(s.JobHandoffs()) == 0 && !slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
		return other.Name != step.Name && !s.Steps[other.Name].IsAtRest()
	})
	return isJustText && isAlone && !s.Accepted && draft.Prose != "" && reply.IsQuestion(s.Job.Request) && !reply.Asks(draft.Prose)
}

func (st *Stepper) endWithAnswer(step team.Step) {
	st.Emit(StepDropped{Step: step.Name})
	st.Emit(jobAnswered{})
	st.Notify(step, questionAnswered.With(step.Role))
}

// jobAnswered ends a job that has made nothing to accept.
type jobAnswered struct{}

func (jobAnswered) Apply(s *State) { s.Accepted, s.Job.Answered = true, true }
