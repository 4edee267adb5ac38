package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/grant"
)

// Decision is something that the human asks of a session. Those in this file need files, settings or
// running work as well as the engine. Any other is an input of the engine, given through Order.
type Decision interface {
	carryOut(ctx context.Context, r *agents.Runner) error
}

// Order gives the engine an input as it is, such as engine.Continue or one of package orders.
func Order(input engine.Input) Decision { return order{input} }

type order struct{ input engine.Input }

func (d order) carryOut(_ context.Context, r *agents.Runner) error { return r.Send(d.input) }

// Say sends a request, or a message to the team or to one @role, with the files that it names as @path.
type Say struct{ Text string }

func (d Say) carryOut(_ context.Context, r *agents.Runner) error { return r.Say(d.Text) }

// Reject sends what waits at a gate back, with the files that the reason names as @path.
type Reject struct{ Gate, Reason string }

func (d Reject) carryOut(_ context.Context, r *agents.Runner) error {
	return r.Reject(d.Gate, d.Reason)
}

// Review starts a job that checks and reviews the uncommitted changes, or all since the branch left Ref.
type Review record.Subject

// NothingToReviewError refuses a Review of no changes.
type NothingToReviewError = agents.NothingToReviewError

func (d Review) carryOut(ctx context.Context, r *agents.Runner) error {
	return r.Review(ctx, record.Subject(d))
}

// Stop ends one role's turn or, with no Role, every turn and every running command but the servers.
type Stop struct{ Role string }

func (d Stop) carryOut(_ context.Context, r *agents.Runner) error { return r.Stop(d.Role) }

// StopRun interrupts a cell, or ends a command or a server.
type StopRun struct{ Run int }

func (d StopRun) carryOut(_ context.Context, r *agents.Runner) error { //nolint:unparam // Decision fixes the signature
	r.StopRun(d.Run)
	return nil
}

// Approve passes a gate. Acceptance passes only if its evidence still holds for the files as they are.
type Approve struct {
	Gate   string
	Always bool     // later gates like it pass by themselves; ignored with Except
	Except []string // files to leave out, of which their author is told
}

func (d Approve) carryOut(_ context.Context, r *agents.Runner) error {
	if err := d.leaveOut(r); err != nil {
		return err
	}
	gate, _ := r.State().Gate(d.Gate)
	if gate.Kind == engine.AcceptanceGate {
		if err := r.Refresh(); err != nil {
			return err
		}
		if _, open := r.State().Gate(d.Gate); !open {
			return errors.New("files changed after this evidence was shown; look at it again before you accept")
		}
	}
	if len(gate.Exposed) > 0 {
		if err := r.Settings().AcceptExposed(); err != nil {
			return err
		}
	}
	return r.Send(engine.Approve{Gate: d.Gate, Always: d.Always && len(d.Except) == 0})
}

func (d Approve) leaveOut(r *agents.Runner) error {
	if len(d.Except) == 0 {
		return nil
	}
	gate, open := r.State().Gate(d.Gate)
	for _, path := range d.Except {
		if open && !slices.Contains(gate.Handoff.Paths(), path) {
			return fmt.Errorf("%s is not among the files at this gate", path)
		}
	}
	return r.Send(engine.Revise{Gate: d.Gate, Handoff: gate.Handoff.Without(d.Except...)})
}

// Rewrite replaces the whole handoff at a gate with text, blocks included. The gate stays open.
type Rewrite struct{ Gate, Text string }

func (d Rewrite) carryOut(_ context.Context, r *agents.Runner) error {
	return r.Rewrite(d.Gate, d.Text)
}

// Keep takes what was left behind in the copies of a gate: into its handoff or, at acceptance, into the workspace.
type Keep struct{ Gate string }

func (d Keep) carryOut(_ context.Context, r *agents.Runner) error { return r.Keep(d.Gate) }

// Refresh compares the evidence with the files as they are now.
type Refresh struct{}

func (Refresh) carryOut(_ context.Context, r *agents.Runner) error { return r.Refresh() }

// Grant lets the commands at a gate, or those that failed, reach something.
type Grant struct {
	Gate   string
	Grant  grant.Grant
	Always bool // for every command in this workspace, in later sessions too
}

func (d Grant) carryOut(_ context.Context, r *agents.Runner) error {
	if d.Grant.Kind == grant.Variable {
		if _, err := r.Settings().Variable(d.Grant.Value); err != nil {
			return err
		}
	}
	if d.Always {
		if err := r.Settings().AddGrant(d.Grant); err != nil {
			return err
		}
	}
	return r.Send(orders.Grant{Gate: d.Gate, Grant: d.Grant, Kept: d.Always})
}

// Revoke takes a grant back from the workspace and the session. Commands that are running keep it.
type Revoke struct{ Grant grant.Grant }

func (d Revoke) carryOut(ctx context.Context, r *agents.Runner) error {
	if err := r.Settings().RemoveGrant(d.Grant); err != nil {
		return err
	}
	return ChangeRules(func(rules *engine.Rules) {
		rules.Grants = slices.DeleteFunc(slices.Clone(rules.Grants), func(other grant.Grant) bool { return other == d.Grant })
		if d.Grant.Kind == grant.Network {
			rules.Network, rules.NetworkGranted = false, false
		}
	}).carryOut(ctx, r)
}

// ChangeRules edits the standing rules as it finds them, which may be newer than those that the human saw.
type ChangeRules func(*engine.Rules)

func (change ChangeRules) carryOut(_ context.Context, r *agents.Runner) error {
	rules := r.State().Rules
	change(&rules)
	return r.Send(engine.SetRules{Rules: rules})
}

// SetModel switches one role's model or, with no Role, every role's. It may first ask the provider about the model.
type SetModel struct{ Role, Model string }

func (d SetModel) carryOut(ctx context.Context, r *agents.Runner) error {
	return r.SetModel(ctx, d.Role, d.Model)
}

// Rewind stops all work and goes to a point of the timeline, files included. The branch that it leaves is kept.
type Rewind struct{ Point int }

func (d Rewind) carryOut(_ context.Context, r *agents.Runner) error { return r.Rewind(d.Point) }

// SaveDocument writes a step's approved document into the workspace, by default as docs/STEP.md.
type SaveDocument struct{ Step, Path string }

func (d SaveDocument) carryOut(_ context.Context, r *agents.Runner) error {
	return r.SaveDocument(d.Step, d.Path)
}

// Commit commits just the team's accepted changes. With no Message it uses CommitMessage.
type Commit struct {
	Message   string
	SkipHooks bool
}

// HooksError refuses a Commit that the repository's hooks did not pass.
type HooksError = agents.HooksError

func (d Commit) carryOut(ctx context.Context, r *agents.Runner) error {
	return r.Commit(ctx, d.Message, d.SkipHooks)
}

// StartBranch puts the repository on a new branch, from where it is.
type StartBranch struct{ Name string }

func (d StartBranch) carryOut(ctx context.Context, r *agents.Runner) error {
	return r.StartBranch(ctx, d.Name)
}

// Promote puts one of Promotable into the toolbox.
type Promote struct{ Name, Description string }

func (d Promote) carryOut(_ context.Context, r *agents.Runner) error {
	return r.Promote(d.Name, d.Description)
}

// Promotable names the code that Promote takes. There is some only from acceptance on, with every check passed.
func Promotable(state *engine.State) []string { return agents.Promotable(state) }
