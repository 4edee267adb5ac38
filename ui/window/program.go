package window

import (
	"context"
	"errors"
	"image"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
)

// framesPerSecond bounds the delay of a key's echo. Bubble Tea stops its ticker while nothing changes.
const framesPerSecond = 120

// Show runs a model on the terminal. To be told to end, by ctx or by a signal, is no error.
func Show(ctx context.Context, m tea.Model) error {
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(framesPerSecond)}
	if term.IsTerminal(os.Stdin.Fd()) {
		options = append(options, tea.WithInput(&keyboard{File: os.Stdin}))
	}
	if os.Getenv("NO_COLOR") != "" { // the library takes only values that read as true
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	_, err := tea.NewProgram(m, options...).Run()
	if errors.Is(err, ctx.Err()) || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}

// View is a full-screen view with the terminal's own cursor, which is where an input method opens.
func View(size image.Point, lines []string, cursor *image.Point) tea.View {
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	if cursor != nil && cursor.In(image.Rectangle{Max: size}) {
		view.Cursor = tea.NewCursor(cursor.X, cursor.Y)
	}
	return view
}
