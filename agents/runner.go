// Package agents runs a team. Its Runner joins the pure engine to the session
// log, the model, the workspace and the sandbox: it stores each step's events
// before anyone sees them, and keeps the effects that the state wants going.
// Front ends reach it through package app.
package agents

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"teamtui/agents/engine"
	"teamtui/agents/mcp"
	"teamtui/agents/model/client"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/checkpoint"
	"teamtui/exec/copies"
	"teamtui/exec/sandbox"
	"teamtui/exec/secret"
	"teamtui/exec/terminal"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
	"teamtui/session"
)

// Runner is one open session. Its methods are safe for concurrent use. Those
// that only read never wait; those that give orders wait for the disk.
type Runner struct {
	settings    settings.Settings
	workspace   *workspace.Workspace
	sandbox     *sandbox.Sandbox
	client      *client.Client
	log         *session.Log
	tools       *mcp.Pool
	checkpoints *checkpoint.Store
	secrets     *secret.Vault
	copies      *copies.Store

	fingerprints fingerprints
	dropping     sync.Mutex // one removal of copies at a time

	state    atomic.Pointer[engine.State]
	failure  atomic.Pointer[error]
	watchers watchers

	extensions []Extension

	rewinding sync.Mutex // keeps Close from overlapping a rewind, which ends by setting work going

	stepping sync.Mutex // guards the log and the fields below
	unsaved  []engine.Event
	working  map[int]context.CancelFunc
	paused   bool     // no effect starts
	needed   []string // the copies that were last known to be
	workers  sync.WaitGroup

	watching   sync.Mutex // guards what streams past the log
	live       map[string]*liveReply
	outputs    map[int]liveOutput
	terminals  map[int]*terminal.Terminal
	cols, rows int
}

// Start begins a session. It is stored once there is something in it to resume.
func Start(s settings.Settings, w *workspace.Workspace, box *sandbox.Sandbox, t *team.Team, rules engine.Rules) *Runner {
	r := newRunner(s, w, box, Sessions(s.Dirs).Create(w.Dir()))
	state, events := engine.New(t, rules)
	r.state.Store(state)
	r.unsaved = events
	return r
}

// Resume reopens a session where it stood. A command that was interrupted waits at a gate.
// If amend is not nil, it changes the stored standing rules before anything goes on.
func Resume(s settings.Settings, w *workspace.Workspace, box *sandbox.Sandbox, id string, amend func(engine.Rules) engine.Rules) (*Runner, error) {
	r, err := reopen(s, w, box, id, amend)
	if err == nil {
		r.unpause()
	}
	return r, err
}

