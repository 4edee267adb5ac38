package doctor

import (
	"os"
	"strings"
	"testing"

	"teamtui/exec/secret"
)

func TestRestrictedNamespacesGetAProfileToPaste(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	r := &report{Options: Options{Out: &out, Width: 30}, secrets: secret.New(nil)}
	r.begin()
	r.add(levelFinding("landlock", true))
	if got := out.String(); !strings.Contains(got, `"`+program+`" flags=(unconfined) {`) || !strings.Contains(got, "\nEND\nsudo apparmor_parser") {
		t.Errorf("got %s", got)
	}
	if levelFinding("namespaces", true).Commands+levelFinding("landlock", false).Commands != "" {
		t.Error("a profile is offered where it would not help")
	}
}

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
