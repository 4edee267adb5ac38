package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/exec/picture"
)

const (
	// maxText bounds what a role gets from one call.
	maxText = 48_000
	// maxMessage bounds what is held in memory of one answer.
	maxMessage = 16 << 20
)

// Result is what a role gets of a call.
type Result struct {
	Text     string
	Pictures []picture.Picture
}

// resultOf names sounds, other blobs and the images that cannot be shown, without their bytes.
func resultOf(tool string, result *sdk.CallToolResult) Result {
	var parts []string
	var pictures []picture.Picture
	blob := func(what, mimeType string, data []byte) string {
		if !strings.HasPrefix(mimeType, "image/") || result.IsError || len(pictures) == picture.MaxAtOnce {
			return notShown(what, mimeType, data)
		}
		p, err := picture.New(tool, data)
		if err != nil {
			return notShown(what, mimeType, data) + " " + err.Error()
		}
		pictures = append(pictures, p)
		return "[" + what + "]"
	}
	for _, content := range result.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, c.Text)
		case *sdk.ImageContent:
			parts = append(parts, blob("image", c.MIMEType, c.Data))
		case *sdk.AudioContent:
			parts = append(parts, notShown("audio", c.MIMEType, c.Data))
		case *sdk.ResourceLink:
			parts = append(parts, fmt.Sprintf("[link to %s: %s]", c.Name, c.URI))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil && len(r.Blob) > 0 {
				parts = append(parts, blob(r.URI, r.MIMEType, r.Blob))
			} else if r != nil {
				parts = append(parts, "["+r.URI+"]\n"+r.Text)
			}
		}
	}
	// Servers repeat structured content as text, or repeat their blobs in it.
	if len(parts) == 0 && result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent) // It was read from JSON.
		return Result{Text: string(data)}
	}
	return Result{cmp.Or(strings.Join(parts, "\n"), "[no output]"), pictures}
}

func notShown(what, mimeType string, data []byte) string {
	return fmt.Sprintf("[%s, %s, %d bytes, not shown]", what, mimeType, len(data))
}

// bound keeps the start and the end of a text that is over the limit.
func bound(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	note := fmt.Sprintf("\n[the middle of %d bytes is left out]\n", len(text))
	half := (limit - len(note)) / 2
	return strings.ToValidUTF8(text[:half]+note+text[len(text)-half:], "")
}
