// Package project chooses the commands that test and lint a repository. It runs
// nothing and reads files only through the function that it is given.
package project

// Tests is the command that runs a repository's own tests, or "" when it has none.
func Tests(files []string, read func(path string) (string, bool)) string { return "" }

// IsCode reports whether changing the file can affect tests.
func IsCode(path string) bool { return true }

// Lint is a script of the cheap real tools that suit the changed files, or "".
func Lint(changed, files []string) string { return "" }

// Findings gives the problems in Lint's output as "path: message", sorted.
func Findings(output string) []string { return nil }
