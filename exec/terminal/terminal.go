// Package terminal runs one command in a pty behind an emulator.
package terminal

import (
	"errors"
	osexec "os/exec"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// Options sets up a terminal.
type Options struct {
	Cols, Rows int
	Timeout    time.Duration
	Changed    func()
}

// Screen is what the pane draws.
type Screen struct {
	Lines            []string
	CursorX, CursorY int
	CursorVisible    bool
	History          int
}

// Result is how a command ended.
type Result struct {
	ExitCode          int
	TimedOut, Stopped bool
	Text              string
	Lines             []string
}

// Terminal is a running command.
type Terminal struct{}

func Start(*osexec.Cmd, Options) (*Terminal, error) { return nil, errors.ErrUnsupported }
func (t *Terminal) Key(uv.Key)                      {}
func (t *Terminal) Paste(string)                    {}
func (t *Terminal) Resize(cols, rows int)           {}
func (t *Terminal) Screen(scrolledUp int) Screen    { return Screen{} }
func (t *Terminal) Stop()                           {}
func (t *Terminal) Wait() Result                    { return Result{} }
