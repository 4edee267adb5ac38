package verdict

import (
	"encoding/json"
	"slices"
)

// UnmarshalJSON also reads the verdicts of earlier releases, which name only their failures.
func (v *Verdict) UnmarshalJSON(data []byte) error {
	type plain Verdict
	var stored struct {
		plain
		Failures []string `json:"failures"`
	}
	err := json.Unmarshal(data, &stored)
	*v = Verdict(stored.plain)
	for _, name := range stored.Failures {
		v.Tests = append(v.Tests, Test{Name: name, Status: Failed})
	}
	return err
}

// IsItemised reports whether it has the results of single tests, which those of earlier releases lack.
func (v Verdict) IsItemised() bool {
	return slices.ContainsFunc(v.Tests, func(test Test) bool { return test.Status != Failed || test.Cause != "" })
}
