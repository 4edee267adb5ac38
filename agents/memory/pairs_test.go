package memory_test

import (
	"os"
	"strings"
	"testing"

	"teamtui/agents/memory"
)

// Each lesson is alone in its store, where rarity is of no help. Weights are tuned on the half "tune" only.
func TestLabelledPairs(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.txt")
	must(t, err)
	for _, half := range []string{"tune", "held"} {
		t.Run(half, func(t *testing.T) {
			var related, given, right float64
			for line := range strings.Lines(string(data)) {
				pair := strings.Split(strings.TrimSpace(line), " | ")
				if pair[0] != half {
					continue
				}
				store, _ := filled(t, memory.Lesson{Text: pair[3], Topic: pair[4]})
				got, want := recalled(t, store, "/shop", pair[2], "engineer") != "", pair[1] == "yes"
				related, given, right = related+count(want), given+count(got), right+count(got && want)
				if got != want {
					t.Logf("given is %v for %q", got, pair[2:])
				}
			}
			t.Logf("precision %v/%v, recall %v/%v", right, given, right, related)
			if right == 0 || right/given < 0.75 || right/related < 0.75 {
				t.Error("precision or recall is below 0.75")
			}
		})
	}
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
