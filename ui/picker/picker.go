// Package picker is the screen that lists the stored sessions. Its keys are fixed.
package picker

import (
	"context"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/app"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/session"
	"teamtui/ui/dialog"
	"teamtui/ui/export"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
	"teamtui/ui/window"
)

// Run lets the human choose a session, and rename, export or delete any. The id is "" if they cancel.
func Run(ctx context.Context, summaries []session.Summary, s settings.Settings) (id string, err error) {
	p := newPicker(s, summaries)
	err = window.Show(ctx, dialog.New(p.look, p))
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
	finished bool

	question *question // nil unless one is open
	deleting bool
	note     note
}

// note is a line under the filter, until the next key.
type note struct {
	text string
	ink  paint.Ink
}

// question asks for what an action on the chosen session needs.
type question struct {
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

func (p *picker) Press(key tea.KeyPressMsg) {
	p.note = note{}
	switch name, hasChoice := key.String(), len(p.matches) > 0; {
	case p.deleting:
		if p.deleting = false; name == "y" {
			p.report(locale.T("Deleted."), app.CatalogueOf(p.settings.Dirs).Delete(p.chosen()))
		}
	case p.question != nil:
		p.answer(key)
	case name == "esc":
		p.finished = true
	case name == "enter" && hasChoice:
		p.picked, p.finished = p.chosen().ID, true
	case name == "ctrl+r" && hasChoice:
		p.question = &question{field.New(p.look, ""), locale.T("Title"), "", p.rename}
		p.question.SetText(p.chosen().Title)
	case name == "ctrl+s" && hasChoice:
		p.question = &question{field.New(p.look, ""), locale.T("Export to"), locale.T("a .md, .html or .json file; empty for teamtui's data folder"), p.export}
	case name == "ctrl+x" && hasChoice:
		p.deleting = true
	case name == "up" || name == "down" || name == "pgup" || name == "pgdown":
		p.menu.Move(map[string]int{"up": -1, "down": 1, "pgup": -p.height, "pgdown": p.height}[name])
	default:
		p.filter.Press(key)
		p.menu.Selected = 0
		p.match()
	}
}

func (p *picker) Follow(tea.Msg) (work tea.Cmd, finished bool) { return nil, p.finished }

func (p *picker) answer(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		p.question = nil
	case "enter":
		p.report(p.question.do(p.chosen(), p.question.Text()))
	default:
		p.question.Press(key)
	}
}

func (p *picker) rename(chosen session.Summary, title string) (string, error) {
	return locale.T("Renamed."), app.CatalogueOf(p.settings.Dirs).Rename(chosen, title)
}

func (p *picker) export(chosen session.Summary, path string) (string, error) {
	state, secrets, err := app.CatalogueOf(p.settings.Dirs).ForExport(chosen)
	if err == nil {
		path, err = export.ToFile(p.settings, chosen.ID, state, secrets, path)
	}
	return locale.F("Exported to %s", path), err
}

// report shows how an action went. After a success the list is read again, and keeps to the chosen session.
func (p *picker) report(done string, err error) {
	id, all := p.chosen().ID, p.all
	if err == nil {
		all, err = app.CatalogueOf(p.settings.Dirs).List()
	}
	if err != nil {
		p.note = note{"✗ " + locale.Explain(err), p.look.Danger}
		return
	}
	p.question, p.note = nil, note{"✓ " + done, p.look.Success}
	p.list(all)
	if i := slices.IndexFunc(p.matches, func(s *session.Summary) bool { return s.ID == id }); i >= 0 {
		p.menu.Selected = i
	}
}

func (p *picker) Paste(text string) {
	if p.deleting = false; p.question != nil {
		p.question.PasteLine(text)
		return
	}
	p.filter.PasteLine(text)
	p.menu.Selected = 0
	p.match()
}
