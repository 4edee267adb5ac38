package record

import (
	"fmt"

	"teamtui/agents/reply"
	"teamtui/exec/patch"
)

// Proof is what came of running the passed checks on other code: the old, and the new with a line broken.
type Proof struct {
	Sightings []Sighting `json:"sightings,omitempty"`
	// Unproven says for a criterion without a sighting, by its ID, what was tried.
	Unproven map[string]string `json:"unproven,omitempty"`
	Gaps     []Gap             `json:"gaps,omitempty"`
	CutShort bool              `json:"cut_short,omitempty"` // time ran out, so there may be more gaps
}

// Sighting is a criterion's test, seen to fail.
type Sighting struct {
	Criterion string `json:"criterion"`
	Test      string `json:"test"`
	Break     *Gap   `json:"break,omitempty"` // nil on the old code
}

// Gap is a changed line that the tests miss.
type Gap struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`             // in today's file, from 1
	Code   string `json:"code"`             // the line, trimmed
	Broken string `json:"broken,omitempty"` // what it was changed to, which no test caught; "" if no test runs it
}

// Deleted stands for the code of a break that removes a statement.
const Deleted = "(deleted)"

// UnderReview is work that the team did not write, and that the job's evidence is about.
type UnderReview []patch.Change

// Why a criterion is unproven.
const (
	NeverFails     = "its tests pass on the old code too, and whichever changed line is broken"
	NoBreakNoticed = "none of its assertions fails, whichever changed line is broken"
	BugNotShown    = "its tests pass on the old code too, so they do not show the bug"
	BugNotRun      = "its tests cannot run on the old code, so they do not show the bug"
	NothingToBreak = "its tests run no changed line that can be broken"
	NeedsGrants    = "its tests need the network or a grant, which broken code never gets"
	NoSandbox      = "this machine cannot confine broken code, so none was run"
	NotRepeatable  = "its tests did not pass again in a fresh copy"
	OutOfTime      = "time ran out before one of its tests was seen to fail"
	NotTried       = "its tests have not been tried on other code"
	EarlierRelease = "an earlier teamtui ran its check; run the checks again to prove it"
)

// WrittenTest is one that the session has added or changed, as today's file declares it.
type WrittenTest struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Line     int      `json:"line"`
	IsNew    bool     `json:"new,omitempty"`
	Criteria []string `json:"criteria,omitempty"` // that its source names
	Results  []string `json:"results,omitempty"`  // its names in the run's report
}

// Summary counts what was found.
func (p Proof) Summary() string {
	return fmt.Sprintf("criteria proved: %d of %d; changed lines that the tests miss: %d", len(p.Sightings), len(p.Sightings)+len(p.Unproven), len(p.Gaps))
}

// String says where and how the test was seen to fail.
func (s Sighting) String() string {
	if s.Break == nil {
		return s.Test + " fails on the old code"
	}
	if s.Break.Broken == Deleted {
		return fmt.Sprintf("%s fails with %s deleted", s.Test, s.Break.Place())
	}
	return fmt.Sprintf("%s fails with %s broken as %s", s.Test, s.Break.Place(), Code(s.Break.Broken))
}

// WholeRequest stands in where a job has tests and no criteria.
var WholeRequest = reply.Criterion{ID: "Request", Text: "the new tests show what was asked for"}
