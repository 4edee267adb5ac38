package brief

import (
	"slices"

	"teamtui/agents/model"
	"teamtui/internal/phrase"
)

// Recap is all that a role must not forget when its earlier turns are left out.
type Recap struct {
	Task
	IsAskedAlone bool
	Documents    []string
	Said         []string // by the human, since the request
	Files        []string
	Instructions string   // the project's
	Images       [][]byte // of the request, and of Said
}

func (r Recap) text() string {
	leftOut := "Earlier turns are left out to save room."
	if r.Step.Stages() || len(r.Role.Tools) > 0 {
		leftOut += " Read a file again before you change it."
	}
	parts := []string{leftOut, request(WithPictures(r.Request, r.Pictures))}
	parts = append(parts, r.Documents...)
	if len(r.Said) > 0 {
		parts = append(parts, "The developer has said since:\n"+phrase.Bullets(r.Said))
	}
	if len(r.Files) > 0 {
		parts = append(parts, "Files that you or the team have written:\n"+phrase.Excerpt(phrase.Bullets(r.Files), FailureExcerpt))
	}
	if !r.IsAskedAlone {
		parts = append(parts, "Your task:\n"+r.Prompt(), r.assignment())
	}
	return phrase.Paragraphs(append(parts, r.Instructions)...)
}

func tokensOf(messages ...model.Message) int {
	return model.EstimateTokens(model.Request{Messages: messages})
}

// Shorten fits a conversation into a budget of tokens. It is then its system prompt, middle, and its last
// keep messages. No model is called, so it costs nothing and cannot misquote.
func Shorten(messages []model.Message, r Recap, budget int) (middle []model.Message, keep int) {
	recap := model.Message{Role: model.User, Content: r.text(), Images: r.Images}
	room := budget - tokensOf(messages[0], recap)
	start, last := len(messages), 0
	for i := len(messages) - 1; i > 1 && (room >= 0 || last == 0); i-- {
		room -= tokensOf(messages[i])
		// Results cannot be parted from their calls.
		if messages[i].Role != model.ToolResult {
			last = max(last, i)
			if room >= 0 {
				start = i
			}
		}
	}
	if start < len(messages) {
		return []model.Message{recap}, len(messages) - start
	}
	latest := slices.Clone(messages[max(last, 1):])
	share := (budget - tokensOf(messages[0], recap)) / len(latest)
	for i, message := range latest {
		if tokens := tokensOf(message); tokens > share {
			latest[i].Content = phrase.Excerpt(message.Content, max(len(message.Content)*share/tokens, ShortestExcerpt))
		}
	}
	return append([]model.Message{recap}, latest...), 0
}
