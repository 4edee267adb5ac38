package brief

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

const labelOpening = "[picture "

// PictureIsMasked follows a message whose pictures a compaction has taken out.
const PictureIsMasked = "[Its pictures are left out to save room.]"

// WithPictures follows a text with a label for each picture, which tells them apart in the order in which they are sent.
func WithPictures(text string, pictures []picture.Picture) string {
	for _, p := range pictures {
		if text != "" {
			text += "\n"
		}
		text += fmt.Sprintf("%s%s: %s, %dx%d]", labelOpening, p.ID, phrase.OneLine(p.Name+" "+p.Caption), p.Width, p.Height)
	}
	return text
}

// Labelled lists the IDs in the labels of some texts, each once.
func Labelled(texts ...string) (ids []string) {
	for _, text := range texts {
		for _, label := range strings.Split(text, labelOpening)[1:] {
			if id, _, isWhole := strings.Cut(label, ":"); isWhole && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// OldPictures lists the messages whose pictures can go: all but those that the role has yet
// to see, the latest few, and the last copy of each one that it needs.
func OldPictures(messages []model.Message, needed []picture.Picture) (indexes []int) {
	const latestKept = 2
	needed, later, isUnseen := slices.Clone(needed), 0, true
	for i, message := range slices.Backward(messages) {
		if isUnseen = isUnseen && message.Role != model.Assistant; len(message.Images) == 0 {
			continue
		}
		before, ids := len(needed), Labelled(message.Content)
		needed = slices.DeleteFunc(needed, func(p picture.Picture) bool { return slices.Contains(ids, p.ID) })
		if !isUnseen && later >= latestKept && len(needed) == before {
			indexes = append(indexes, i)
		}
		later += len(message.Images)
	}
	slices.Reverse(indexes)
	return indexes
}
