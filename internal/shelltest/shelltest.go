// Package shelltest lets a test arrange and inspect files with a shell script.
package shelltest

import osexec "os/exec"

// T is a test, or one case of a property test.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Run returns all that a script printed in dir. It ends the test at the first command that fails.
func Run(t T, dir, script string) string {
	t.Helper()
	cmd := osexec.Command("sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}
