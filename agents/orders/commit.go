package orders

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

var hooksRefused = notice.Define("hooks_refused", "The git hooks refused the commit:\n%s")

// HooksRefused shows what the repository's hooks printed. The roles that write files get it with their next turn.
type HooksRefused struct{ Output string }

func (in HooksRefused) Handle(st *engine.Stepper) error {
	st.Notify(team.Step{}, hooksRefused.With(phrase.Excerpt(in.Output, brief.FailureExcerpt)))
	text := brief.HooksRefused(in.Output)
	for _, step := range st.Team.Steps {
		if step.Stages() && !step.Blind && st.Team.Role(step.Role).Sees == nil && !slices.Contains(st.Roles[step.Role].Inbox, text) {
			st.Tell(step.Role, text)
		}
	}
	return nil
}

// Spent counts a call outside any turn, such as that for a commit's message, with a role's own.
type Spent struct {
	Role  string      `json:"role"`
	Usage model.Usage `json:"usage"`
}

func (in Spent) Handle(st *engine.Stepper) error {
	st.Emit(in)
	return nil
}

func (in Spent) Apply(s *engine.State) {
	if c := s.Roles[in.Role]; c != nil {
		c.Usage = c.Usage.Plus(in.Usage)
	}
}
