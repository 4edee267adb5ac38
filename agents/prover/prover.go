// Package prover runs passed checks on other code: the old, and the new with one line broken. That shows
// whether each criterion's tests can fail, and which changed lines the tests miss. It calls no model.
//
// It promises that broken code runs sealed, and that a failure counts only where the same command, with
// the same tests and confinement, passes on the sound code.
package prover

import (
	"context"
	"fmt"
	"slices"
	"time"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
)

const (
	// ProofTime is for the criteria, unless proofRuns runs of their checks take longer.
	ProofTime = time.Minute
	proofRuns = 8
	// GapTime is for the gaps, after that.
	GapTime = 30 * time.Second
)

// Plan is what to prove.
type Plan struct {
	Checks   []Check // in the order in which they ran
	Criteria []Criterion
	Servers  []Server

	Changes  []patch.Change // the job's, to the code under test
	Earlier  []patch.Change // the whole session's
	Borrowed []string       // the changed files in which nothing is a gap
	Tests    []string       // the test files that the job wrote
	Old      []patch.Change // the layer that takes the code back; nil where there was none
	// IsBugFix asks that some criterion fail on the old code.
	IsBugFix bool
	Hints    []record.Gap // breaks that were caught before
}

// Check is a command that has passed, or failed only where it did before the job.
type Check struct {
	Work    engine.Execute
	Verdict verdict.Verdict
	Elapsed time.Duration
	Reaches bool // it had the network, a port, a socket or a folder to change
}

// Criterion is one whose tests all pass.
type Criterion struct {
	ID    string
	Tests map[int][]verdict.Test // by index into Checks

	IsBug       bool // so only the old code can prove it
	IsKept      bool // it is about code that the job need not have changed
	IsInherited bool // from an earlier job, whose changes count too
}

// Server is started beside each trial, since the one that runs has the sound code.
type Server struct {
	Script string
	Ports  []int
}

// Site is where trials run.
type Site interface {
	Try(context.Context, agents.Trial) (verdict.Verdict, error)
	// Seals reports whether broken code can be confined at all.
	Seals() bool
	Mask(text string) string
	// ForgetCopy drops what earlier commands left in a copy.
	ForgetCopy(name string)
	// Read gives today's text of a file in the workspace.
	Read(path string) (string, bool)
	Files() []string
}

// Prove tells each thing that it tries, in a line. If ctx ends, it returns what it has found.
func Prove(ctx context.Context, site Site, plan Plan, tell func(line string)) record.Proof {
	l := &lab{site: site, plan: plan, tell: tell, checked: map[place]bool{}, changes: asTheyAre(site, plan.Changes)}
	var proof record.Proof
	var slowest time.Duration
	for _, criterion := range plan.Criteria {
		for check := range criterion.Tests {
			slowest = max(slowest, plan.Checks[check].Elapsed)
		}
	}
	within(ctx, max(ProofTime, proofRuns*slowest), func(ctx context.Context) { proof.Sightings, proof.Unproven = sight(ctx, l) })
	within(ctx, GapTime, func(ctx context.Context) { proof.Gaps, proof.CutShort = findGaps(ctx, l) })
	return proof
}

func within(ctx context.Context, limit time.Duration, work func(context.Context)) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	work(ctx)
}

// lab is what the search for proofs and that for gaps share.
type lab struct {
	site    Site
	plan    Plan
	tell    func(string)
	changes []patch.Change
	faults  []fault        // of changes, once they are needed
	checked map[place]bool // lines on which an assertion has caught a subtle break
	benches []*bench
	built   *bench   // whose build the copy holds, if it is kept from one trial to the next
	altered []string // the files that trials have had another text of
}

func (l *lab) say(format string, values ...any) { l.tell(fmt.Sprintf(format, values...)) }

// bench returns the one for a check's tests, or with none for the whole check.
func (l *lab) bench(check int, only []verdict.Test) *bench {
	if len(only) >= len(l.plan.Checks[check].Verdict.Tests) {
		only = nil
	}
	for _, b := range l.benches {
		if b.index == check && slices.Equal(b.only, only) {
			return b
		}
	}
	l.benches = append(l.benches, &bench{lab: l, Check: l.plan.Checks[check], index: check, only: only, tried: map[record.Gap]verdict.Verdict{}})
	return l.benches[len(l.benches)-1]
}

// asTheyAre takes in what the human has edited since, which a break must not undo.
func asTheyAre(site Site, changes []patch.Change) (current []patch.Change) {
	byPath := patch.ByPath(changes)
	for _, change := range changes {
		if text, exists := site.Read(change.Path); exists && change.IsText() && !change.Deleted {
			if moved, isRename := byPath[change.From]; isRename && change.Created {
				change.Before, change.Created = moved.Before, false
			}
			change.After = text
			current = append(current, change)
		}
	}
	return current
}
