package doctor

import (
	"strings"
	"testing"

	"teamtui/exec/secret"
)

func TestAKeyIsMaskedWhateverItsCharacters(t *testing.T) {
	const key = `sk-<a&b>\0123456789`
	for _, asJSON := range []bool{false, true} {
		var out strings.Builder
		r := &report{Options: Options{Out: &out, JSON: asJSON}, secrets: secret.New([]string{key})}
		r.begin()
		r.add(finding{Name: "model", Status: good, Detail: key, Remedy: "remove " + key})
		if got := out.String(); strings.Contains(got, "0123456789") || !strings.Contains(got, "remove [secret:") {
			t.Errorf("got %s", got)
		}
	}
}
