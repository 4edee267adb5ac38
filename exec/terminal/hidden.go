package terminal

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

// Hidden is what a terminal would mask, for text that passes through none. The longest part comes first.
type Hidden []string

// Hide takes the values of variables.
func Hide(variables map[string]string) (h Hidden) {
	for _, value := range variables {
		for _, part := range maskedParts(value) {
			// Python doubles backslashes in a repr, and a page escapes its text.
			h = append(h, part, strings.ReplaceAll(part, `\`, `\\`), html.EscapeString(part))
		}
	}
	slices.SortFunc(h, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(h)
}

// Mask puts MaskLabel in place of each part.
func (h Hidden) Mask(text string) string {
	for _, part := range h {
		text = strings.ReplaceAll(text, part, MaskLabel)
	}
	return text
}
