package agents

import (
	"cmp"
	"context"
	"slices"
	"time"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/copies"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/internal/settings"
)

const (
	// A command's larger files go beside the checkpoints, where a small change to one takes little room.
	maxTextInLog = 512 << 10
	// A cell's results are written again with every cell.
	maxResultInLog = 16 << 10

	shortestFollowPause = 500 * time.Millisecond
	followPauseFactor   = 20 // of the time that following took, so that a large workspace costs no more than a small one
)

func copiesFolder(dirs settings.Dirs, origin string) string {
	return ownFolder(dirs.Cache, "copies", origin)
}

func optionsOf(work engine.Execute, grants []grant.Grant) copies.Options {
	run := work.Run
	options := copies.Options{Layer: work.Layer, Lasting: work.Lasting, Keeps: run.Keeps(), Inline: maxTextInLog}
	options.Scratch = !options.Keeps && run.Kind != record.ToolRun && run.Kind != record.FormatRun
	if run.Command.Cell {
		options.Inline = maxResultInLog
	}
	for _, g := range grants {
		if g.Kind == grant.File {
			options.Lent = append(options.Lent, g.Value)
		}
	}
	return options
}

func (r *Runner) enter(ctx context.Context, work engine.Execute, spec *sandbox.Spec) (*copies.Visit, error) {
	visit, err := r.copies.Enter(ctx, work.Run.Copy, optionsOf(work, spec.Grants))
	if err == nil {
		visit.Confine(spec)
	}
	return visit, err
}

// follow keeps a lasting copy in step with the workspace until stop is called, which waits for that.
func follow(ctx context.Context, visit *copies.Visit) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for pause := shortestFollowPause; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			started := time.Now()
			_ = visit.Follow() // the next one tries again, and a check follows for itself
			pause = max(shortestFollowPause, followPauseFactor*time.Since(started))
		}
	}()
	return func() { cancel(); <-ended }
}

// collect adds what a command wrote in its copy to its result. If that cannot be told, the command has failed.
func (r *Runner) collect(visit *copies.Visit, work engine.Execute, result *engine.Executed) {
	run, o := &work.Run, &result.Outcome
	if o.Ending == record.Stopped && run.Keeps() || o.Ending == record.Interrupted {
		return // it waits at a gate, to be run again from the start
	}
	written, err := visit.Collect()
	if err == nil && run.Keeps() && !run.Command.Cell {
		err = visit.KeepDependencies()
	}
	if err != nil {
		o.ExitCode, o.Text = cmp.Or(o.ExitCode, 1), brief.NothingKept(o.Text, err)
		return
	}
	o.Left = written.Left
	if len(written.Dropped) > 0 {
		o.Text = brief.ProtectedNotKept(o.Text, written.Dropped)
	}
	if run.Command.Check && !run.Command.Cell {
		o.Changed = written.Altered
		o.Touched = slices.DeleteFunc(written.Touched, func(path string) bool { return !slices.Contains(work.ReadOnly, path) })
	}
	var refusals []string
	result.Changes, refusals = revealed(r.secrets, r.workspace, written.Changes)
	for _, refusal := range refusals {
		o.Text = brief.AfterOutput(o.Text, refusal)
	}
}

// Keep takes what was left behind in the copies of a gate: into its handoff or, at acceptance, into the workspace.
func (r *Runner) Keep(id string) error {
	state := r.State()
	gate, _ := state.Gate(id)
	names := state.EvidenceCopies()
	if state.Steps[gate.Step] == nil {
		names = nil
	} else if gate.Kind != engine.AcceptanceGate {
		names = []string{state.TurnCopy(gate.Step)}
	}
	var changes []patch.Change
	for _, name := range names {
		left, err := r.copies.Leftovers(name)
		if err != nil {
			return err
		}
		changes = patch.Stacked(changes, left)
	}
	changes, refusals := revealed(r.secrets, r.workspace, changes)
	for _, refusal := range refusals {
		r.note(leftoverRefused.With(refusal))
	}
	return r.Send(engine.Keep{Gate: id, Changes: changes})
}

// dropCopies removes those that the latest state has no use for.
func (r *Runner) dropCopies() {
	r.dropping.Lock()
	defer r.dropping.Unlock()
	r.copies.KeepOnly(r.State().Copies())
}
