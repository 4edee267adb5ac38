package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// openTurn gives a role its first prompt of a turn.
func (st *Stepper) openTurn(step team.Step, requests []RerunRequest) {
	history, c := st.History(step), st.Roles[step.Role]
	opening := brief.Opening{Task: history.task(), IsNewJob: c.Job != st.Job.ID, Overview: history.Overview(), Inbox: c.Inbox, Orders: st.ordersFor(step)}
	event := prompted{Step: step.Name}
	if len(c.Messages) == 0 {
		event.System = brief.System(opening.Role, st.Team.Rules, st.Job.Request)
	}
	news := history.news(requests)
	for _, handoff := range news {
		event.Sent = append(event.Sent, handoff.ID)
	}
	news, opening.LeftOut = st.focused(step, requests, news)
	for _, handoff := range news {
		opening.News = append(opening.News, history.tell(handoff))
	}
	for _, request := range requests {
		opening.Reasons = append(opening.Reasons, request.Why)
	}
	for h := range hooksOf(step) {
		if h.Brief != nil {
			h.Brief(st, history, &opening)
		}
	}
	said := slices.Concat(opening.Reasons, opening.Inbox)
	if opening.IsNewJob {
		said = slices.Insert(said, 0, brief.WithPictures("", opening.Pictures))
	}
	event.Text, event.Pictures = opening.Text(), st.picturesIn(said...)
	st.Emit(event)
	st.limitPictures(step)
}

func (s *State) ordersFor(step team.Step) brief.Orders {
	switch c := s.Roles[step.Role]; {
	case s.Job.Direct != "":
		return brief.Alone
	case c.Job != s.Job.ID:
		return brief.InFull
	case s.Steps[step.Name].AnswerOnly:
		return brief.MayAnswer
	case slices.Contains(c.Briefed, step.Name):
		return brief.Again
	}
	return brief.InFull
}

// Prompt goes on with a turn.
func (st *Stepper) Prompt(step team.Step, text string) { st.PromptAgain(step, text, "") }

// PromptAgain is Prompt for a reply that is sent back.
func (st *Stepper) PromptAgain(step team.Step, text string, why SendingBack) {
	repeats, title := st.repeats(step), st.Team.Role(step.Role).Title
	if repeats >= loopIsNamedAt {
		text = phrase.Paragraphs(text, brief.InALoop(repeats))
	}
	text = phrase.Paragraphs(append([]string{text}, st.Roles[step.Role].Inbox...)...)
	st.Emit(prompted{Step: step.Name, Text: text, Back: why, Pictures: st.picturesIn(text)})
	st.limitPictures(step)
	if repeats >= loopIsPausedAt {
		st.Halt(step, stuckInLoop.With(title, repeats))
	} else if st.Steps[step.Name].Calls > maxCallsInTurn {
		st.Halt(step, tooManyCalls.With(title, maxCallsInTurn))
	}
}
