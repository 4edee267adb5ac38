package ui

import (
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// roomForGateTab is kept at the end of the line, so that a gate that comes or goes moves no other tab.
const roomForGateTab = 11

// tabPanes lists the panes on the line under the header. Those that come and go are last.
func (m *model) tabPanes() (panes []pane.Pane) {
	for _, p := range m.teamPanes() {
		if role, isRole := p.(*pane.Role); !isRole || role.Task == nil {
			panes = append(panes, p)
		}
	}
	panes = append(panes, m.runs)
	if hasTasks(m) {
		panes = append(panes, m.board)
	}
	return panes
}

// tabLine names roles by title if there is room, else by ever less of their name, else by number alone.
func (m *model) tabLine(l layout) (line string, tabs []tile) {
	panes := m.tabPanes()
	var labels []string
	for _, letters := range []int{byTitle, m.size.X, 9, 7, 5, 4, 0} {
		labels = nil
		for _, p := range panes {
			labels = append(labels, m.tab(p, letters))
		}
		if m.look.Width(strings.Join(labels, ""))+roomForGateTab <= m.size.X {
			break
		}
	}
	if len(m.state.Gates) > 0 {
		panes, labels = append(panes, m.gates), append(labels, " "+m.gates.Label()+" ")
	}
	for i, label := range labels {
		if !l.inside(panes[i]).Empty() {
			label = (paint.Reversed + paint.Bold + m.look.Accent).Of(ansi.Strip(label))
		}
		x := m.look.Width(line)
		line, tabs = line+label, append(tabs, tile{panes[i], image.Rect(x, l.body.Min.Y-1, x+m.look.Width(label), l.body.Min.Y)})
	}
	return line, tabs
}

// byTitle stands for a role's title, in place of some letters of its name.
const byTitle = -1

// tab has the same width whatever its pane does.
func (m *model) tab(p pane.Pane, letters int) string {
	var label string
	switch p := p.(type) {
	case *pane.Role:
		name := m.look.Cut(locale.Name(p.Role.Name), letters)
		if letters == byTitle {
			name = m.roleTitle(p.Role.Name)
		}
		label = p.Label(name)
	case interface{ Label() string }:
		label = p.Label()
	}
	return " " + label + " "
}
