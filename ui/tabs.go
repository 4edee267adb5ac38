package ui

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// tabPanes lists the panes on the line under the header: all as tabs, or else the roles that have shrunk.
func (m *model) tabPanes(open []pane.Pane) []pane.Pane {
	var panes []pane.Pane
	for _, role := range m.roles {
		if m.tabbed() || !slices.Contains(open, pane.Pane(role)) {
			panes = append(panes, role)
		}
	}
	if m.tabbed() && m.runs.Used() {
		panes = append(panes, m.runs)
	}
	if m.tabbed() && len(m.state.Gates) > 0 {
		panes = append(panes, m.gates)
	}
	return panes
}

// tabLine names roles by title if there is room, else by name, else by number alone.
func (m *model) tabLine(panes []pane.Pane, front pane.Pane, y int) (line string, tabs []tile) {
	for _, style := range []struct {
		separator string
		nameOf    func(*pane.Role) string
	}{
		{"│", func(role *pane.Role) string { return role.Role.Title }},
		{"", func(role *pane.Role) string { return role.Role.Name }},
		{"", func(*pane.Role) string { return "" }},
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
		if line = strings.Join(labels, m.look.Border.Of(style.separator)); m.look.Width(line) <= m.size.X {
			break
		}
	}
	return line, tabs
}

func (m *model) label(p pane.Pane, nameOf func(*pane.Role) string) string {
	if role, isRole := p.(*pane.Role); isRole {
		return role.Label(nameOf(role))
	} else if p == m.runs {
		return m.runs.Label()
	}
	return m.gates.Label()
}
