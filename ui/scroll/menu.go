package scroll

import "teamtui/ui/paint"

// Menu is a selection among Count items.
type Menu struct {
	Count, Selected int

	top, end int
}

// Move moves the selection, and stops at either end.
func (m *Menu) Move(by int) { m.Selected = max(min(m.Selected+by, m.Count-1), 0) }

// ScrollTo selects an item, and shows as many of those after it as fit.
func (m *Menu) ScrollTo(i int) { m.Selected, m.top = i, i }

// Lines draws at most height items, the selected one among them. Each gains two cells for the mark.
func (m *Menu) Lines(look *paint.Look, height int, item func(i int) string) []string {
	m.top = max(min(m.top, m.Selected, m.Count-height), m.Selected-height+1, 0)
	m.end = min(m.top+height, m.Count)
	var lines []string
	for i := m.top; i < m.end; i++ {
		mark := "  "
		if i == m.Selected {
			mark = (paint.Bold + look.Accent).Of("▸ ")
		}
		lines = append(lines, mark+item(i))
	}
	return lines
}

// Below reports whether the last call of Lines left any item out at the end.
func (m *Menu) Below() bool { return m.end < m.Count }
