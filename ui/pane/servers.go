package pane

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

const serving = "▶"

// Server is the one whose tab is shown, or nil.
func (r *Runs) Server() *record.Run {
	if i := r.tabIndex(); i > 0 {
		return r.Servers[i-1]
	}
	return nil
}

func (r *Runs) tabIndex() int {
	return 1 + slices.IndexFunc(r.Servers, func(run *record.Run) bool { return run.ID == r.tab })
}

// serverLines is the line of tabs, in which a server goes by its addresses. The one shown is never cut off.
func (r *Runs) serverLines(width int) []string {
	if len(r.Servers) == 0 {
		return nil
	}
	tabs := []string{locale.T("runs")}
	for _, server := range r.Servers {
		tabs = append(tabs, tabOf(server))
	}
	shown := r.tabIndex()
	for i, tab := range tabs {
		ink := r.look.Muted
		if i == shown {
			ink = paint.Reversed + paint.Bold + r.look.Accent
		}
		tabs[i] = ink.Of(" " + tab + " ")
	}
	for ; shown > 0 && r.look.Width(paint.Join("│", tabs[:shown+1]...)) > width; shown-- {
		tabs = tabs[1:]
	}
	return []string{paint.Join(r.look.Border.Of("│"), tabs...)}
}

func tabOf(server *record.Run) string {
	tab := serving
	for _, port := range server.Ports {
		tab += " " + port.URL()
	}
	if len(server.Ports) == 0 {
		tab += " " + locale.T("no port")
	}
	return tab
}

// TabHeight is how many lines the tabs take from a terminal.
func (r *Runs) TabHeight() int { return min(len(r.Servers), 1) }
