package setup

import (
	"context"

	"teamtui/internal/settings"
	"teamtui/ui/dialog"
	"teamtui/ui/paint"
	"teamtui/ui/window"
)

// Run asks for what s lacks before a model can be called, or else for another provider.
// Unless it ends in Quit or PlayDemo, load the settings again.
func Run(ctx context.Context, s settings.Settings) (Choice, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	look := paint.NewLook(s.Theme)
	form := New(ctx, look, s)
	err := window.Show(ctx, dialog.New(look, form))
	return form.Choice, err
}
