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

	roomyPane       = 60 // an idle role stays open only while every role has this width
	narrowestPane   = 33
	codeWidth       = 80  // a gate gets this much where it can
	boardWidth      = 120 // of a screen on which the task board opens by itself
	smallGate       = 6
	variablesWidth  = 160 // of a screen on which the kernel's variables have a panel
	leastResults    = 6   // lines of the run pane above a cell's gate, where panes are tabs
	linesAroundTabs = 5   // header, tabs and footer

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
	rows           [][]tile
	fullScreen     bool // the one pane has the whole screen, and a title in place of a frame
}

func (l layout) at(point image.Point) pane.Pane {
	for _, t := range slices.Concat(l.tabs, slices.Concat(l.rows...)) {
		if point.In(t.Rectangle) {
			return t.pane
		}
	}
	return nil
}

// inside is the room within a pane's frame. It is empty if the pane is not shown.
func (l layout) inside(p pane.Pane) image.Rectangle {
	for _, t := range slices.Concat(l.rows...) {
		if t.pane == p && l.fullScreen {
			return image.Rectangle{Min: t.Min.Add(image.Pt(0, 1)), Max: t.Max}
		} else if t.pane == p {
			return image.Rectangle{Min: t.Min.Add(paint.Inset), Max: t.Max.Sub(paint.Inset)}
		}
	}
	return image.Rectangle{}
}

func (m *model) tabbed() bool { return m.size.X < tiledWidth || m.size.Y < tiledHeight }

func (m *model) hasRoomToPlay() bool {
	return m.size.X >= playWidth+paint.FrameWidth+roomyPane && m.size.Y >= playHeight+12
}

