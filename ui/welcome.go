package ui

import (
	"slices"

	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// welcome is the pane of a session in which nothing has happened.
type welcome struct {
	look          *paint.Look
	workspace     string
	palette, help string // their keys
	team          *team.Team
}

func (welcome) Scroll(int) {}

func (w welcome) Draw(width, height int) paint.Box {
	look, text := w.look, min(width, 64)
	lines := slices.Concat(
		look.Heading.Wrap(locale.T("What shall the team build?"), text), []string{""},
		paint.Plain.Wrap(locale.T("Describe it below. The team works in sandboxed copies. Each change to your files "+
			"stops in front of you to approve, edit or reject, and only you can call the work done."), text), []string{""},
		look.Muted.Wrap(locale.T("For example: a to-do tool with add, list and delete, and tests"), text), []string{""},
	)
	if w.team.OnlyTalks() {
		lines = slices.Concat(look.Heading.Wrap(locale.T("What shall the team take up?"), text), []string{""}, paint.Plain.Wrap(visible.Line(w.team.Purpose()), text), []string{""})
	}
	tips := [][2]string{{locale.T("@role"), locale.T("write to one role")}, {locale.T("@path"), locale.T("attach a file")}, {locale.T("!command"), locale.T("run your own shell")}}
	if w.team.StepOfKind(team.World).Name != "" {
		tips, lines = nil, slices.Concat(look.Heading.Wrap(visible.Line(w.team.Purpose()), text), []string{""},
			paint.Plain.Wrap(locale.T("You watch with every secret shown, unless you started with --seat NAME. You alone accept the result."), text), []string{""})
	}
	for _, tip := range append(tips, [][2]string{{"/", locale.T("list the commands")}, {w.palette, locale.T("search all that you can do")}, {w.help, locale.T("show the keys")}}...) {
		if tip[0] != "" {
			lines = append(lines, look.Key(tip[0]+paint.Spaces(len(locale.T("!command"))-look.Width(tip[0])), tip[1]))
		}
	}
	lines = paint.Margin(paint.Spaces((width-text)/2), lines)
	return paint.Box{Title: look.Muted.Of(visible.Line(w.workspace)), Lines: append(make([]string, max(height-len(lines), 0)/2), lines...)}
}