// reopen leaves the runner paused.
func reopen(s settings.Settings, w *workspace.Workspace, box *sandbox.Sandbox, id string, amend func(engine.Rules) engine.Rules) (*Runner, error) {
	log, err := Sessions(s.Dirs).Open(id, w.Dir())
	if err != nil {
		return nil, err
	}
	r := newRunner(s, w, box, log)
	r.paused = true
	state, err := fold(log, 0)
	if err == nil {
		r.state.Store(state)
		resumed := engine.Resumed{Rules: state.Rules, Spans: r.interruptedSpans(state)}
		if amend != nil {
			resumed.Rules = amend(state.Rules)
		}
		if len(engine.View[record.Checks](state)) > 0 {
			resumed.Fingerprint = r.fingerprints.now(state)
		}
		err = r.Send(resumed)
	}
	if err == nil && r.State().Restoring != nil { // the engine takes no order until the rewind is complete
		r.settleFiles()
		err = r.Err()
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func newRunner(s settings.Settings, w *workspace.Workspace, box *sandbox.Sandbox, log *session.Log) *Runner {
	log.UseKeys(s.Secrets)
	if s.ModelFlag != "" {
		log.SetModel(s.ModelFlag)
	}
	r := &Runner{
		settings: s, workspace: w, sandbox: box, log: log, client: client.New(s),
		tools:       mcp.New(s),
		secrets:     log.Secrets(),
		checkpoints: checkpoint.New(checkpointFolder(s.Dirs, log.Origin()), w), fingerprints: fingerprints{workspace: w},
		working: map[int]context.CancelFunc{},
		live:    map[string]*liveReply{}, outputs: map[int]liveOutput{}, terminals: map[int]*terminal.Terminal{}, cols: 100, rows: 30,
	}
	r.copies = copies.New(copies.Config{Workspace: w, Sandbox: box, Dir: copiesFolder(s.Dirs, log.Origin()), Session: log.ID()})
	r.extensions = extensionsFor(r)
	return r
}

// ID names the session.
func (r *Runner) ID() string { return r.log.ID() }

// Stored reports whether there is anything to resume.
func (r *Runner) Stored() bool { return isWorthStoring(r.State()) }

func isWorthStoring(s *engine.State) bool { return s.Job.ID != 0 }

// Files lists the workspace's files that roles can see. It walks the folder.
func (r *Runner) Files() []string { return r.workspace.Files() }

// ReadFile returns one of them, if it is text.
func (r *Runner) ReadFile(path string) (string, error) { return r.workspace.Read(path) }

// Settings are those that the session runs with.
func (r *Runner) Settings() settings.Settings { return r.settings }

// State is the latest stored state. It never changes.
func (r *Runner) State() *engine.State { return r.state.Load() }

// Err is why the session cannot go on until it is resumed, such as a full disk.
func (r *Runner) Err() error {
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *Runner) notify() { r.watchers.notify() }

func (r *Runner) fail(err error) {
	r.failure.Store(&err)
	r.notify()
}

// Send gives the engine an input. With an error, nothing changed.
func (r *Runner) Send(input engine.Input) error {
	r.stepping.Lock()
	defer r.stepping.Unlock()
	return r.step(r.State(), input)
}

func (r *Runner) step(from *engine.State, input engine.Input) error {
	if err := r.Err(); err != nil {
		return err
	}
	state, events, err := engine.Step(from, input)
	if err != nil {
		return err
	}
	if r.unsaved = append(r.unsaved, events...); len(r.unsaved) > 0 && isWorthStoring(state) {
		if err := r.save(state); err != nil {
			r.fail(err)
			r.reconcile(nil)
			return err
		}
		r.unsaved = nil
	}
	r.state.Store(state)
	if !r.paused {
		r.reconcile(engine.Effects(state))
		if needed := state.Copies(); !slices.Equal(needed, r.needed) {
			r.needed = needed
			r.workers.Go(r.dropCopies)
		}
	}
	r.notify()
	return nil
}

// reconcile starts the wanted effects that are not going on, and cancels the rest.
func (r *Runner) reconcile(wanted []engine.Effect) {
	for id, cancel := range r.working {
		if !slices.ContainsFunc(wanted, func(effect engine.Effect) bool { return effect.ID() == id }) {
			cancel()
			delete(r.working, id)
		}
	}
	for _, effect := range wanted {
		if r.working[effect.ID()] != nil {
			continue
		}
		ctx, cancel := context.WithCancel(context.Background())
		r.working[effect.ID()] = cancel
		r.workers.Go(func() { r.complete(ctx, effect) })
	}
}

// pause cancels all work, and returns once what had finished is saved.
func (r *Runner) pause() {
	r.stepping.Lock()
	r.paused = true
	r.reconcile(nil)
	r.stepping.Unlock()
	r.workers.Wait()
}

func (r *Runner) unpause() {
	r.stepping.Lock()
	defer r.stepping.Unlock()
	if r.paused = false; r.Err() == nil {
		r.reconcile(engine.Effects(r.State()))
	}
}

// Close stops all work, saves what had finished, and lets go of the session.
func (r *Runner) Close() error {
	defer r.watchers.close()
	r.rewinding.Lock()
	defer r.rewinding.Unlock()
	r.pause()
	r.tools.Close()
	r.rest()
	if r.State() != nil { // which a session that cannot be read lacks
		r.dropCopies()
	}
	r.copies.Close()
	r.stepping.Lock()
	defer r.stepping.Unlock()
	err := r.log.Close()
	_ = prune(r.settings.Dirs, r.log.Origin()) // it stays due, and the next deletion says why
	return err
}
