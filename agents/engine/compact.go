package engine

import (
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/team"
)

// Below this, a shortened message says too little to work on.
const shortestExcerpt = 400

// Overflowed answers CallModel when the conversation does not fit the model's window.
type Overflowed struct {
	Work
	Budget  int    // tokens to shorten it to
	Refusal string // the provider's, if the call was made
}

func (in Overflowed) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Calling)
	if err != nil {
		return err
	}
	messages := st.Roles[step.Role].Messages
	event := st.compaction(step, in.Budget)
	shorter := slices.Concat(messages[:1], event.Middle, messages[len(messages)-event.Keep:])
	switch {
	case tokensOf(shorter...) < tokensOf(messages...)*9/10:
		st.emit(event)
		st.show(NoticeEntry, step, "Earlier turns were left out to fit the model's window. The request and the approved documents stay word for word.")
	case in.Refusal == "":
		st.emit(compacted{Step: step.Name, Keep: len(messages) - 1}) // the estimate runs high, so it may yet fit
	default:
		st.halt(step, in.Refusal+" Even the request and the approved documents alone are too long; shorten them, or switch to a model with a larger window.")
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
	recap := model.Message{Role: model.User, Content: s.recap(step)}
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
			latest[i].Content = excerpt(message.Content, max(len(message.Content)*share/tokens, shortestExcerpt))
		}
	}
	return compacted{Step: step.Name, Middle: append([]model.Message{recap}, latest...)}
}

// recap is all that a role must not forget.
func (s *State) recap(step team.Step) string {
	parts := []string{"Earlier turns are left out to save room. Read a file again before you change it.", s.requestFor(step)}
	for _, document := range s.Documents() {
		parts = append(parts, s.present(document))
	}
	if variables := s.Variables(); len(variables) > 0 {
		parts = append(parts, "The kernel holds:\n"+describeVariables(variables))
	}
	var said, written []string
	for _, entry := range s.Entries {
		if entry.ID > s.Job.ID+1 && entry.Kind == HumanEntry && (entry.Role == "" || entry.Role == step.Role) {
			said = append(said, entry.Text)
		}
	}
	if len(said) > 0 {
		parts = append(parts, "The developer has said since:\n"+bullets(said))
	}
	if written = slices.Concat(s.Watched(), s.Steps[step.Name].Draft.Paths()); len(written) > 0 {
		parts = append(parts, "Files that the team has written or that you have staged:\n"+excerpt(bullets(written), failureExcerpt))
	}
	if s.Job.Direct == "" {
		parts = append(parts, "Your task:\n"+s.promptOf(step), assignment(step))
	}
	return paragraphs(append(parts, s.Job.Overview.Instructions)...)
}
