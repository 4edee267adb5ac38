package record

import "teamtui/exec/patch"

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
