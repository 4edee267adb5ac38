package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

// Partials holds what each step's model has streamed so far, which stays in its pane if the call is cancelled.
type Partials map[string]Entry

// Message is the human's words, which panes show, and the files that roles get with them.
type Message struct {
	Text     string
	Files    []reply.File
	Pictures []picture.Picture // stored already
	Quoted   string            // a role's reply of which Text speaks
}

// Words is Text with what it quotes.
func (m Message) Words() string {
	if m.Quoted == "" {
		return m.Text
	}
	return m.Text + "\n\n" + m.Quoted
}

// Whole is the message as a role gets it.
func (m Message) Whole() string {
	words := brief.WithPictures(m.Words(), m.Pictures)
	if len(m.Files) == 0 {
		return words
	}
	return phrase.LeadingSpace(m.Text) + reply.Format(words, m.Files, nil)
}

// KindHears reports whether the step's kind has dealt with a message for its role.
func (st *Stepper) KindHears(step team.Step, said Message, partials Partials) bool {
	return anyHook(step, func(h *Hooks) bool { return h.Hear != nil && h.Hear(st, step, said, partials) })
}

// KindIntercepts reports whether a kind has dealt with a message, or refused it.
func (st *Stepper) KindIntercepts(said Message) (bool, error) {
	for i := range kinds {
		if intercept := kinds[i].Intercept; intercept != nil {
			if isTaken, err := intercept(st, said); isTaken {
				return true, err
			}
		}
	}
	return false, nil
}

// AnswerFromInbox closes the gate of a question whose answer its role has been told.
func (st *Stepper) AnswerFromInbox(gate Gate) {
	st.Emit(gateClosed{Gate: gate.ID, How: byRejection})
	st.Emit(Drafted{Step: gate.Step})
	st.Prompt(st.Team.Step(gate.Step), "")
}

// TellPrivately gives a message to a step's role, and to no other.
func (st *Stepper) TellPrivately(step team.Step, said Message) {
	st.Emit(shown{Entry{Kind: HumanEntry, Role: step.Role, Step: step.Name, Text: said.Text, Pictures: said.Pictures, Private: true}})
	st.Tell(step.Role, brief.FromDeveloper(said.Whole()))
}

// Calling lists the steps in which a role, or with "" any role, waits for its model.
func (s *State) Calling(role string) []team.Step {
	return slices.DeleteFunc(slices.Clone(s.Team.Steps), func(step team.Step) bool {
		p := s.Steps[step.Name]
		return p.Phase != Calling || p.IsHalted() || role != "" && step.Role != role
	})
}

// CancelCalls keeps in the panes what a role, or with "" any role, had streamed.
func (st *Stepper) CancelCalls(role string, partials Partials) {
	for _, step := range st.Calling(role) {
		if partial := partials[step.Name]; partial.Text != "" || partial.Reasoning != "" {
			partial.Kind, partial.Role, partial.Step = PartialEntry, step.Role, step.Name
			st.Emit(shown{partial})
		}
	}
}

// RestartCalls asks again with the new message, since a reply written without it would be thrown away.
func (st *Stepper) RestartCalls(role string) bool {
	steps := st.Calling(role)
	for _, step := range steps {
		st.Prompt(step, "")
	}
	return len(steps) > 0
}
