package wire

import (
	"encoding/base64"

	"teamtui/agents/model"
	"teamtui/exec/picture"
)

// Content is a message's text or, if it has images, a list of parts, which many servers do not take.
// An image is given as a data URL.
func Content(m model.Message, textPart, imagePart func(string) any) any {
	if len(m.Images) == 0 {
		return m.Content
	}
	var parts []any
	if m.Content != "" {
		parts = append(parts, textPart(m.Content))
	}
	for _, image := range m.Images {
		parts = append(parts, imagePart("data:"+picture.MediaType(image)+";base64,"+base64.StdEncoding.EncodeToString(image)))
	}
	return parts
}
