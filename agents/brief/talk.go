package brief

import "fmt"

// SpeakingAs tells one of several copies of a role which it is.
func SpeakingAs(title string) string { return "You speak as " + title + "." }

// Round tells a speaker how far a talk of a set length has come.
func Round(round, of int) string {
	if round > of {
		return "This is an extra round, and the last."
	}
	return fmt.Sprintf("This is round %d of %d.", round, of)
}
