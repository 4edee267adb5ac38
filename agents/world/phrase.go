package world

import "fmt"

// Phrase is a format in English and in Chinese. A game keeps the language of its request, whatever the screen's is.
type Phrase [2]string

// In fills it in for a request's language.
func (p Phrase) In(language string, args ...any) string {
	if language == "zh" {
		return fmt.Sprintf(p[1], args...)
	}
	return fmt.Sprintf(p[0], args...)
}
