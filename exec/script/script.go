// Package script tells what a shell script does and what its output proves.
package script

// Status is what a check proved.
type Status string

// The statuses of a check.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	NoTests Status = "no tests"
)

// Verdict is the result of a check.
type Verdict struct {
	Status Status `json:"status"`
	Tests  int    `json:"tests,omitempty"`
	Why    string `json:"why,omitempty"`
}

func UsesNetwork(script string) bool { return false }
func Judge(script string, exitCode int, output string, read func(path string) (string, bool)) Verdict {
	return Verdict{Status: Failed}
}
func IsTest(path string) bool        { return false }
func IsTestConfig(path string) bool  { return false }
func Signature(output string) string { return output }
