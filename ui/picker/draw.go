package picker

import (
	"cmp"
	"path/filepath"
	"slices"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/session"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

func (p *picker) Draw(width, height int) paint.Box {
	look := p.look
	text, prompt, placeholder, message := p.filter, look.Accent.Of("› "), locale.T("type to search titles, requests and files"), p.note
	keys := []string{look.Key("enter", locale.T("resume")), look.Key("ctrl+r", locale.T("rename")), look.Key("ctrl+s", locale.T("export")), look.Key("ctrl+x", locale.T("delete")), look.Key("esc", locale.T("cancel"))}
	switch {
	case p.question != nil:
		text, prompt, placeholder = p.question.Field, (paint.Bold + look.Warning).Of(p.question.label+" › "), p.question.placeholder
		keys = []string{look.Key("enter", locale.T("go on")), look.Key("esc", locale.T("back"))}
	case p.deleting:
		message = note{locale.F("Delete “%s” for good? Its workspace stays. y/n", p.chosen().Title), paint.Bold + look.Warning}
		keys = []string{look.Key("y", locale.T("delete")), look.Key("n", locale.T("keep it"))}
	}
	typed, caret := text.Prompt(prompt, placeholder, width, 1)
	above := slices.Concat(typed, message.ink.Wrap(cmp.Or(message.text, " "), width))
	p.height = max(height-len(above), 1)
	rows := p.menu.Lines(look, p.height, func(i int) string { return p.row(*p.matches[i], i == p.menu.Selected, width-2) })
	if len(rows) == 0 {
		rows = []string{look.Muted.Of("  " + locale.T("No session matches."))}
	}
	return paint.Box{
		Title: paint.Bold.Of(locale.T("Resume a session")), Status: look.Muted.Of(locale.F("%d of %d", len(p.matches), len(p.all))),
		Keys: paint.Join("  ", keys...), Lines: append(above, rows...), Cursor: &caret,
	}
}

func (p *picker) row(s session.Summary, selected bool, width int) string {
	const statusWidth = 11
	look, title := p.look, visible.Line(s.Title)
	if selected {
		title = paint.Bold.Of(title)
	}
	mark, ink := pane.Mark(look, engine.Status(s.Status))
	facts := look.Fit(ink.Of(look.Fit(mark, 2)+visible.Line(locale.T(s.Status))), statusWidth) +
		look.Muted.Of(s.Updated.Local().Format(" "+locale.T("Jan _2 15:04")+"  ")+look.Fit(visible.Line(filepath.Base(s.Workspace)), width/6))
	return look.Spread(title, look.Cut(facts, width*2/3), width)
}
