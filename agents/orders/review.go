package orders

import (
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/patch"
)

// Review starts a job that checks and reviews changes which the team did not write.
type Review struct {
	record.Subject
	Request string
	Changes []patch.Change
	LeftOut []string // changed files that cannot be reviewed
}

func (in Review) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }

// Send has the team act on some of what acceptance shows. Findings go where rejected work
// goes, and gaps to whoever writes the tests.
type Send struct {
	Gate  string
	Names []string // a finding's ID, a gap's place, AllFindings or AllGaps; none means all of both
}

// These stand for every one of their kind.
const (
	AllFindings = "findings"
	AllGaps     = "gaps"
)

func (in Send) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }
