package ui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/settings"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Choice is how SetUp ended.
type Choice int

// The ways in which SetUp ends.
const (
	Quit Choice = iota
	Proceed
	PlayDemo
)

// SetUp asks for what s lacks before a model can be called. After Proceed, load the settings again.
func SetUp(ctx context.Context, s settings.Settings) (Choice, error) {
	form := newSetUp(paint.NewLook(s.Theme), s)
	err := show(ctx, &dialog{form: form, look: form.look})
	return form.choice, err
}

// setUp is a menu of options, some of which lead on to questions.
type setUp struct {
	look     *paint.Look
	settings settings.Settings
	intro    string
	options  []option
	menu     scroll.Menu

	endpoint  settings.Endpoint
	questions []question // empty while the menu is shown
	asked     int
	problem   error
	choice    Choice
}

type option struct {
	name, detail string
	take         func() (finished bool)
}

type question struct {
	*field.Field
	label  string
	answer *string
}

func newSetUp(look *paint.Look, s settings.Settings) *setUp {
	f := &setUp{look: look, settings: s}
	demo := option{"Play the demo", "a scripted model; needs no key", func() bool { return f.finish(PlayDemo, nil) }}
	if unconfirmed, is := errors.AsType[*settings.UnconfirmedError](s.Ready()); is {
		f.intro = "The .env file of this workspace names a model server that you have not used here:\n\n" + unconfirmed.Address +
			"\n\nYour requests and the files that the team reads would go there. Use it only if you trust it."
		f.options = []option{
			{"Quit", "nothing is sent", func() bool { return true }},
			{"Use this address", "remembered for this workspace", func() bool { return f.finish(Proceed, s.ConfirmAddress()) }},
			demo,
		}
	} else {
		f.intro = "No model is set up yet. Choose a provider, or see teamtui work first."
		f.options = []option{demo}
		for _, p := range append(settings.Providers(), settings.Provider{Name: "Other"}) {
			detail := p.BaseURL
			if p.ID == "" {
				detail = "any OpenAI-compatible address"
			} else if detail == "" {
				detail = "the address of your own resource"
			}
			f.options = append(f.options, option{p.Name, detail, func() bool { return f.ask(p) }})
		}
	}
	f.menu.Count = len(f.options)
	return f
}

func (f *setUp) finish(choice Choice, err error) bool {
	if f.problem = err; err == nil {
		f.choice = choice
	}
	return err == nil
}

// ask opens the questions that a provider leaves: a hosted one needs only a key, and a local one none.
func (f *setUp) ask(p settings.Provider) bool {
	f.endpoint, f.asked = settings.Endpoint{BaseURL: p.BaseURL, Model: p.Model}, 0
	add := func(label string, answer *string) {
		q := question{field.New(f.look, ""), label, answer}
		q.SetText(*answer)
		q.Masked = answer == &f.endpoint.Key
		f.questions = append(f.questions, q)
	}
	_, hosted := f.endpoint.Provider()
	if !hosted {
		add("Address", &f.endpoint.BaseURL)
	}
	if hosted || p.BaseURL == "" {
		add("Key", &f.endpoint.Key)
	}
	if !hosted {
		add("Model", &f.endpoint.Model)
	}
	return false
}

func (f *setUp) press(key tea.KeyPressMsg) bool {
	name := key.String()
	if f.problem = nil; len(f.questions) == 0 {
		if slices.Contains([]string{"up", "down", "k", "j"}, name) {
			f.menu.Move(direction(name))
		}
		return name == "esc" || name == "enter" && f.options[f.menu.Selected].take()
	}
	switch last := len(f.questions) - 1; {
	case name == "esc":
		f.questions = nil
	case name == "enter" && f.asked == last:
		return f.finish(Proceed, f.save())
	case slices.Contains([]string{"enter", "tab", "shift+tab", "up", "down"}, name):
		f.asked = max(min(f.asked+direction(name), last), 0)
	default:
		f.questions[f.asked].Press(key)
	}
	return false
}

func (f *setUp) save() error {
	for _, q := range f.questions {
		*q.answer = q.Text()
	}
	if strings.TrimSpace(f.endpoint.BaseURL) == "" {
		return errors.New("give the server's address, such as http://localhost:8000/v1")
	}
	return settings.SaveEndpoint(f.settings.Dirs, f.endpoint)
}

func (f *setUp) paste(text string) {
	if len(f.questions) > 0 {
		f.questions[f.asked].Insert(strings.Join(strings.Fields(text), " "))
	}
}

func (f *setUp) draw(width, height int) paint.Box {
	const nameWidth = 20
	look := f.look
	box := paint.Box{Title: paint.Bold.Of("Welcome to teamtui")}
	var problem []string
	if f.problem != nil {
		problem = look.Danger.Wrap("\n"+f.problem.Error(), width)
	}
	if len(f.questions) > 0 {
		f.drawQuestions(&box, width)
	} else {
		box.Keys = paint.Join("  ", look.Key("↑↓", "choose"), look.Key("enter", "go on"), look.Key("esc", "quit"))
		box.Lines = paint.Plain.Wrap("\n"+f.intro+"\n\n", width)
		box.Lines = append(box.Lines, f.menu.Lines(look, max(height-len(box.Lines)-len(problem), 1), func(i int) string {
			return look.Fit(paint.Bold.Of(f.options[i].name), nameWidth) + look.Muted.Of(f.options[i].detail)
		})...)
		box.Status = look.Muted.Of(fmt.Sprintf("%d of %d", f.menu.Selected+1, f.menu.Count))
		if f.menu.Below() {
			box.More = look.Warning.Of("↓ more")
		}
	}
	box.Lines = append(box.Lines, problem...)
	return box
}

func (f *setUp) drawQuestions(box *paint.Box, width int) {
	const labelWidth = 10
	look := f.look
	box.Keys = paint.Join("  ", look.Key("enter", "go on"), look.Key("esc", "back"))
	box.Lines = []string{"", look.Heading.Of(f.options[f.menu.Selected].name), ""}
	for i, q := range f.questions {
		lines, caret := q.Lines(width-labelWidth, 1)
		if i == f.asked {
			box.Cursor = &image.Point{X: labelWidth + caret.X, Y: len(box.Lines)}
		}
		if q.answer == &f.endpoint.Model && q.Text() == "" {
			lines[0] = look.Muted.Of("may be empty if the server has only one")
		}
		box.Lines = append(box.Lines, look.Fit(look.Accent.Of(q.label), labelWidth)+lines[0])
	}
	box.Lines = append(box.Lines, look.Muted.Wrap("\nThis is saved in "+f.settings.Dirs.Config+", readable only by you.", width)...)
}
