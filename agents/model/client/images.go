package client

import (
	"slices"

	"teamtui/agents/model"
	"teamtui/exec/picture"
)

func hasImages(m model.Message) bool { return len(m.Images) > 0 }

// hasNewImages reports whether any came after the model's last reply.
func hasNewImages(r model.Request) bool {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == model.Assistant || hasImages(m) {
			return hasImages(m)
		}
	}
	return false
}

// withSmallImages is for plots, which a session keeps at the size at which they were drawn.
func withSmallImages(messages []model.Message) []model.Message {
	messages = slices.Clone(messages)
	for i, m := range messages {
		messages[i].Images = nil
		for _, image := range m.Images {
			messages[i].Images = append(messages[i].Images, picture.Shrunk(image))
		}
	}
	return messages
}
