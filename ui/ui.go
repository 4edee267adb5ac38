// Package ui is teamtui's screen. It draws a session's state and turns keys and
// clicks into decisions; it decides nothing that a session stores.
//
// One model routes messages and lays out the panes of package pane, the input, and one stack of
// overlays (overlay.go). Decisions wait for the disk, so they run off the screen's goroutine, in the order given.
//
// A new key is an action in keymap/actions.go and a row in bindings.go. A new /command is a row in
// commands.go. The hints, the palette, the help and completion follow from those rows, and the tests
// name what docs/screen.md and internal/locale/zh then lack. What a row does is in the file
// of its subject, such as gates.go or grants.go.
package ui

import (
	"cmp"
	"context"

	"teamtui/agents/app"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/window"
)

// Options says what Run shows.
type Options struct {
	Session *app.Session
	Request string // sent at once if not ""
	Label   string // shown in the header in place of the model's name
	Resume  string // how to go on, to be printed if the program crashes
	Note    string // shown until the first key

	// New, if not nil, is told that the human wants a fresh session, before Run returns. The request may be "".
	New func(request string)
}

// Run shows the session until the human quits, ctx ends or the session fails. The caller closes the session.
func Run(ctx context.Context, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	release := window.Guard(paint.Join("\n", locale.T("teamtui has ended unexpectedly."), o.Resume))
	m := newModel(ctx, o)
	err := window.Show(ctx, m)
	m.viewed.remove()
	release()
	<-m.orders.last // a message sent just before quitting is still stored
	return cmp.Or(o.Session.Err(), err)
}
