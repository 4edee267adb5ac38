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
		lines = append(lines, m.mark(look, i)+item(i))
	}
	return lines
}

func (m *Menu) mark(look *paint.Look, i int) string {
	if i == m.Selected {
		return (paint.Bold + look.Accent).Of("▸ ")
	}
	return "  "
}

// Wrapped is Lines for items of any height. If there are several lines to any, each item has a sign to tell where it starts.
// Where not all fit, it fills the height, so that the menu stands still as the selection moves.
func (m *Menu) Wrapped(look *paint.Look, height int, item func(i int) []string) (lines []string) {
	m.top = max(min(m.top, m.Selected), m.Selected-height+1, 0)
	var items [][]string
	used, wraps := 0, false
	for i := m.top; i < m.Count && (i <= m.Selected || used < height); i++ {
		drawn := item(i)
		if len(drawn) > height {
			drawn = append(drawn[:height-1], drawn[height-1]+"…")
		}
		if i > m.Selected && used+len(drawn) > height {
			break
		}
		items, used, wraps = append(items, drawn), used+len(drawn), wraps || len(drawn) > 1
		for ; used > height; m.top++ {
			used, items = used-len(items[0]), items[1:]
		}
	}
	for n, drawn := range items {
		mark := m.mark(look, m.top+n)
		if wraps && m.top+n != m.Selected {
			mark = look.Muted.Of("· ")
		}
		lines = append(lines, look.Hang(mark, drawn)...)
	}
	if m.end = m.top + len(items); m.Above() || m.Below() {
		return append(lines, make([]string, height-used)...)
	}
	return lines
}

// Above reports whether the last drawing left any item out at the start.
func (m *Menu) Above() bool { return m.top > 0 }

// Below reports whether the last drawing left any item out at the end.
func (m *Menu) Below() bool { return m.end < m.Count }
