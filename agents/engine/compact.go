package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// Overflowed answers CallModel when the conversation does not fit the model's window.
type Overflowed struct {
	Work
	Budget  int    // tokens to shorten it to
	Refusal string // the provider's, if the call was made
}

func (in Overflowed) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err != nil {
		return err
	}
	messages := st.Roles[step.Role].Messages
	event := st.compaction(step, in.Budget)
	shorter := slices.Concat(messages[:1], event.Middle, messages[len(messages)-event.Keep:])
	switch {
	case tokensOf(shorter...) < tokensOf(messages...)*9/10:
		st.Emit(event)
		st.Notify(step, turnsLeftOut.With())
	case in.Refusal == "":
		st.Emit(compacted{Step: step.Name, Keep: len(messages) - 1}) // the estimate runs high, so it may yet fit
	default:
		st.Halt(step, tooLongToCompact.With(in.Refusal))
	}
	return nil
}

func tokensOf(messages ...model.Message) int {
	return model.EstimateTokens(model.Request{Messages: messages})
}

// compaction keeps a recap and as many of the latest messages as fit. It calls
// no model, so it costs nothing and cannot misquote.
func (s *State) compaction(step team.Step, budget int) compacted {
	messages := s.Roles[step.Role].Messages
	recap := model.Message{Role: model.User, Content: s.History(step).recap()}
	room := budget - tokensOf(messages[0], recap)
	start, last := len(messages), 0
	for i := len(messages) - 1; i > 1 && (room >= 0 || last == 0); i-- {
		room -= tokensOf(messages[i])
		// Results cannot be parted from their calls.
		if messages[i].Role != model.ToolResult {
			if last = max(last, i); room >= 0 {
				start = i
			}
		}
	}
	if start < len(messages) {
		return compacted{Step: step.Name, Middle: []model.Message{recap}, Keep: len(messages) - start}
	}
	latest := slices.Clone(messages[max(last, 1):])
	share := (budget - tokensOf(messages[0], recap)) / len(latest)
	for i, message := range latest {
		if tokens := tokensOf(message); tokens > share {
			latest[i].Content = phrase.Excerpt(message.Content, max(len(message.Content)*share/tokens, brief.ShortestExcerpt))
		}
	}
	return compacted{Step: step.Name, Middle: append([]model.Message{recap}, latest...)}
}

func (h History) recap() string {
	s := h.state
	recap := brief.Recap{
		Task: h.task(), IsAskedAlone: s.Job.Direct != "", Instructions: s.Job.Overview.Instructions,
		Files: slices.Concat(h.Files(), s.Steps[h.Step.Name].Draft.Paths()),
	}
	for _, document := range h.Documents() {
		recap.Documents = append(recap.Documents, brief.Handoff(document, s.Team.Role(document.Role).Title))
	}
	for _, entry := range h.Said() {
		recap.Said = append(recap.Said, entry.Text)
	}
	for hooks := range hooksOf(h.Step) {
		if hooks.Recap != nil {
			hooks.Recap(s, h, &recap)
		}
	}
	return recap.Text()
}
