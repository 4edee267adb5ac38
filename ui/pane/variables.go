package pane

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/display"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Variables is the pane of the kernel's variables, a line for each and the newest last.
type Variables struct {
	Page

	state *engine.State
	all   []display.Variable
}

// NewVariables returns a pane with no variable.
func NewVariables(look *paint.Look) *Variables {
	return &Variables{Page: Page{Look: look, Title: locale.T("Variables"), View: scroll.View{Follows: true}}}
}

// Reset forgets what was drawn.
func (v *Variables) Reset() { *v = *NewVariables(v.Look) }

// Sync takes in the variables after the latest good cell.
func (v *Variables) Sync(state *engine.State) {
	if state == v.state {
		return
	}
	v.state = state
	if all := engine.View[record.Variables](state); !slices.Equal(all, v.all) {
		v.all, v.Sections = all, v.table(all, cutTo(v.Look))
	}
}

// Count is how many there are.
func (v *Variables) Count() int { return len(v.all) }

// InFull returns a page on which no description is cut.
func (v *Variables) InFull() *Page {
	return &Page{Look: v.Look, Title: v.Title, View: scroll.View{Sections: v.table(v.all, paint.Plain.Wrap)}}
}

func (v *Variables) table(all []display.Variable, fit func(string, int) []string) []scroll.Section {
	return []scroll.Section{scroll.Block(func(width int) []string { return variableRows(v.Look, all, width, fit) })}
}

func cutTo(look *paint.Look) func(string, int) []string {
	return func(text string, width int) []string { return []string{look.Cut(text, width)} }
}

// variableRows lines up names, types and details. A detail is fitted to the room that is left.
func variableRows(look *paint.Look, all []display.Variable, width int, fit func(string, int) []string) (lines []string) {
	names, types := 0, 0
	for _, v := range all {
		names, types = max(names, look.Width(visible.Line(v.Name))), max(types, look.Width(visible.Line(v.Type)))
	}
	names, types = min(names, width/4), min(types, width/4)
	for _, v := range all {
		lead := paint.Bold.Of(look.Fit(visible.Line(v.Name), names)) + "  " + look.Muted.Of(look.Fit(visible.Line(v.Type), types)) + "  "
		detail := fit(visible.Line(phrase.OneLine(record.DetailOf(v))), width-look.Width(lead))
		if len(detail) == 0 {
			detail = []string{""}
		}
		lines = append(lines, look.Hang(lead, detail)...)
	}
	return lines
}
