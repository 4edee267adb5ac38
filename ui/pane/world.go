package pane

import (
	"slices"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/wording"
	"teamtui/agents/world"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// The least room that is left for what is said, beside the drawing or below it.
const (
	narrowestLog = 56
	shortestLog  = 5
)

// World is the pane of a game or a simulation: its drawing, and what is said in it.
type World struct {
	Table record.Table

	feed
	state    *engine.State
	step     string
	seen     int // entries of the state
	waiting  string
	drawings []drawing // of Table.Views, made when first needed
}

type drawing struct {
	lines []string
	width int
}

// NewWorld returns an empty one.
func NewWorld(look *paint.Look, gallery *Gallery) *World {
	w := &World{feed: feed{look: look, gallery: gallery}}
	w.Reset()
	return w
}

// Reset forgets all, so that the next Sync takes it in afresh.
func (w *World) Reset() {
	*w = World{feed: w.feed}
	w.clear()
}

// Exists reports whether the team has a world.
func (w *World) Exists() bool { return w.step != "" }

// Sync takes in what is new.
func (w *World) Sync(session app.View, state *engine.State) {
	if state != w.state {
		if w.state, w.step = state, state.Team.StepOfKind(team.World).Name; w.Exists() {
			w.takeIn()
		}
	}
	live, _ := session.Live(state, w.step)
	w.waiting = live.Waiting
}

func (w *World) takeIn() {
	before := w.Table
	if w.Table = engine.View[record.Table](w.state); w.Table.Frames != before.Frames || w.Table.IsHidden != before.IsHidden {
		w.drawings = nil
	}
	for ; w.seen < len(w.state.Entries); w.seen++ {
		if entry := w.state.Entries[w.seen]; entry.Role == "" && (entry.Step == "" || entry.Step == w.step) {
			if entry.Kind == engine.ResultEntry && !w.state.Team.EndsWith(w.step) { // acceptance will not show it
				entry.Kind, entry.World = engine.ReplyEntry, nil
			}
			w.add(entry)
		}
	}
}

// Label is the pane's tab.
func (w *World) Label() string {
	mark, ink := Mark(w.look, w.state.StepStatus(w.step))
	return label(w.look, "", paint.Bold, visible.Line(locale.Name(w.step)), mark, ink)
}

// Draw puts the drawing beside what is said if there is room, else above it, and else leaves it out.
func (w *World) Draw(width, height int) paint.Box {
	var box paint.Box
	if d, fits := w.largestWithin(width-narrowestLog-len(columnRule), height); fits && len(d.lines) > height/3 {
		box = window(w.look, &w.view, width-d.width-w.look.Width(columnRule), height)
		log, left := slices.Concat(box.Lines, make([]string, height)), slices.Concat(d.lines, make([]string, height))
		box.Lines = make([]string, height)
		for i := range box.Lines {
			box.Lines[i] = w.look.Fit(left[i], d.width) + w.look.Border.Of(columnRule) + log[i]
		}
	} else if d, fits := w.above(width, height); fits {
		lines := paint.Margin(paint.Spaces((width-d.width)/2), slices.Clone(d.lines))
		box = windowBelow(w.look, append(lines, w.look.Border.Of(strings.Repeat("─", width))), &w.view, width, height)
	} else {
		box = window(w.look, &w.view, width, height)
	}
	box.Title = strings.TrimSpace(w.Label())
	box.Status = w.look.Muted.Of(w.look.Cut(visible.Line(w.status()), max(width-w.look.Width(box.Title)-4, 0)))
	return box
}

// above falls back on the smallest drawing, which is then cut at the right.
func (w *World) above(width, height int) (drawing, bool) {
	if d, fits := w.largestWithin(width, height*2/3); fits || len(w.drawings) == 0 {
		return d, fits
	}
	d := w.drawings[len(w.drawings)-1]
	return d, len(d.lines)+1+shortestLog <= height
}

func (w *World) largestWithin(width, height int) (drawing, bool) {
	if w.drawings == nil {
		for _, view := range w.Table.Views {
			if len(view.Rows) > 0 {
				w.drawings = append(w.drawings, drawingOf(w.look, view))
			}
		}
	}
	if i := slices.IndexFunc(w.drawings, func(d drawing) bool { return d.width <= width && len(d.lines) <= height }); i >= 0 {
		return w.drawings[i], true
	}
	return drawing{}, false
}

func drawingOf(look *paint.Look, view world.View) (d drawing) {
	inks := map[world.Style]paint.Ink{
		world.Muted: look.Muted, world.Accent: look.Accent, world.Success: look.Success, world.Warning: look.Warning, world.Danger: look.Danger, world.Title: look.Heading,
	}
	for _, row := range view.Rows {
		var line strings.Builder
		for _, span := range row {
			line.WriteString(inks[span.Style].Of(visible.Line(span.Text)))
		}
		d.lines, d.width = append(d.lines, line.String()), max(d.width, look.Width(line.String()))
	}
	return d
}

func (w *World) status() string {
	var names []string
	for _, seat := range w.Table.Thinking {
		names = append(names, seat.Name)
	}
	switch {
	case w.waiting != "" && w.Table.IsHidden && len(w.state.Team.Step(w.step).Seats) > 1: // its server's name would say whose turn it is
		return locale.T("waiting for a model")
	case w.waiting != "":
		return locale.Stored(w.waiting)
	case w.Table.Human != "":
		return locale.F("you are %s", w.Table.Human)
	case len(names) > 0:
		return locale.F("thinking: %s", strings.Join(names, locale.T(", ")))
	}
	return ""
}

// told is a tell. A speech hangs beside its speaker, so that no line of it can pass for the world's own.
func told(look *paint.Look, entry engine.Entry) scroll.Section {
	mark, ink := "", paint.Plain
	if audience := wording.Audience(entry.World.To); audience != "" {
		mark, ink = look.Warning.Of(look.Cut("["+visible.Line(audience), 24)+"]")+" ", look.Muted
	}
	if seat := entry.World.Seat; seat != "" {
		mark, ink = mark+nameOfSeat(look, seat)+" ", paint.Plain
	}
	return hanging(look, mark, entry.Text, ink.Wrap)
}

// nameOfSeat has a colour of its own, which its name decides.
func nameOfSeat(look *paint.Look, seat string) string {
	sum := 0
	for _, letter := range seat {
		sum += int(letter)
	}
	return (paint.Bold + look.Role(sum)).Of(visible.Line(seat))
}

// move tells the human what they are asked, and what they can type.
func (s *sheet) move(gate engine.Gate, ask world.Ask) {
	s.add(hanging(s.look, "", ask.Prompt, paint.Plain.Wrap))
	for _, line := range wording.Move(ask) {
		s.add(hanging(s.look, s.look.Accent.Of("› "), line, s.look.Accent.Wrap))
	}
	if gate.Handoff.Edited {
		s.add(hanging(s.look, "", gate.Handoff.Prose, paint.Bold.Wrap))
	}
}
