package engine

import (
	"errors"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

// shortenTo is the share of a conversation that the human's Compact aims to leave, in percent.
const shortenTo = 20

var conversationShortened = notice.Define("conversation_shortened", "The conversation of %v went from about %d tokens to %d.")

// Compact shortens the conversation of each role that is not working just now, as a full window would.
type Compact struct{}

func (Compact) Handle(st *Stepper) error {
	since := st.Seq
	for _, role := range st.Team.Roles {
		c, step := st.Roles[role.Name], st.latestStepOf(role.Name)
		if st.Job.Overview == nil || len(c.Messages) < 2 || step.Name == "" || st.isInMidCall(role.Name) {
			continue
		}
		before := model.EstimateTokens(model.Request{Messages: c.Messages})
		event, recap := shortened{Role: role.Name}, st.History(step).recap()
		recap.IsAskedAlone = recap.IsAskedAlone || st.Accepted || c.Job != st.Job.ID // it has no task now
		event.Middle, event.Keep = brief.Shorten(c.Messages, recap, before*shortenTo/100)
		if after := model.EstimateTokens(model.Request{Messages: event.of(c.Messages)}); after < before*9/10 {
			event.Middle, event.Pictures = st.detachPictures(event.Middle)
			st.Emit(event)
			st.Notify(step, conversationShortened.With(role.Title, before, after))
		}
	}
	if st.Seq == since {
		return errors.New("there is nothing to shorten: each conversation is short already, or its role is at work")
	}
	return nil
}

func (s *State) latestStepOf(role string) team.Step {
	if c := s.Roles[role]; c.Job == s.Job.ID && len(c.Briefed) > 0 {
		return s.Team.Step(c.Briefed[len(c.Briefed)-1])
	}
	return s.Team.FirstStepOf(role)
}

func (s *State) isInMidCall(role string) bool {
	return slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool {
		p := s.Steps[step.Name]
		_, pending := s.Roles[role].lastReply()
		return step.Role == role && (len(pending) > 0 || p.Phase.isActive() && p.Phase != Waiting && !p.IsHalted())
	})
}

// shortened is compacted for a role that waits for no call.
type shortened struct {
	Role   string          `json:"role"`
	Middle []model.Message `json:"middle"`
	Keep   int             `json:"keep"`

	Pictures [][]string `json:"pictures,omitempty"`
}

func (e shortened) of(messages []model.Message) []model.Message {
	return slices.Concat(messages[:1], e.Middle, messages[len(messages)-e.Keep:])
}

func (e shortened) Apply(s *State) {
	c := s.Roles[e.Role]
	e.Middle = s.attachPictures(e.Middle, e.Pictures)
	c.Messages = e.of(c.Messages)
}
