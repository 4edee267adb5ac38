package checks

import (
	"context"
	"strings"
	"time"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/prover"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/wellformed"
	"teamtui/internal/phrase"
)

// session does the checks' work outside the engine, on today's files.
type session struct{ agents.Host }

func newExtension(host agents.Host) agents.Extension {
	s := session{host}
	return agents.Extension{Survey: s.surveyReviewed, Execute: s.execute, Ran: s.noteWritten}
}

// testFiles is the Detail of a check: the files in which the session may have written tests.
type testFiles []patch.Change

// prove is the Detail of a proof. Effects are listed at every input, and the plan is needed once.
type prove func() prover.Plan

// dataFiles is the Detail of the run that parses them.
type dataFiles []patch.Change

func (s session) execute(ctx context.Context, work engine.Execute, _ sandbox.Spec) (result engine.Executed, isOwn bool, err error) {
	switch detail := work.Detail.(type) {
	case prove:
		return engine.Executed{Outcome: s.prove(ctx, work, detail())}, true, nil
	case dataFiles:
		return engine.Executed{Outcome: s.parse(detail)}, true, nil
	}
	return result, false, nil
}

func (s session) prove(outer context.Context, work engine.Execute, plan prover.Plan) record.Outcome {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	show, end := s.Watch(work.ID(), stop)
	defer end()
	started := time.Now()
	var told strings.Builder
	proof := prover.Prove(ctx, s, plan, func(line string) {
		told.WriteString(s.Secrets.Mask(line) + "\n")
		show(told.String())
	})
	outcome := record.Outcome{Elapsed: time.Since(started), Text: phrase.Excerpt(told.String(), maxProofText), Proof: &proof}
	switch {
	case outer.Err() != nil:
		return record.Outcome{Ending: record.Interrupted}
	case ctx.Err() != nil:
		outcome.Ending = record.Stopped
	case len(proof.Unproven) > 0:
		outcome.ExitCode = 1
	}
	return outcome
}

const maxProofText = 16 << 10

// parse reports as a linter does.
func (s session) parse(files dataFiles) (outcome record.Outcome) {
	for _, change := range files {
		var exists bool
		if change.After, exists = s.Read(change.Path); !exists {
			continue
		}
		if problem := wellformed.Problem(change); problem != "" {
			outcome.ExitCode, outcome.Text = 1, outcome.Text+problem+"\n"
		}
	}
	return outcome
}
