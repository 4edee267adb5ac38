package script

import (
	"cmp"
	"os"
	osexec "os/exec"
	"strings"
	"testing"
)

// OLD_BASH may name a bash 3.2. With a later one, this shows that the rewriting does no harm.
func TestFailedTestsEndAScriptUnderOldBash(t *testing.T) {
	bash, err := osexec.LookPath(cmp.Or(os.Getenv("OLD_BASH"), "/bin/bash"))
	if err != nil {
		t.Skip(err)
	}
	for script, goesOn := range map[string]bool{
		"[[ 1 = 2 ]]": false, "(( 0 ))": false, "true && [[ é = e ]] # no": false, "f() { [[ -z x ]]; :; }; f": false,
		"for i in 1; do ((i == 2)); done": false, "cat <<E; [[ $(echo 1) = 2 ]] 2>&1\n[[ x ]]\nE": false,
		"[[ 1 = 1 ]]; ((1))": true, "[[ 1 = 2 ]] && exit 1": true, "! [[ 1 = 1 ]]": true, "[[ 1 = 2 ]] || :": true,
		"if [[ 1 = 2 ]]; then exit 1; fi; while ((0)); do :; done": true,
		"[[ ab =~ a(b) ]]; [ ${BASH_REMATCH[1]} = b ]":             true,
	} {
		output, _ := osexec.Command(bash, "-e", "-c", ForOldBash(script+"\necho on")).CombinedOutput()
		if strings.HasSuffix(string(output), "on\n") != goesOn {
			t.Errorf("%q printed %q", script, output)
		}
	}
}

func TestForOldBashChangesOnlyTests(t *testing.T) {
	const script, want = "echo '[[ a ]]' $((1))\r\n[[ b ]]\r\nif", "echo '[[ a ]]' $((1))\r\n{ [[ b ]] || false; }\r\nif"
	if got := ForOldBash(script); got != want {
		t.Errorf("got %q", got)
	}
}
