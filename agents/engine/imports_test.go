package engine_test

import (
	osexec "os/exec"
	"regexp"
	"strings"
	"testing"
)

// The linter sees only direct imports.
func TestTheEngineImportsNothingHeavyEvenIndirectly(t *testing.T) {
	output, err := osexec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(output), "teamtui/agents/team\n") {
		t.Fatalf("%v: %s", err, output)
	}
	heavy := regexp.MustCompile(`(?m)^(net|net/http|os/exec|.*bbolt|teamtui/exec/(sandbox|kernel|terminal|workspace)|teamtui/agents/kinds.*)$`)
	if found := heavy.FindAllString(string(output), -1); found != nil {
		t.Errorf("it imports %q", found)
	}
}
