package client

import (
	"cmp"
	"net/http"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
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

func countImages(messages []model.Message) (count int) {
	for _, m := range messages {
		count += len(m.Images)
	}
	return count
}

const (
	aboutImageCount = `(at most|up to|maximum of|more than|limit of) \d+ image|too many images|(number of images|image count).*(exceed|limit|max)`
	imageLeftOut    = "\n\n(a picture is left out here, since the provider takes only a few)"
)

// sendsFewerImages halves their number if the server refuses that many, and reports whether it did.
func (d *dialect) sendsFewerImages(refusal *wire.Refusal, r wire.Request) bool {
	sent := countImages(r.Messages)
	if !d.images || sent < 2 || refusal.Status != http.StatusRequestEntityTooLarge && !wire.Matches(aboutImageCount, refusal.Message) {
		return false
	}
	d.mostImages = sent / 2
	return true
}

// withImagesFor leaves the latest images that a server takes. If those are several, one is the first, which is mostly the request's.
func (c *link) withImagesFor(d dialect, messages []model.Message) []model.Message {
	count, n := countImages(messages), 0
	if !d.images || count == 0 {
		return messages
	}
	most := cmp.Or(d.mostImages, count)
	first := min(most-1, 1)
	messages = slices.Clone(messages)
	for i, m := range messages {
		messages[i].Images = nil
		for _, image := range m.Images {
			if n++; n <= first || n > count-most+first {
				messages[i].Images = append(messages[i].Images, c.small(image))
			} else {
				messages[i].Content += imageLeftOut
			}
		}
	}
	return messages
}

// small is for plots, which a session keeps at the size at which they were drawn.
func (c *link) small(image []byte) []byte {
	if picture.IsSmall(image) {
		return image
	}
	id := picture.IDOf(image)
	if known, isKnown := c.shrunk.Load(id); isKnown {
		return known.([]byte)
	}
	if shrunk, err := picture.New("", image); err == nil {
		image = shrunk.Data
	}
	c.shrunk.Store(id, image)
	return image
}
