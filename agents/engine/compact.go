package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/model"
)

// Overflowed answers CallModel when the conversation does not fit the model's window.
type Overflowed struct {
	Work
	Budget   int    // tokens to shorten it to
	Refusal  string // the provider's, if the call was made
	TextOnly bool   // the model gets no pictures, so they take no room
}

func (in Overflowed) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	if err != nil {
		return err
	}
	// Old pictures go first, and then old output: they can be had again, and what the role did and concluded cannot.
	hadPictures := !in.TextOnly && st.maskPictures(step, 1)
	messages := st.Roles[step.Role].Messages
	if in.TextOnly {
		messages = model.WithoutImages(messages)
	}
	event, what := compacted{Step: step.Name, Keep: len(messages) - 1}, outputLeftOut
	if hadPictures && tokensIn(messages) <= in.Budget {
		st.Emit(event)
		return nil
	}
	if event.Masked = brief.OldOutput(messages, in.Budget); len(event.Masked) > 0 {
		event.Mask = brief.OutputIsMasked
	}
	var uncounted [][]byte // the recap keeps them, since the human may switch the model
	if masked := event.of(messages); len(event.Masked) == 0 || tokensIn(masked) > in.Budget {
		recap := st.History(step).recap()
		if in.TextOnly {
			uncounted, recap.Images = recap.Images, nil
		}
		event.Middle, event.Keep = brief.Shorten(masked, recap, in.Budget)
		what = turnsLeftOut
	}
	switch {
	case tokensIn(event.of(messages)) < tokensIn(messages)*9/10:
		if len(uncounted) > 0 {
			event.Middle[0].Images = uncounted
		}
		event.Middle, event.Pictures = st.detachPictures(event.Middle)
		st.Emit(event)
		st.Notify(step, what.With())
	case in.Refusal == "" || hadPictures:
		st.Emit(compacted{Step: step.Name, Keep: len(messages) - 1}) // the estimate runs high, so it may yet fit
	default:
		st.Halt(step, tooLongToCompact.With(in.Refusal))
	}
	return nil
}

func tokensIn(messages []model.Message) int {
	return model.EstimateTokens(model.Request{Messages: messages})
}

func (h History) recap() brief.Recap {
	s := h.state
	recap := brief.Recap{
		Task: h.task(), IsAskedAlone: s.Job.Direct != "", Instructions: s.Job.Overview.Instructions,
		Files: slices.Concat(h.Files(), s.Steps[h.Step.Name].Draft.Paths()),
	}
	for _, document := range h.Documents() {
		recap.Documents = append(recap.Documents, brief.Handoff(document, s.authorOf(document)))
	}
	for _, entry := range h.Said() {
		recap.Said = append(recap.Said, brief.WithPictures(entry.Text, entry.Pictures))
	}
	recap.Images = s.filesOf(s.picturesIn(brief.WithPictures("", h.neededPictures())))
	for hooks := range hooksOf(h.Step) {
		if hooks.Recap != nil {
			hooks.Recap(s, h, &recap)
		}
	}
	return recap
}
