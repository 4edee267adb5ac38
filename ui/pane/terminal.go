package pane

import (
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/record"
	"teamtui/ui/paint"
)

// IsAttended reports whether the run is one that the human started to work in, and so fits the pane exactly.
func IsAttended(run *record.Run) bool {
	return run.Kind == record.OwnRun || run.Kind == record.ProgramRun
}

func (r *Runs) drawTerminal(run *record.Run, width, height int) paint.Box {
	screen := r.Terminal.Screen(r.up)
	if r.up > 0 && screen.History > r.history { // new output must not move what the human is reading
		r.up += screen.History - r.history
		screen = r.Terminal.Screen(r.up)
	}
	r.history = screen.History
	box, cursor := paint.Box{Lines: screen.Lines}, image.Pt(screen.CursorX, screen.CursorY)
	switch {
	case run.Serving:
		box.Lines, cursor = r.refit(screen.Lines, cursor, width, height)
	case !IsAttended(run):
		box.Lines, cursor = r.refit(screen.Lines, cursor, width, max(height-1, 0))
		box.Lines = append([]string{r.heading(run, width)}, box.Lines...)
		cursor.Y++
	}
	if box.More = moreIf(r.look, r.up > 0); r.up == 0 && screen.CursorVisible && (r.typing || r.Server() == nil) {
		box.Cursor = &cursor
	}
	return box
}

// refit wraps the lines of a terminal that may be larger than the pane, and keeps their end.
func (r *Runs) refit(screen []string, cursor image.Point, width, height int) ([]string, image.Point) {
	var lines []string
	moved, end := cursor, 0
	for y, line := range screen {
		if y == cursor.Y {
			moved = image.Pt(cursor.X%width, len(lines)+cursor.X/width)
		}
		used := r.look.Width(strings.TrimRight(ansi.Strip(line), " "))
		if r.look.Width(line) > width {
			lines = append(lines, wrapColoured(ansi.Truncate(line, used, ""), width)...)
		} else {
			lines = append(lines, line)
		}
		if used > 0 || y == cursor.Y {
			end = len(lines)
		}
	}
	start := max(end-height, 0)
	return lines[start:end], moved.Sub(image.Pt(0, start))
}
