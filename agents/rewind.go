package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"teamtui/agents/engine"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

// PlanRewind says what going to a point would do to the files, and changes nothing.
func (r *Runner) PlanRewind(point int) (patch.Plan, error) {
	r.stepping.Lock()
	defer r.stepping.Unlock()
	_, plan, err := r.planRewind(point)
	return plan, err
}

func (r *Runner) planRewind(point int) (*engine.State, patch.Plan, error) {
	now := r.State()
	if !now.HasPoint(point) {
		return nil, patch.Plan{}, noSuchPoint(point)
	}
	then, err := fold(r.log, point)
	if err != nil {
		return nil, patch.Plan{}, err
	}
	plan, err := r.checkpoints.Plan(now.SpansTo(then))
	for _, run := range now.Runs {
		if other := then.Run(run.ID); run.Outcome != nil && run.Outcome.Unaccounted && (other == nil || other.Outcome == nil) {
			plan.Lost = append(plan.Lost, "what the interrupted `"+run.Display()+"` wrote")
		}
	}
	if commit := now.Delivery.Commit; commit != "" && commit != then.Delivery.Commit {
		plan.Lost = append(plan.Lost, "the commit "+commit+", which stays in git")
	}
	return then, plan, err
}

// Rewind stops all work and goes to a point of State.Timeline or State.Abandoned, files included.
// The branch that it leaves can be returned to in the same way.
func (r *Runner) Rewind(point int) error {
	if !r.State().HasPoint(point) {
		return noSuchPoint(point)
	}
	r.rewinding.Lock()
	defer r.rewinding.Unlock()
	r.pause()
	defer r.unpause()
	_, err := r.rewind(point)
	return err
}

// Rewind does the same for a session that is not open, and sets nothing going.
func Rewind(s settings.Settings, w *workspace.Workspace, id string, point int) (patch.Plan, error) {
	r, err := reopen(s, w, NewSandbox(s, w.Dir()), id, nil)
	if err != nil {
		return patch.Plan{}, err
	}
	plan, err := r.rewind(point)
	return plan, errors.Join(err, r.Close())
}

// rewind needs the runner paused.
func (r *Runner) rewind(point int) (patch.Plan, error) {
	r.settleFiles() // only a handoff or a rewind that is wholly on disk can be undone
	plan, err := r.branch(point)
	r.settleFiles()
	return plan, cmp.Or(err, r.Err())
}

func (r *Runner) settleFiles() {
	for _, effect := range engine.Effects(r.State()) {
		switch effect.(type) {
		case engine.Write, engine.Restore:
			r.complete(context.Background(), effect)
		}
	}
}

func (r *Runner) branch(point int) (patch.Plan, error) {
	r.stepping.Lock()
	defer r.stepping.Unlock()
	then, plan, err := r.planRewind(point)
	if err != nil {
		return plan, err
	}
	r.log.Branch(point)
	defer r.log.Branch(0)
	return plan, r.step(then, engine.Rewind{From: r.State(), Plan: plan})
}

func noSuchPoint(point int) error {
	return fmt.Errorf("the timeline has no point %d; `teamtui rewind` and /rewind list the points", point)
}

// interruptedSpans finds what can safely be undone of commands from before copies that a kill cut short.
// The human may have worked on since, so only files that are missing are put down to the command.
func (r *Runner) interruptedSpans(state *engine.State) map[int]patch.Span {
	spans := map[int]patch.Span{}
	for _, run := range state.ActiveRuns() {
		if run.Before != "" {
			spans[run.ID], _ = r.checkpoints.Removals(run.Before) // without it, a rewind lists the command as lost
		}
	}
	return spans
}
