package agents

import (
	"context"
	"errors"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/staging"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
)

// Say sends a request, or a message to the team or to one @role, with the files that it names as @path.
func (r *Runner) Say(text string) error {
	files, pictures, err := r.attachments(text)
	if err != nil {
		return err
	}
	return r.Send(orders.Say{Text: text, Attached: files, Pictures: pictures, Partials: r.partials()})
}

// Reject sends what waits at a gate back, with the files that the reason names as @path.
func (r *Runner) Reject(gate, reason string) error {
	files, pictures, err := r.attachments(reason)
	if err != nil {
		return err
	}
	return r.Send(engine.Reject{Gate: gate, Reason: reason, Files: files, Pictures: pictures})
}

func (r *Runner) attachments(text string) (files []reply.File, pictures []picture.Picture, err error) {
	r.learnSecrets() // before the message and its files are stored
	if files, err = staging.Attachments(r.workspace, text); err == nil {
		pictures, err = staging.Pictures(r.workspace, text, r.State().RolesBut(""))
	}
	return files, pictures, err
}

// Stop ends one role's turn or, with "", every turn and every running command but the servers.
func (r *Runner) Stop(role string) error {
	err := r.Send(engine.Stop{Role: role, Partials: r.partials()})
	for _, run := range r.State().ActiveRuns() {
		if role == "" && !run.Serving {
			r.StopRun(run.ID)
		}
	}
	return err
}

// Rewrite replaces the whole handoff at a gate with text, blocks included. The gate stays open.
func (r *Runner) Rewrite(id, text string) error {
	state := r.State()
	gate, _ := state.Gate(id)
	if text == gate.Handoff.Text() {
		return r.Send(engine.Revise{Gate: id, Handoff: gate.Handoff})
	}
	staged := r.stage(context.Background(), state.Restage(gate, text))
	if len(staged.Problems) > 0 {
		return errors.New("the edit cannot be used: " + strings.Join(staged.Problems, "; "))
	}
	// The human edited what the gate showed, so a later change on disk must still be noticed. Text cannot say a mode.
	for i, change := range staged.Draft.Changes {
		for _, shown := range gate.Handoff.Changes {
			if edited := &staged.Draft.Changes[i]; shown.Path == change.Path && shown.IsText() {
				edited.Before, edited.Created, edited.BeforeMode, edited.AfterMode = shown.Before, shown.Created, shown.BeforeMode, shown.AfterMode
			}
		}
	}
	staged.Draft.Changes = patch.Stacked(gate.Handoff.Unwritten(), staged.Draft.Changes)
	return r.Send(engine.Revise{Gate: id, Handoff: staged.Draft})
}

// Refresh compares the evidence with the files as they are now.
func (r *Runner) Refresh() error {
	if len(engine.View[record.Checks](r.State())) == 0 {
		return nil
	}
	return r.Send(r.observe(0))
}
