// Package app is all that a front end uses to work with a team: Open a session, Watch it, and Decide.
//
//	session, err := app.Open(options)
//	defer session.Close()
//	err = session.Decide(ctx, app.Say{Text: "a to-do tool"})
//	for range session.Watch(ctx) {
//		for _, gate := range session.State().Gates {
//			err = session.Decide(ctx, app.Approve{Gate: gate.ID})
//		}
//	}
//
// A session is safe for concurrent use, by any number of watchers. Sessions that are not open are in the Catalogue.
package app

import (
	"context"

	"teamtui/agents"
	"teamtui/agents/engine"
	_ "teamtui/agents/kinds" // which register themselves
	"teamtui/agents/record"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/terminal"
	"teamtui/internal/settings"
)

// Session is an open session. Only Decide changes what it stores.
type Session struct {
	View
	Lookups
	runner *agents.Runner
}

// View is the session as it is now. Nothing in it waits, so it may be used while drawing.
type View interface {
	ID() string
	Settings() settings.Settings
	// State is the latest that was stored. It never changes; a later call returns a newer one.
	State() *engine.State
	// Stored reports whether there is anything to resume.
	Stored() bool
	// Err is why the session cannot go on until it is resumed, such as a full disk.
	Err() error
	// ModelOf names the model that answers for a role. "" is the session's default.
	ModelOf(state *engine.State, role string) string
	// SandboxEngine names the container engine of the session's commands, or is "".
	SandboxEngine() string

	// Live returns what a step's model has streamed, if in that state the step waits for it.
	Live(state *engine.State, step string) (Live, bool)
	// CellOutput returns what a running cell has printed so far.
	CellOutput(run int) string
	// Terminal returns the terminal of a run that is going on, or nil.
	Terminal(run int) *terminal.Terminal
	// ResizeTerminals sets the size of the terminals of present and future runs.
	ResizeTerminals(cols, rows int)
}

// Lookups change none of the work, but read files or probe the machine, so they may take a while.
type Lookups interface {
	// Files lists the workspace's files that roles can see.
	Files() []string
	// ReadFile returns one of them, if it is text.
	ReadFile(path string) (string, error)
	// Secrets masks the session's text for whoever prints or stores some.
	Secrets() *secret.Vault
	// Reach returns all that a run is granted, and the promises that the sandbox cannot keep for it.
	Reach(run record.Run) (grants []grant.Grant, exposed []string)
	Outlets() (Outlets, error)
	// PlanRewind says what a Rewind to a point would do to the files.
	PlanRewind(point int) (patch.Plan, error)
	// CanCommit reports whether there is accepted work, in a git repository, that is not committed yet.
	CanCommit() bool
	// CommitMessage has a model describe that work, and counts what the call cost. It never fails: without a model it is the requests' first lines.
	CommitMessage(ctx context.Context) string
	// Diff returns the uncommitted changes, whoever made them, or all since the branch left ref.
	// Outside a git repository it returns the team's changes in this session.
	Diff(ctx context.Context, ref string) (changes []patch.Change, leftOut []string, err error)
}

// Live is a reply that is still streaming.
type Live = agents.Live

// Outlets are the ways in which any command could change more than its copy.
type Outlets = agents.Outlets

// Watch signals once at the start, and then whenever something in View changes. Signals merge, so a slow
// watcher holds nothing up, but one always follows the last change. The channel closes with ctx or the session.
func (s *Session) Watch(ctx context.Context) <-chan struct{} { return s.runner.Watch(ctx) }

// Decide carries out decisions in order, and stops at the first that is refused. It waits for the disk.
func (s *Session) Decide(ctx context.Context, decisions ...Decision) error {
	for _, decision := range decisions {
		if err := decision.carryOut(ctx, s.runner); err != nil {
			return err
		}
	}
	return nil
}

// Close stops all work, saves what had finished, and lets go of the session. View still answers afterwards.
func (s *Session) Close() error { return s.runner.Close() }
