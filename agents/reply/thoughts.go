package reply

import (
	"strings"

	"teamtui/agents/model"
	"teamtui/internal/phrase"
)

// thoughtEnd returns the tag that ends the thought with which a line starts, or "".
func thoughtEnd(line string) string {
	for _, tags := range model.ThinkingTags {
		if len(line) >= len(tags.Open) && strings.EqualFold(line[:len(tags.Open)], tags.Open) {
			return tags.Close
		}
	}
	return ""
}

// thoughtAt returns the reasoning that starts at line i, in which a model may draft blocks that it then drops.
// A tag that is never closed is a mere word. neverClosed remembers those, so that each is looked for once.
func (p page) thoughtAt(i int, neverClosed map[string]bool) (block, bool) {
	tag := thoughtEnd(p.text(i))
	if tag == "" || neverClosed[tag] {
		return block{}, false
	}
	for end := i; end < len(p.lines); end++ {
		// Within a line, the tag is more likely a string in some file.
		line := phrase.LowerASCII(p.text(end))
		if strings.HasPrefix(line, tag) || strings.HasSuffix(line, tag) || end == i && strings.Contains(line, tag) {
			return block{kind: thoughtBlock, first: i, open: i, close: end, last: end}, true
		}
	}
	neverClosed[tag] = true
	return block{}, false
}
