// Package verdict is the result of a check, test by test, as plain data. JSON names here are part of the stored format.
package verdict

// Status is what became of a check or of one test.
type Status string

// The statuses. NoTests is for a check alone, and Skipped for a test alone.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	NoTests Status = "no tests" // so the check needs mending, and not the code
	Skipped Status = "skipped"  // also one that is expected to fail, or still to do
)

// Cause is why a test failed, which decides what the failure shows.
type Cause string

// The causes.
const (
	Assertion Cause = "assertion" // the test's own
	Crash     Cause = "crash"     // or hang, inside the code under test
	SetUp     Cause = "set-up"    // a build, an import, a missing name or the test's own mistake: it shows nothing
)

// Test is one result in a runner's report. A script without one is a single test.
type Test struct {
	Name    string `json:"name"`           // unique in its check, and the same across runs, folders and checks
	File    string `json:"file,omitempty"` // relative to the workspace, where the report tells
	Status  Status `json:"status"`
	Cause   Cause  `json:"cause,omitempty"`
	Message string `json:"message,omitempty"` // why it failed or was skipped, in a line
	Script  bool   `json:"script,omitempty"`  // it is the check's script itself
}

// Verdict is the result of a check.
type Verdict struct {
	Status Status `json:"status"`
	Passes int    `json:"tests,omitempty"` // how many tests passed
	Why    string `json:"why,omitempty"`   // for any status but Passed
	Tests  []Test `json:"results,omitempty"`
	// Partial means that tests may be missing, since the run was cut short or stopped at a failure.
	Partial bool `json:"partial,omitempty"`
}

// Named lists the names of the tests with a status.
func (v Verdict) Named(status Status) (names []string) {
	for _, test := range v.Tests {
		if test.Status == status {
			names = append(names, test.Name)
		}
	}
	return names
}
