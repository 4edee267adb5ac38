package ui

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
	"teamtui/session"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

// Pick lets the human choose a session, and rename, export or delete any. The id is "" if they cancel.
func Pick(ctx context.Context, summaries []session.Summary, s settings.Settings) (id string, err error) {
	p := newPicker(s, summaries)
	err = show(ctx, &dialog{form: p, look: p.look})
	return p.picked, err
}

type picker struct {
	look     *paint.Look
	settings settings.Settings
	all      []session.Summary
	words    func() []string // of each of them
	matches  []*session.Summary
	filter   *field.Field
	menu     scroll.Menu
	height   int
	picked   string

	task     *task // nil unless a question is open
	deleting bool
	note     note
}

// task is something to do with the chosen session, once the human has typed what it needs.
type task struct {
	*field.Field
	label, placeholder string
	do                 func(chosen session.Summary, text string) (done string, err error)
}

func newPicker(s settings.Settings, summaries []session.Summary) *picker {
	look := paint.NewLook(s.Theme)
	p := &picker{look: look, settings: s, filter: field.New(look, "")}
	p.list(summaries)
	return p
}

func (p *picker) list(all []session.Summary) {
	p.all, p.words = all, sync.OnceValue(func() (words []string) {
		for _, s := range all {
			words = append(words, s.Words())
		}
		return words
	})
	go p.words() // while the human reads the list
	p.match()
}

func (p *picker) match() {
	p.matches = nil
	for i, query := 0, p.filter.Text(); i < len(p.all); i++ {
		if query == "" || session.HasAll(p.words()[i], query) {
			p.matches = append(p.matches, &p.all[i])
		}
	}
	p.menu.Count = len(p.matches)
	p.menu.Move(0)
}

func (p *picker) chosen() session.Summary { return *p.matches[p.menu.Selected] }

func (p *picker) press(key tea.KeyPressMsg) bool {
	p.note = note{}
	switch name, hasChoice := key.String(), len(p.matches) > 0; {
	case p.deleting:
		if p.deleting = false; name == "y" {
			p.report("Deleted.", agents.Delete(p.settings.Dirs, p.chosen()))
		}
	case p.task != nil:
		p.answer(key)
	case name == "esc":
		return true
	case name == "enter" && hasChoice:
		p.picked = p.chosen().ID
	case name == "ctrl+r" && hasChoice:
		p.task = &task{field.New(p.look, ""), "Title", "", p.rename}
		p.task.SetText(p.chosen().Title)
	case name == "ctrl+s" && hasChoice:
		p.task = &task{field.New(p.look, ""), "Export to", "a .md or .json file; empty for teamtui's data folder", p.export}
	case name == "ctrl+x" && hasChoice:
		p.deleting = true
	case name == "up" || name == "down":
		p.menu.Move(direction(name))
	case name == "pgup" || name == "pgdown":
		p.menu.Move(direction(name) * p.height)
	default:
		p.filter.Press(key)
		p.menu.Selected = 0
		p.match()
	}
	return p.picked != ""
}

func (p *picker) answer(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		p.task = nil
	case "enter":
		p.report(p.task.do(p.chosen(), p.task.Text()))
	default:
		p.task.Press(key)
	}
}

func (p *picker) rename(chosen session.Summary, title string) (string, error) {
	return "Renamed.", agents.Rename(p.settings.Dirs, chosen, title)
}

func (p *picker) export(chosen session.Summary, path string) (string, error) {
	state, err := agents.Stored(p.settings.Dirs, chosen)
	if err == nil {
		path, err = export(p.settings, chosen.ID, state, path)
	}
	return "Exported to " + path, err
}

// report shows how a task went. After a success the list is read again, and keeps to the chosen session.
func (p *picker) report(done string, err error) {
	id, all := p.chosen().ID, p.all
	if err == nil {
		all, err = agents.Sessions(p.settings.Dirs).List()
	}
	if err != nil {
		p.note = note{err.Error(), p.look.Danger}
		return
	}
	p.task, p.note = nil, note{done, p.look.Success}
	p.list(all)
	if i := slices.IndexFunc(p.matches, func(s *session.Summary) bool { return s.ID == id }); i >= 0 {
		p.menu.Selected = i
	}
}

func (p *picker) paste(text string) {
	text = strings.Join(strings.Fields(text), " ")
	if p.deleting = false; p.task != nil {
		p.task.Insert(text)
		return
	}
	p.filter.Insert(text)
	p.menu.Selected = 0
	p.match()
}

func (p *picker) draw(width, height int) paint.Box {
	look := p.look
	text, prompt, placeholder, message := p.filter, look.Accent.Of("› "), "type to search titles, requests and files", p.note
	keys := []string{look.Key("enter", "resume"), look.Key("ctrl+r", "rename"), look.Key("ctrl+s", "export"), look.Key("ctrl+x", "delete"), look.Key("esc", "cancel")}
	switch {
	case p.task != nil:
		text, prompt, placeholder = p.task.Field, (paint.Bold + look.Warning).Of(p.task.label+" › "), p.task.placeholder
		keys = []string{look.Key("enter", "go on"), look.Key("esc", "back")}
	case p.deleting:
		message = note{"Delete “" + p.chosen().Title + "” for good? Its workspace stays. y/n", paint.Bold + look.Warning}
		keys = []string{look.Key("y", "delete"), look.Key("n", "keep it")}
	}
	typed, caret := text.Lines(width-look.Width(prompt), 1)
	if text.Text() == "" {
		typed[0] = look.Muted.Of(placeholder)
	}
	above := append([]string{prompt + typed[0]}, message.ink.Wrap(cmp.Or(message.text, " "), width)...)
	p.height = max(height-len(above), 1)
	rows := p.menu.Lines(look, p.height, func(i int) string { return p.row(*p.matches[i], i == p.menu.Selected, width-2) })
	if len(rows) == 0 {
		rows = []string{look.Muted.Of("  No session matches.")}
	}
	return paint.Box{
		Title: paint.Bold.Of("Resume a session"), Status: look.Muted.Of(fmt.Sprintf("%d of %d", len(p.matches), len(p.all))),
		Keys: paint.Join("  ", keys...), Lines: append(above, rows...), Cursor: &image.Point{X: caret.X + look.Width(prompt)},
	}
}

func (p *picker) row(s session.Summary, selected bool, width int) string {
	const statusWidth = 11
	look, title := p.look, visible.Line(s.Title)
	if selected {
		title = paint.Bold.Of(title)
	}
	mark, ink := pane.Mark(look, engine.Status(s.Status))
	facts := look.Fit(ink.Of(look.Fit(mark, 2)+visible.Line(s.Status)), statusWidth) +
		look.Muted.Of(s.Updated.Local().Format(" Jan _2 15:04  ")+look.Fit(visible.Line(filepath.Base(s.Workspace)), width/6))
	return look.Spread(title, look.Cut(facts, width*2/3), width)
}
