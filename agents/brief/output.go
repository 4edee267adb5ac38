package brief

import (
	"fmt"
	"strings"
)

// AfterOutput adds teamtui's own line to what a command printed.
func AfterOutput(output, line string) string { return strings.TrimSpace(output + "\nteamtui: " + line) }

// NothingKept is for a command whose writes could not be collected.
func NothingKept(output string, cause error) string {
	return AfterOutput(output, "nothing that the command wrote is kept: "+cause.Error())
}

// ProtectedNotKept is for a command that wrote where the team may not.
func ProtectedNotKept(output string, paths []string) string {
	return AfterOutput(output, "not kept, being protected from the team: "+strings.Join(paths, ", ")+". The human can make such changes with `!command`.")
}

// ChangeLeftOut is about one file that a command wrote.
func ChangeLeftOut(path string, cause error) string {
	return fmt.Sprintf("the change to %s is left out: %v", path, cause)
}
