// Package window deals with the terminal around a screen: it runs one there, calls for the human's attention,
// and gives the terminal back as it was found, however the program ends or pauses.
package window

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/visible"
)

const (
	saveTitle    = "\x1b[22;2t"
	restoreTitle = "\x1b[23;2t"
	longestText  = 120 // cells of a title or a notice

	// A process that no shell could wake again is not stopped at all, and then no SIGCONT comes.
	stopPatience = 200 * time.Millisecond
)

// Text makes any text fit to stand in a title or a notice.
func Text(text string) string { return ansi.Truncate(visible.Line(text), longestText, "…") }

// Suspension stops the program until the shell wakes it. It is for tea.Exec, which lets go of the terminal meanwhile.
type Suspension struct{ out io.Writer }

// Run returns when the program goes on.
func (s *Suspension) Run() error {
	fmt.Fprint(s.out, restoreTitle)
	defer fmt.Fprint(s.out, saveTitle)
	woken := make(chan os.Signal, 1)
	signal.Notify(woken, syscall.SIGCONT)
	defer signal.Stop(woken)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	select {
	case <-woken:
	case <-time.After(stopPatience):
	}
	return nil
}

// SetStdout names the terminal.
func (s *Suspension) SetStdout(out io.Writer) { s.out = out }

// SetStdin is part of tea.ExecCommand.
func (*Suspension) SetStdin(io.Reader) {}

// SetStderr is part of tea.ExecCommand.
func (*Suspension) SetStderr(io.Writer) {}
