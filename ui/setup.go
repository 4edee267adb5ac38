package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/settings"
	"teamtui/ui/paint"
	"teamtui/ui/setup"
)

// The ways in which SetUp ends without a model.
const (
	Quit     = setup.Quit
	PlayDemo = setup.PlayDemo
)

// SetUp asks for what s lacks before a model can be called, or else for another provider.
// Unless it ends in Quit or PlayDemo, load the settings again.
func SetUp(ctx context.Context, s settings.Settings) (setup.Choice, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	look := paint.NewLook(s.Theme)
	form := setup.New(ctx, look, s)
	err := show(ctx, &dialog{form: setUpForm{form}, look: look})
	return form.Choice, err
}

type setUpForm struct{ *setup.Form }

func (f setUpForm) draw(width, height int) paint.Box { return f.Draw(width, height) }
func (f setUpForm) paste(text string)                { f.Paste(text) }

// press leaves it to Follow to say that the form is finished.
func (f setUpForm) press(key tea.KeyPressMsg) bool {
	f.Press(key)
	return false
}
