package agents

import (
	"context"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/staging"
	"teamtui/exec/copies"
	"teamtui/exec/sandbox"
	"teamtui/exec/secret"
	"teamtui/internal/settings"
)

// Extension is the work that a kind of step does outside the engine. Any of its functions may be nil.
type Extension struct {
	Survey func(engine.Survey, *engine.Overview)
	// Perform does one of the kind's own effects, and returns nil for any other.
	Perform func(context.Context, engine.Effect) engine.Input
	// Execute runs a command to which the kind gave a Detail, and reports whether it was one.
	Execute func(context.Context, engine.Execute, sandbox.Spec) (engine.Executed, bool, error)
	// Ran adds to the outcome of a command.
	Ran func(engine.Execute, *record.Outcome)
	// Rest frees what is costly to hold, since acceptance can wait for days. It is also called at the end.
	Rest func()
}

// Host is what an Extension has of its session.
type Host struct {
	Settings settings.Settings
	Session  string
	Dir      string // of the workspace
	Secrets  *secret.Vault
	runner   *Runner
}

var extenders []func(Host) Extension

// Extend is for a kind's init function. Each session gets an Extension of its own.
func Extend(extender func(Host) Extension) { extenders = append(extenders, extender) }

func extensionsFor(r *Runner) (extensions []Extension) {
	for _, extender := range extenders {
		extensions = append(extensions, extender(r.Host()))
	}
	return extensions
}

// Host is the session as an Extension has it.
func (r *Runner) Host() Host {
	return Host{Settings: r.settings, Session: r.ID(), Dir: r.workspace.Dir(), Secrets: r.secrets, runner: r}
}

func (r *Runner) rest() {
	for _, extension := range r.extensions {
		if extension.Rest != nil {
			extension.Rest()
		}
	}
}

// State is the latest stored state.
func (h Host) State() *engine.State { return h.runner.State() }

// Note tells the human something.
func (h Host) Note(n notice.Notice) { h.runner.note(n) }

// Sandbox confines the session's commands.
func (h Host) Sandbox() *sandbox.Sandbox { return h.runner.sandbox }

// Read gives the text of a file in the workspace that roles may read.
func (h Host) Read(path string) (string, bool) { return staging.Reader(h.runner.workspace)(path) }

// Fingerprint is that of the workspace as it is now.
func (h Host) Fingerprint() string { return h.runner.fingerprints.now(h.State()) }

// Files lists those files.
func (h Host) Files() []string { return h.runner.Files() }

// ReachesOutside reports whether a command has, by a grant or for want of a sandbox, a way out of its copy.
func (h Host) ReachesOutside() bool { return h.runner.reachesOutside() }

// ForgetCopy drops what commands have left in a copy that none is using.
func (h Host) ForgetCopy(name string) { h.runner.copies.Forget(name) }

// Enter readies a command's copy, and confines spec to it. The caller closes the visit.
func (h Host) Enter(ctx context.Context, work engine.Execute, spec *sandbox.Spec) (*copies.Visit, error) {
	return h.runner.enter(ctx, work, spec)
}

// Collect adds what a command wrote in its copy to its result.
func (h Host) Collect(visit *copies.Visit, work engine.Execute, result *engine.Executed) {
	h.runner.collect(visit, work, result)
}

// Watch lets the human follow and stop a run that has no terminal, until end is called.
func (h Host) Watch(run int, stop func()) (show func(output string), end func()) {
	r := h.runner
	show = func(output string) {
		r.watching.Lock()
		defer r.watching.Unlock()
		r.outputs[run] = liveOutput{output, stop}
		r.notify()
	}
	return show, func() {
		r.watching.Lock()
		defer r.watching.Unlock()
		delete(r.outputs, run)
	}
}
