// Package format has the project's own formatter go over a role's draft, so that the gate shows
// the files as they will be written. Whatever goes wrong, the draft comes to its gate as it was.
package format

import (
	"fmt"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/internal/phrase"
)

// maxTries lets a run that teamtui's own end interrupted start again.
const maxTries = 3

var wereFormatted = notice.Define("were_formatted", "Formatted %s.")

func init() {
	engine.Register(engine.Kind{
		State: state{}, Events: map[string]engine.Event{"format_began": began{}, "format_ended": ended{}},
		Steps: []engine.Hooks{{Polish: begin, ClaimRun: end, Stage: recallDrafts}},
		Copy:  copyFor, Execute: layOut,
	})
}

func begin(st *engine.Stepper, step team.Step, gate engine.Gate) bool {
	script, _ := plan(st.State, step.Name)
	if script == "" {
		return false
	}
	st.Emit(began{Step: step.Name, Gate: gate})
	run := record.Run{Kind: record.FormatRun, Command: reply.Command{Script: script}, Limit: project.FormatTime}
	st.Emit(engine.QueueSet{Step: step.Name, Queue: []record.Run{run}})
	return true
}

func plan(s *engine.State, step string) (script string, layer []patch.Change) {
	draft := s.Steps[step].Draft
	byPath := patch.ByPath(draft.Changes)
	var changes []patch.Change
	for _, change := range draft.Changes {
		if change.From != "" {
			change.Before = byPath[change.From].Before
		}
		if change.After != change.Before && !slices.Contains(draft.ByHand, change.Path) {
			change.Before = humansVersion(s, change)
			changes = append(changes, change)
		}
	}
	return project.Format(changes, s.Job.Overview.AllTools())
}

// humansVersion is a file as it was before the team's latest writes, so that one which could not be formatted does not stay so.
func humansVersion(s *engine.State, change patch.Change) string {
	for _, handoff := range slices.Backward(s.JobHandoffs()) {
		i := slices.IndexFunc(handoff.Changes, func(earlier patch.Change) bool { return earlier.Path == change.Path })
		if i < 0 || handoff.Apart {
			continue
		}
		if earlier := handoff.Changes[i]; earlier.After != change.Before || earlier.From != "" || !earlier.IsText() || slices.Contains(handoff.ByHand, change.Path) {
			break
		}
		change.Before = handoff.Changes[i].Before
	}
	return change.Before
}

func copyFor(s *engine.State, run record.Run) string {
	if run.Kind != record.FormatRun {
		return ""
	}
	return fmt.Sprint("format-", s.Seq+1)
}

// layOut leaves the draft out of the copy, since a formatter's settings can be code, and the draft has passed no gate.
func layOut(s *engine.State, work *engine.Execute) {
	if run := &work.Run; run.Kind == record.FormatRun && isAwaited(s, run) {
		_, work.Layer = plan(s, run.Step)
		work.ReadOnly = nil
	}
}

// isAwaited is false once the step has been dropped.
func isAwaited(s *engine.State, run *record.Run) bool {
	p := s.Steps[run.Step]
	return p != nil && p.Phase == engine.Running && p.Began < run.ID
}

func end(st *engine.Stepper, run *record.Run, written []patch.Change) bool {
	if run.Kind != record.FormatRun || !isAwaited(st.State, run) {
		return run.Kind == record.FormatRun
	}
	step, waiting := st.Team.Step(run.Step), stateOf(st.State).Waiting[run.Step]
	if run.Outcome.Ending == record.Interrupted && tries(st.State, step, waiting.Since) < maxTries {
		return true // it is still first in the queue
	}
	draft, hashes := st.Steps[step.Name].Draft, map[string]string{}
	draft.Changes = slices.Clone(draft.Changes)
	var paths []string
	texts := project.Formatted(written)
	for i, change := range draft.Changes {
		if text, isFormatted := texts[change.Path]; isFormatted && run.Outcome.Succeeded() {
			draft.Changes[i].After, hashes[change.Path], paths = text, patch.Hash(text), append(paths, change.Path)
		}
	}
	st.Emit(ended{Step: step.Name, Hashes: hashes})
	st.Emit(engine.QueueSet{Step: step.Name})
	if len(paths) > 0 {
		st.SetDraft(step, draft, "")
		st.Notify(step, wereFormatted.With(phrase.Listed(paths)))
	}
	st.Offer(step, waiting.Gate)
	return true
}

func tries(s *engine.State, step team.Step, since int) (n int) {
	for _, run := range s.RunsSince(since) {
		if run.Step == step.Name {
			n++
		}
	}
	return n
}
