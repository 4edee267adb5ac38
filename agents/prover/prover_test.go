package prover

import (
	"context"
	"sync"
	"testing"

	"teamtui/agents"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
)

const soundCode = "echo $((6 * 7))\n"

// machine has one test, which passes only on the sound code. The stories try the real sandbox, whose level they cannot choose.
type machine struct {
	seals bool

	sync.Mutex
	brokenRuns int
}

func (m *machine) Try(_ context.Context, trial agents.Trial) (verdict.Verdict, error) {
	m.Lock()
	defer m.Unlock()
	test := verdict.Test{Name: "t", Status: verdict.Passed}
	if len(trial.Work.Layer) > 0 {
		m.brokenRuns++
		test.Status, test.Cause = verdict.Failed, verdict.Assertion
	}
	return verdict.Verdict{Status: test.Status, Tests: []verdict.Test{test}}, nil
}

func (m *machine) Seals() bool                   { return m.seals }
func (*machine) Mask(text string) string         { return text }
func (*machine) ForgetCopy(string)               {}
func (*machine) Read(path string) (string, bool) { return soundCode, path == "answer.sh" }
func (*machine) Files() []string                 { return []string{"answer.sh"} }

func TestBrokenCodeRunsOnlyWhereItCanBeSealed(t *testing.T) {
	tests := []verdict.Test{{Name: "t", Status: verdict.Passed}}
	plan := Plan{
		Checks:   []Check{{Verdict: verdict.Verdict{Tests: tests}}},
		Criteria: []Criterion{{ID: "AC1", Tests: map[int][]verdict.Test{0: tests}}},
		Changes:  []patch.Change{{Path: "answer.sh", After: soundCode, Created: true}},
	}
	sealing, open := &machine{seals: true}, &machine{}
	if proof := Prove(t.Context(), sealing, plan, func(string) {}); len(proof.Sightings) != 1 || proof.CutShort || sealing.brokenRuns == 0 {
		t.Errorf("with a sandbox: %+v, after %d runs of broken code", proof, sealing.brokenRuns)
	}
	if proof := Prove(t.Context(), open, plan, func(string) {}); proof.Unproven["AC1"] != record.NoSandbox || !proof.CutShort || open.brokenRuns > 0 {
		t.Errorf("without one: %+v, after %d runs of broken code", proof, open.brokenRuns)
	}
}
