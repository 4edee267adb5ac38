package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"teamtui/internal/lazy"
)

// ownMistake matches how shells, interpreters and runners say that a command names what is not there, or is ill-formed.
var ownMistake = lazy.Regexp(`(?m)` + strings.Join([]string{
	`^\S*sh: (?:line )?\d+: (?:\S+: (?:command )?not found|cd: |cannot open )`,
	`^(?:\S*sh|cat|grep|sed|awk|head|tail|diff|stat): .*[Nn]o such file or directory`,
	`^\S*python[\d.]*: (?:can't open file|No module named)`,
	`File "<(?:string|stdin)>", line \d+.*\n(?:    .*\n)*(?:Syntax|Indentation|Name|ModuleNotFound)Error`,
	`^ERROR: (?:file or directory )?not found: |^(?:=+ )?no tests ran in |^NO TESTS RAN`,
	`^AttributeError: (?:module|type object) '[Tt]est\w*' has no attribute`,
	`^\[(?:eval|stdin)\]:\d+\n(?:.*\n){1,5}(?:Syntax|Reference)Error`,
	`^Error: Cannot find module .*\n(?:Require stack:\n- .*\[eval\]|\s+at )`,
	`^npm (?:ERR!|error) Missing script|^make: \*\*\* No rule to make target [^,]*$`,
}, "|"))

// FailedByItself reports whether a command that failed was not found or could not be parsed, and so says nothing of the code.
func FailedByItself(command string, exitCode int, output string) bool {
	const notExecutable, notFound = 126, 127 // as a shell exits
	if slices.Contains([]int{notExecutable, notFound}, exitCode) {
		return true
	}
	if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err != nil {
		return true
	}
	// That a module is missing may be the very fault, but then the code imports it, and not the command.
	missing := missingModule().FindStringSubmatch(output)
	return ownMistake().MatchString(output) || missing != nil && strings.Contains(command, "unittest") && strings.Contains(command, missing[1])
}

var missingModule = lazy.Regexp(`No module named '([^']+)'`)
