package ui

import (
	"image"
	"slices"

	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

const (
	// Below this size panes become tabs.
	tiledWidth, tiledHeight = 100, 28
	// From this width on, the team and its work each have a column.
	twoColumnWidth = 140

	narrowestTeam = 40

	// Terminal programs count on this size.
	playWidth, playHeight = 80, 24
)

// tile is a pane and its place on the screen.
type tile struct {
	pane pane.Pane
	image.Rectangle
}

// layout says where everything is. Header, tabs and footer are cheap, and are kept as drawn.
type layout struct {
	header, footer []string
	caret          *image.Point // in the footer
	tabs           []tile
	body           image.Rectangle
	tiles          []tile // column by column
	fullScreen     bool   // the one pane has the whole screen, and a title in place of a frame
}

func (l layout) at(point image.Point) pane.Pane {
	for _, t := range slices.Concat(l.tabs, l.tiles) {
		if point.In(t.Rectangle) {
			return t.pane
		}
	}
	return nil
}

// inside is the room within a pane's frame. It is empty if the pane is folded or not shown.
func (l layout) inside(p pane.Pane) image.Rectangle {
	for _, t := range l.tiles {
		if t.pane == p && l.fullScreen {
			return image.Rectangle{Min: t.Min.Add(image.Pt(0, 1)), Max: t.Max}
		} else if t.pane == p {
			return image.Rectangle{Min: t.Min.Add(paint.Inset), Max: t.Max.Sub(paint.Inset)}
		}
	}
	return image.Rectangle{}
}

func (m *model) tabbed() bool { return m.size.X < tiledWidth || m.size.Y < tiledHeight }

// hasTwoColumns is false for a human in a seat, to whom the roles' panes show nothing.
func (m *model) hasTwoColumns() bool {
	return !m.tabbed() && m.size.X >= twoColumnWidth && !m.world.Table.IsHidden
}

func (m *model) hasRoomToPlay() bool { return m.hasTwoColumns() && m.size.Y >= playHeight+12 }

// workWidth is that of the column of the gate and the run pane. It changes only for candidates, which stand side by side.
func (m *model) workWidth() int {
	switch {
	case !m.hasTwoColumns():
		return m.size.X
	case isPick(m):
		return m.size.X - narrowestTeam
	}
	return max(m.size.X*11/20, playWidth+paint.FrameWidth)
}

// arrange lays the screen out, and sizes the terminals of commands to match.
func (m *model) arrange() {
	m.seatTasks()
	inProgram := m.typesIntoCommand() || m.programStarted && m.focus == m.runs
	if m.zoomed && inProgram && m.overlays.top() == nil { // an overlay needs the footer
		screen := image.Rectangle{Max: m.size}
		m.layout = layout{body: screen, tiles: []tile{{m.mainPane(), screen}}, fullScreen: true}
	} else {
		m.layout = m.framedLayout()
	}
	m.showHandoffsOnce()
	room := m.layout.inside(m.runs).Size()
	if m.runs.Running == nil && !m.programStarted || room.X <= 0 || room.Y <= 0 {
		// The next command gets the width that its pane will have, as tools cut their reports to fit.
		room = image.Pt(m.workWidth()-paint.FrameWidth, m.layout.body.Dy()-paint.FrameHeight)
		if !m.tabbed() {
			room.Y = m.layout.body.Dy()/2 - paint.FrameHeight
		}
	}
	room.Y -= m.runs.TabHeight()
	if room.X <= 0 || room.Y <= 0 {
		return
	}
	// Models read what the team's commands print, so a narrow pane must not narrow their terminals.
	m.Session.ResizeTerminals(max(room.X, playWidth), room.Y)
	if run := m.runs.Running; run != nil && pane.IsAttended(run) {
		if t := m.Session.Terminal(run.ID); t != nil {
			t.Resize(room.X, room.Y)
		}
	}
}

func (m *model) framedLayout() layout {
	var l layout
	l.footer, l.caret = m.drawFooter()
	room := m.size.Y - len(l.footer)
	l.header = header{look: m.look, state: m.state, board: m.board, roles: m.roles, model: m.modelName, label: m.Label}.lines(m.size.X - 2)
	l.header = l.header[:min(len(l.header), room/4)]
	l.body = image.Rect(0, len(l.header), m.size.X, room)

	front := m.overlays.cover()
	if m.zoomed {
		front = m.mainPane()
	}
	if front != nil {
		l.tiles = []tile{{front, l.body}}
		return l
	}
	isNew := m.state.Job.ID == 0 && m.focus == nil && !m.runs.Used()
	hasTabs := (isNew || m.tabbed()) && l.body.Dy() > 4
	if hasTabs {
		l.body.Min.Y++
	}
	switch {
	case isNew:
		l.tiles = []tile{{welcome{m.look, m.Session.Settings().Workspace, m.firstKey("palette", true), m.firstKey("help", true), m.state.Team}, l.body}}
	case m.hasTwoColumns():
		left, right := l.body, l.body
		left.Max.X -= m.workWidth()
		right.Min.X = left.Max.X
		l.tiles = append(stack(append(m.teamSlots(), m.variableSlots()...), left), stack(append(m.worldSlots(), m.workSlots()...), right)...)
	default:
		l.tiles = stack(m.allSlots(), l.body)
	}
	if hasTabs {
		var line string
		line, l.tabs = m.tabLine(l)
		l.header = append(l.header, line)
	}
	return l
}

// showHandoffsOnce leaves to the gate what it shows, except in a pane that the human has gone to.
func (m *model) showHandoffsOnce() {
	var shown []string
	if !m.layout.inside(m.gates).Empty() {
		shown = m.gates.Authors()
	}
	for _, t := range m.layout.tiles {
		if history, is := t.pane.(pane.History); is && t.pane == m.picked() {
			history.LeaveToGates(nil)
		} else if is {
			history.LeaveToGates(shown)
		}
	}
}
