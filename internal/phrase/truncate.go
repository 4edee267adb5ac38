package phrase

import "strings"

// Truncate keeps a text's first size bytes, in whole characters. A text that is cut ends with an ellipsis and a newline.
func Truncate(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…\n"
}
