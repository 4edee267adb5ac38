package pane

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/terminal"
	"teamtui/ui/paint"
)

// settleChoice keeps to the chosen command for as long as it runs. Typing never passes on to another.
func (r *Runs) settleChoice() {
	r.Running = nil
	for _, run := range r.Live {
		if run.ID == r.tab {
			r.Running = run
			break
		} else if r.Running == nil || run.Step == "" {
			r.Running = run
		}
	}
	if r.Running == nil || r.Running.ID != r.tab {
		if r.Server() == nil {
			r.tab, r.typing = 0, false
		}
	}
	if r.tab == 0 && r.Running == nil && r.last == nil && len(r.Servers) > 0 {
		r.tab = r.Servers[0].ID
	}
	var shown *terminal.Terminal
	if run := cmp.Or(r.Server(), r.Running); run != nil {
		shown = r.session.Terminal(run.ID)
	}
	if shown != r.Terminal {
		r.Terminal, r.up, r.history = shown, 0, 0
	}
}

// ShowTab chooses the server or command with an ID or, with 0, the commands.
func (r *Runs) ShowTab(run int) {
	r.tab, r.typing = run, false
	r.settleChoice()
}

// MoveTab is ShowTab for a neighbour, counting round through the commands that run and then the servers.
func (r *Runs) MoveTab(by int) {
	var stops []int
	if len(r.Live) == 0 {
		stops = append(stops, 0)
	}
	for _, run := range slices.Concat(r.Live, r.Servers) {
		stops = append(stops, run.ID)
	}
	at := 0
	if run := cmp.Or(r.Server(), r.Running); run != nil {
		at = slices.Index(stops, run.ID)
	}
	r.ShowTab(stops[(at+by+len(stops))%len(stops)])
}

// TakesKeys reports whether the chosen command is one that the human can type into. Their own program stays one when it listens.
func (r *Runs) TakesKeys() bool {
	if server := r.Server(); server != nil {
		return IsAttended(server)
	}
	return r.Running != nil && !r.Running.Command.Cell && !isProof(r.Running)
}

// StartTyping gives the pane to the chosen command, until that ends or the pane loses the focus.
func (r *Runs) StartTyping() {
	if r.TakesKeys() {
		r.tab, r.typing = cmp.Or(r.Server(), r.Running).ID, true
	}
}

// Typing reports whether keys go to the chosen command.
func (r *Runs) Typing() bool { return r.typing }

// SetFocus starts typing if there is no choice to make.
func (r *Runs) SetFocus(focused bool) {
	switch r.Focused = focused; {
	case r.Server() != nil:
		r.typing = false
	case !focused:
		r.ShowTab(0)
	case len(r.Live) == 1:
		r.StartTyping()
	}
}

func (r *Runs) showsOneTerminal() bool {
	return r.Terminal != nil && (r.typing || r.up > 0 || r.Server() != nil || IsAttended(r.Running))
}

// drawAll sets the end of each running command below those that have ended. While the human reads back, they take a line each.
func (r *Runs) drawAll(width, height int) paint.Box {
	runs := slices.DeleteFunc(slices.Clone(r.Live), func(run *record.Run) bool { return run.Command.Cell })
	if len(runs) > height {
		start := min(max(slices.Index(runs, r.Running), 0), len(runs)-height)
		runs = runs[start : start+height]
	}
	var below []string
	for _, run := range runs {
		below = append(below, r.heading(run, width))
		if t := r.session.Terminal(run.ID); t != nil && !r.view.Scrolled() {
			screen := t.Screen(0)
			lines, _ := r.refit(screen.Lines, image.Pt(screen.CursorX, screen.CursorY), width, height/len(runs)-1)
			if below = append(below, lines...); t == r.Terminal {
				r.history = screen.History
			}
		} else if (isProof(run) || run.Command.Builtin) && !r.view.Scrolled() {
			below = append(below, r.progress(run, width, height/len(runs)-1)...)
		}
	}
	box := window(r.look, &r.view, width, height-len(below))
	box.Lines = append(box.Lines, below...)
	return box
}

// heading is the line above a running command's output.
func (r *Runs) heading(run *record.Run, width int) string {
	mark, ink := Mark(r.look, engine.StatusWorking)
	if r.Focused && run == r.Running {
		mark, ink = "▸", paint.Reversed+paint.Bold+r.look.Accent
	}
	line := r.look.Cut(ink.Of(mark)+" "+r.prompt(run)+commandLine(run), width)
	return paint.Join(" ", line, r.look.Border.Of(strings.Repeat("─", max(width-r.look.Width(line)-1, 0))))
}
