package ui

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// mostTaskTabs keeps the line short however many tasks are at work. The board has the rest.
const mostTaskTabs = 4

// tabPanes lists the panes on the line under the header: all as tabs, or else those that have shrunk.
func (m *model) tabPanes(open []pane.Pane) []pane.Pane {
	var panes []pane.Pane
	add := func(p pane.Pane, exists bool) {
		if exists && (m.tabbed() || !slices.Contains(open, p)) {
			panes = append(panes, p)
		}
	}
	tasks := 0
	for _, role := range m.listedRoles() {
		if role.Task != nil {
			tasks++
		}
		add(role, tasks <= mostTaskTabs || slices.Contains(open, pane.Pane(role)))
	}
	add(m.board, hasTasks(m))
	add(m.runs, m.runs.Used())
	add(m.gates, len(m.state.Gates) > 0)
	return panes
}

// tabLine names roles by title if there is room, else by ever less of their name, else by number alone.
// Active roles and the one in front keep their names longest.
func (m *model) tabLine(panes []pane.Pane, front pane.Pane, y int) (line string, tabs []tile) {
	nameIn := func(atWork, atRest int) func(*pane.Role) string {
		return func(role *pane.Role) string {
			if role.Active() || role == front {
				return m.look.Cut(role.Role.Name, atWork)
			}
			return m.look.Cut(role.Role.Name, atRest)
		}
	}
	for _, style := range []struct {
		separator string
		nameOf    func(*pane.Role) string
	}{
		{"│", func(role *pane.Role) string { return m.roleTitle(role.Role.Name) }},
		{"", nameIn(m.size.X, m.size.X)}, {"", nameIn(16, 9)}, {"", nameIn(16, 5)}, {"", nameIn(9, 4)},
		{"", nameIn(16, 0)}, {"", nameIn(9, 0)}, {"", nameIn(4, 0)}, {"", nameIn(0, 0)},
	} {
		var labels []string
		x := 0
		tabs = nil
		for _, p := range panes {
			label := " " + m.label(p, style.nameOf) + " "
			if p == front {
				label = (paint.Reversed + paint.Bold + m.look.Accent).Of(ansi.Strip(label))
			}
			width := m.look.Width(label + style.separator)
			labels, tabs = append(labels, label), append(tabs, tile{p, image.Rect(x, y, x+width, y+1)})
			x += width
		}
		line = strings.Join(labels, m.look.Border.Of(style.separator))
		if m.look.Width(line) <= m.size.X {
			break
		}
	}
	return line, tabs
}

func (m *model) label(p pane.Pane, nameOf func(*pane.Role) string) string {
	switch p := p.(type) {
	case *pane.Role:
		if p.Task != nil {
			return p.Label(p.Task.ID)
		}
		return p.Label(nameOf(p))
	case *pane.Board:
		return p.Label()
	case *pane.Runs:
		return p.Label()
	}
	return m.gates.Label()
}