// arrange lays the screen out, and sizes the terminals of commands to match.
func (m *model) arrange() {
	inProgram := m.typesIntoCommand() || m.programStarted && m.focus == m.runs
	if m.zoomed && inProgram && m.overlays.top() == nil { // an overlay needs the footer
		screen := image.Rectangle{Max: m.size}
		m.layout = layout{body: screen, rows: [][]tile{{{m.mainPane(), screen}}}, fullScreen: true}
	} else {
		m.layout = m.framedLayout()
	}
	room := m.layout.inside(m.runs).Size()
	if m.runs.Running == nil && !m.programStarted || room.X <= 0 || room.Y <= 0 {
		// The next command gets the whole width, as tools cut their reports to fit.
		room = image.Pt(m.size.X-paint.FrameWidth, m.layout.body.Dy()-paint.FrameHeight)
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

	rows, covered := m.paneRows(), m.overlays.cover() != nil || m.zoomed
	if closed := m.tabPanes(slices.Concat(rows...)); len(closed) > 0 && !covered && l.body.Dy() > 4 {
		var line string
		line, l.tabs = m.tabLine(closed, rows[0][0], l.body.Min.Y)
		l.header = append(l.header, line)
		l.body.Min.Y++
	}
	y := l.body.Min.Y
	for i, height := range m.rowHeights(rows, l.body.Dy()) {
		l.rows = append(l.rows, m.splitRow(rows[i], image.Rect(0, y, m.size.X, y+height)))
		y += height
	}
	return l
}

// paneRows chooses the panes to show. Room goes to what is active.
func (m *model) paneRows() [][]pane.Pane {
	front, gated := m.mainPane(), len(m.state.Gates) > 0
	small := gated && m.gates.Small()
	var rows [][]pane.Pane
	switch {
	case m.overlays.cover() != nil || m.zoomed:
		return [][]pane.Pane{{front}}
	case m.state.Job.ID == 0 && m.focus == nil && !m.runs.Used():
		return [][]pane.Pane{{welcome{m.look, m.Session.Settings().Workspace, m.firstKey("palette", true), m.firstKey("help", true)}}}
	case !m.tabbed():
		rows = m.tiledRows(gated && !small)
	case front == m.gates && small:
		rows = [][]pane.Pane{{m.rolesByRelevance()[0]}}
	case front == m.gates && m.gates.HoldsCell() && m.runs.ShowsCell() && m.cellGateHeight()+leastResults+linesAroundTabs <= m.size.Y:
		rows = [][]pane.Pane{{m.runs}, {m.gates}} // a cell is judged by what the last one showed
	default:
		rows = [][]pane.Pane{{front}}
	}
	if small {
		rows = append(rows, []pane.Pane{m.gates})
	}
	return rows
}

func (m *model) tiledRows(withGate bool) [][]pane.Pane {
	var lower []pane.Pane
	if withGate {
		lower = append(lower, m.gates)
	}
	if m.runs.Used() && !isPick(m) || m.focus == m.runs || m.ownCommandIsLatest && m.runs.Used() { // candidates need the whole width
		lower = append(lower, m.runs)
	}
	upper := m.openRoles(withGate)
	switch {
	case !m.showsBoard():
	case len(lower) == 1 && !m.programStarted && !m.runs.ShowsCell():
		lower = append(lower, m.board)
	default:
		upper = append(upper, m.board)
	}
	if m.showsVariables() && (len(upper) > 0 || m.focus == m.variables) { // they are worth no row of their own
		upper = append(upper, m.variables)
	}
	if withGate && len(upper) == 1 && len(lower) == 1 && !isPick(m) {
		return [][]pane.Pane{{upper[0], m.gates}}
	}
	rowCount := (len(upper)-1)/(m.size.X/narrowestPane) + 1
	if len(lower) == 0 && len(upper) > max(m.size.X/roomyPane, 3) {
		rowCount = max(rowCount, 2)
	}
	rows := slices.Collect(slices.Chunk(upper, max((len(upper)+rowCount-1)/rowCount, 1)))
	if len(lower) > 0 {
		rows = append(rows, lower)
	}
	return rows
}

func (m *model) cellGateHeight() int {
	return m.gates.Height(m.size.X-paint.FrameWidth, m.size.Y) + paint.FrameHeight
}

func (m *model) showsVariables() bool {
	return m.focus == m.variables || m.variables.Count() > 0 && m.size.X >= variablesWidth && !m.tabbed()
}

func (m *model) showsBoard() bool {
	return m.focus == m.board || m.chosenTab == m.board || m.board.Unfinished() && m.size.X >= boardWidth
}

// openRoles lists, in the team's order, as many active roles as fit and, unless a gate needs the room, those that
// spoke last. Beside candidates stand those who voted on them.
func (m *model) openRoles(withGate bool) []pane.Pane {
	room, asker := m.size.X/narrowestPane, m.gates.Gate().Role
	if !withGate {
		room *= 2
	}
	showsIdle := !withGate && !m.programStarted && m.state.Job.ID != 0
	open := slices.DeleteFunc(slices.Clone(m.roles), func(role *pane.Role) bool { return m.focus != role && m.chosenTab != role })
	for i, role := range m.rolesByRelevance() {
		hasSpareRoom := len(open) < m.size.X/roomyPane && !m.runs.ShowsCell()
		fills := showsIdle && role.Task == nil && (i == 0 || role.Spoke > 0 && hasSpareRoom)
		concernsGate := role.Role.Name == asker || isPick(m) && role.Votes()
		wanted := fills || concernsGate || role.Active() || role.Answered()
		if wanted && len(open) < room && !slices.Contains(open, role) {
			open = append(open, role)
		}
	}
	var panes []pane.Pane
	for _, role := range m.roles {
		if slices.Contains(open, role) {
			panes = append(panes, role)
		}
	}
	return panes
}

// rowHeights gives out heights from the bottom up, where the gate and the run pane are. Rows of roles share the rest.
func (m *model) rowHeights(rows [][]pane.Pane, room int) []int {
	heights := make([]int, len(rows))
	for i, row := range slices.Backward(rows) {
		switch {
		case i == 0:
			heights[i] = room
		case row[0] == m.gates && m.gates.Small():
			heights[i] = min(m.gates.Height(m.size.X-paint.FrameWidth, smallGate)+paint.FrameHeight, room/2)
		case row[0] == m.gates && m.tabbed():
			heights[i] = min(m.cellGateHeight(), room)
		case m.programStarted && slices.Contains(row, pane.Pane(m.runs)):
			heights[i] = min(max(playHeight+paint.FrameHeight, room*2/3), room)
		case row[0] == m.gates && m.focusedRole() != nil:
			heights[i] = room / 3
		case row[0] == m.gates, row[0] == m.runs && m.runs.ShowsCell() && m.focusedRole() == nil:
			heights[i] = room * 2 / 3
		case row[0] == m.runs && (m.commandNeedsRoom() || m.ownCommandIsLatest || m.focus == m.runs):
			heights[i] = room / 2
		case row[0] == m.runs:
			heights[i] = room / 3
		default:
			heights[i] = room / (i + 1)
		}
		room -= heights[i]
	}
	return heights
}

// splitRow shares a row evenly, except that a gate takes more and a program that is played takes enough.
func (m *model) splitRow(panes []pane.Pane, area image.Rectangle) []tile {
	edge := func(i int) int { return area.Dx() * i / len(panes) }
	if gate := slices.Index(panes, pane.Pane(m.gates)); gate >= 0 && len(panes) == 2 {
		gateWidth := max(area.Dx()*3/5, min(codeWidth, area.Dx()-narrowestPane))
		if m.runs.ShowsCell() && panes[1] == m.runs {
			gateWidth = min(gateWidth, max(area.Dx()/2, codeWidth))
		}
		if m.programStarted && gate == 0 {
			gateWidth = max(min(area.Dx()/2, area.Dx()-playWidth-paint.FrameWidth), narrowestPane)
		}
		edges := []int{0, []int{gateWidth, area.Dx() - gateWidth}[gate], area.Dx()}
		edge = func(i int) int { return edges[i] }
	}
	tiles := make([]tile, len(panes))
	for i, p := range panes {
		tiles[i] = tile{p, image.Rect(edge(i), area.Min.Y, edge(i+1), area.Max.Y)}
	}
	return tiles
}
