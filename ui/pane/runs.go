package pane

import (
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/exec/terminal"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Runs is the pane of commands: the terminal of the one that runs, or else the output of all that ran.
type Runs struct {
	Running  *engine.Run        // the human's own before the team's; nil if none runs
	Terminal *terminal.Terminal // of Running; nil until it has started
	Exposed  []string           // what the sandbox could not keep from the latest sandboxed run

	look    *paint.Look
	view    scroll.View
	seen    int   // runs of the state
	pending []int // indexes of the seen runs that had not ended
	last    *engine.Run

	up, history int // how far the terminal is scrolled, and how far it could be
}

// NewRuns returns a pane in which nothing has run.
func NewRuns(look *paint.Look) *Runs { return &Runs{look: look, view: scroll.View{Follows: true}} }

// Reset forgets what was drawn, so that the next Sync uses the current theme.
func (r *Runs) Reset() { r.view, r.seen, r.pending = scroll.View{Follows: true}, 0, nil }

// Sync takes in the runs that have started or ended.
func (r *Runs) Sync(runner *agents.Runner, state *engine.State) {
	for ; r.seen < len(state.Runs); r.seen++ {
		r.pending = append(r.pending, r.seen)
	}
	var running *engine.Run
	r.pending = slices.DeleteFunc(r.pending, func(i int) bool {
		run := state.Runs[i]
		if run.Outcome != nil {
			r.add(run)
		} else if running == nil || run.Step == "" {
			running = run
		}
		return run.Outcome != nil
	})
	if running != r.Running {
		r.Running, r.Terminal, r.up = running, nil, 0
	}
	if running != nil && r.Terminal == nil {
		r.Terminal = runner.Terminal(running.ID)
	}
}

func (r *Runs) add(run *engine.Run) {
	outcome := run.Outcome
	if r.last = run; run.Kind != engine.OwnRun {
		r.Exposed = outcome.Exposed
	}
	if len(r.view.Sections) > 0 {
		r.view.Add(scroll.Gap)
	}
	mark, ink := Mark(r.look, statusOf(run))
	summary := outcome.Summary()
	if outcome.Ending == "" {
		summary += " · " + outcome.Elapsed.Round(10*time.Millisecond).String()
	}
	draw := wrapColoured
	if run.Kind == engine.ProgramRun && outcome.Succeeded() {
		draw = unwrapped // the last screen of a game would fall apart
	}
	r.view.Add(hanging(r.look, r.look.Accent.Of("$ "), run.Command.Script, paint.Bold.Verbatim), scroll.Lazy(func() scroll.Section {
		if len(outcome.Lines) == 0 {
			return scroll.NewText(outcome.Text, markdown.Plain)
		}
		return scroll.NewText(strings.Join(outcome.Lines, "\n"), draw)
	}), hanging(r.look, ink.Of(mark+" "), summary, ink.Wrap))
}

// unwrapped leaves long lines for the frame to cut.
func unwrapped(text string, _ int) []string {
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// wrapColoured breaks lines that hold colours, so that each piece opens and closes its own.
func wrapColoured(text string, width int) []string {
	var wrapped strings.Builder
	writer := lipgloss.NewWrapWriter(&wrapped)
	// Writing to a strings.Builder cannot fail.
	_, _ = io.WriteString(writer, ansi.Hardwrap(strings.TrimSuffix(text, "\n"), max(width, 1), true))
	_ = writer.Close()
	return strings.Split(wrapped.String(), "\n")
}

func statusOf(run *engine.Run) engine.Status {
	switch {
	case run == nil:
		return engine.StatusIdle
	case run.Outcome == nil:
		return engine.StatusWorking
	case run.Outcome.Succeeded():
		return engine.StatusDone
	}
	return engine.StatusFailed
}

func (r *Runs) latest() *engine.Run {
	if r.Running != nil {
		return r.Running
	}
	return r.last
}

// Used reports whether anything has run.
func (r *Runs) Used() bool { return r.latest() != nil }

// Scroll moves through the terminal's history, or through the finished runs.
func (r *Runs) Scroll(lines int) {
	if r.Terminal == nil {
		r.view.Scroll(lines)
		return
	}
	r.up = max(min(r.up-max(lines, -r.history), r.history), 0)
}

// Label is the pane's tab.
func (r *Runs) Label() string {
	mark, ink := Mark(r.look, statusOf(r.latest()))
	name := paint.Bold.Of("Run")
	if mark == "" {
		name = r.look.Muted.Of("Run")
	}
	return paint.Join(" ", r.look.Muted.Of("0"), name, ink.Of(mark))
}

// Draw shows the terminal or the history, under a title that says how far the command is confined.
func (r *Runs) Draw(width, height int) paint.Box {
	run := r.latest()
	if run == nil {
		return paint.Box{Title: r.Label(), Lines: r.look.Muted.Wrap("Commands that you approve run here. Start your own with !command.", width)}
	}
	var box paint.Box
	if r.Terminal != nil {
		box = r.drawTerminal()
	} else {
		box = window(r.look, &r.view, width, height)
	}
	box.Title = r.Label() + " " + r.confinement(run)
	if len(r.Exposed) > 0 && run.Kind != engine.OwnRun { // the title has no room left in a narrow pane
		box.Keys = r.look.Danger.Of("exposed: " + visible.Line(strings.Join(r.Exposed, "; ")))
	}
	if r.Running != nil {
		box.Status = r.look.Muted.Of(r.look.Cut("$ "+visible.Line(run.Command.Script), width-r.look.Width(box.Title)-3))
	}
	return box
}

func (r *Runs) drawTerminal() paint.Box {
	screen := r.Terminal.Screen(r.up)
	if r.up > 0 && screen.History > r.history { // new output must not move what the human is reading
		r.up += screen.History - r.history
		screen = r.Terminal.Screen(r.up)
	}
	r.history = screen.History
	box := paint.Box{Lines: screen.Lines}
	if r.up > 0 {
		box.More = r.look.Warning.Of(moreBelow)
	} else if screen.CursorVisible {
		box.Cursor = &image.Point{X: screen.CursorX, Y: screen.CursorY}
	}
	return box
}

func (r *Runs) confinement(run *engine.Run) string {
	if run.Kind == engine.OwnRun {
		return r.look.Warning.Of("your shell, not sandboxed")
	}
	if run.Command.Network {
		return r.look.Warning.Of("sandboxed, network")
	}
	return r.look.Muted.Of("sandboxed, no network")
}
