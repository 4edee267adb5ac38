package wire

import (
	"crypto/sha256"
	"fmt"

	"teamtui/agents/model"
)

func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// Fingerprint names a tool result. Its call's id would not do, since some servers repeat those.
func Fingerprint(result model.Message) string { return digest(result.ToolCallID, result.Content) }

// CacheKey is the same for requests that begin alike, so that a provider can send them to the same cache.
func (r Request) CacheKey() string {
	if len(r.Messages) == 0 {
		return ""
	}
	return digest(r.Role, r.Messages[0].Content)
}

// portableID replaces another provider's call id. Nine letters and digits are all that the strictest takes.
func portableID(id string) string { return digest(id)[:9] }
