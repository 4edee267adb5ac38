package checks

import (
	"slices"
	"strings"
	"testing"
)

func TestACaseIsEditedIfOnlyItsLastParametersChange(t *testing.T) {
	old := []string{"t[--bound-Try --bind]", "t[--cat-Did you mean --count?]", "t[1-2-3]", "t[1-4-5]", "u[alone]", "u[x-1]"}
	for today, edited := range map[string]string{
		"t[--cat-Did you mean '--count'?]": "t[--cat-Did you mean --count?]",
		"t[1-2-4]":                         "t[1-2-3]",
		"t[1-9-3]|t[--dog-No]|v[x-2]":      "",
		"u[other]|u[x-2]":                  "u[x-1]",
	} {
		passing := slices.Sorted(strings.SplitSeq(today, "|"))
		for _, name := range old {
			if got := isEditedCase(name, old, passing); got != (name == edited) {
				t.Errorf("beside %q, %q is edited: %v", today, name, got)
			}
		}
	}
}
