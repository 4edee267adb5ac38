// Package headless follows a session without a screen. It prints what happens,
// as text or as lines of JSON, and takes decisions from a reader.
package headless

import (
	"context"
	"io"

	"teamtui/agents/ahead"
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// The exit statuses of `teamtui run`.
const (
	ExitPassed  = 0 // accepted or answered, or waiting for acceptance with every criterion proved and no new failure
	ExitFailed  = 1 // waiting for acceptance otherwise, failed, or handed back
	ExitUsage   = 2 // wrong usage or settings
	ExitWaiting = 3 // waiting at another gate
)

var (
	notCommitted = notice.Define("not_committed", "Accepted, but not committed: %v")
	interrupted  = notice.Define("run_interrupted", "Interrupted. %v")
	demoEnds     = notice.Define("demo_ends", "The demo ends here; in a terminal, you decide at every gate.")
	sessionSaved = notice.Define("session_saved", "The session is saved: go on with `teamtui resume %s` or `teamtui run --resume %[1]s [MESSAGE]`.")
)

// Options say where a Follower prints and reads.
type Options struct {
	Printer   Printer
	Decisions io.Reader
	Delivery
}

// Delivery says whether and how the work is committed once it is accepted. Each field asks for a commit.
type Delivery struct {
	Commit    bool
	Branch    string // a new one
	SkipHooks bool
}

// Commits reports whether a commit is asked for.
func (d Delivery) Commits() bool { return d != Delivery{} }

func (d Delivery) decisions() []app.Decision {
	commit := app.Commit{SkipHooks: d.SkipHooks}
	if d.Branch == "" {
		return []app.Decision{commit}
	}
	return []app.Decision{app.StartBranch{Name: d.Branch}, commit}
}

// Follower prints a session from the point where it was made.
type Follower struct {
	session *app.Session
	Options

	printed *engine.State   // what happened up to here has been printed
	gates   map[string]bool // printed
	drafts  draftsEvent     // as last printed
}

// Follow marks the point from which Run prints, so that a resumed session's past is not printed again.
func Follow(session *app.Session, options Options) *Follower {
	return &Follower{session: session, Options: options, printed: session.State(), gates: map[string]bool{}}
}

// Run returns an exit status once nothing more can happen: the work is
// accepted or stopped, or a gate waits and the decisions have ended.
func (f *Follower) Run(ctx context.Context) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	changes := f.session.Watch(ctx)
	input := newLineReader(ctx, f.Decisions)
	f.Printer.Print(sessionEvent{"session", f.session.ID(), f.session.Settings().Workspace})
	f.Printer.secrets = f.session.Secrets() // only now: a key such as "lm-studio" can be part of that path
	for {
		state := f.session.State()
		f.printNews(state)
		if err := f.session.Err(); err != nil {
			return f.stop(notice.Plain(err.Error()))
		}
		// A draft that finishes is kept for the resume, and one that is cut off is paid for in vain.
		if !state.Busy() && !ahead.Of(state).Streams() && !engine.View[record.Table](state).IsAsking && (len(state.Gates) == 0 || input.ended) {
			if state.Accepted && f.Commits() && state.Delivery.To != 0 && state.Delivery.Commit == "" {
				if err := f.session.Decide(ctx, f.decisions()...); err != nil {
					f.printNews(f.session.State())
					return f.stop(notCommitted.With(err))
				}
			}
			return f.finish(ctx)
		}
		var lines <-chan line
		if len(state.Gates) > 0 {
			lines = input.next()
		}
		select {
		case <-changes:
		case line := <-lines:
			if err := f.decide(ctx, state, input.took(line)); err != nil {
				f.Printer.Print(errorEvent{"error", err.Error(), err})
			}
		case <-ctx.Done():
			if len(state.Gates) > 0 {
				return f.finish(ctx)
			}
			return f.stop(interrupted.With(f.howToResume()))
		}
	}
}

func (f *Follower) finish(ctx context.Context) int {
	if _, waits := f.session.State().Acceptance(); waits {
		if err := f.session.Decide(ctx, app.Refresh{}); err != nil {
			return f.stop(notice.Plain(err.Error()))
		}
	}
	state := f.session.State()
	f.printNews(state)
	_, atAcceptance := state.Acceptance()
	switch {
	case state.Accepted && state.Job.Answered:
		f.Printer.Print(acceptedEvent{"answered", state.Usage()})
		return ExitPassed
	case state.Accepted:
		f.Printer.Print(acceptedEvent{"accepted", state.Usage()})
		return ExitPassed
	case len(state.Gates) == 0:
		return f.stop(notice.Join(" ", append(state.Halts(), f.howToResume())...))
	}
	f.Printer.Note(locale.F("A gate waits. %s", f.howToResume().Local()))
	switch review := engine.View[record.Review](state); {
	case !atAcceptance:
		return ExitWaiting
	case review.Subject != nil:
		return f.endReview(state, review)
	}
	if evidence := state.Evidence(); evidence.Passed || evidence.NeedsNoCheck {
		return ExitPassed
	}
	return ExitFailed
}

func (f *Follower) howToResume() notice.Notice {
	if f.Printer.Demo {
		return demoEnds.With()
	}
	return sessionSaved.With(f.session.ID())
}

func (f *Follower) stop(reason notice.Notice) int {
	f.Printer.Stopped(reason)
	return ExitFailed
}
