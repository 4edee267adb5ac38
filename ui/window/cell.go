package window

import (
	"os"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/sys/unix"
)

// MeasureCell is a tea.Cmd that reports a cell's pixels as the system has them, if it does.
// Debian's xterm draws sixel but answers no question about its size, and Bubble Tea would then guess.
func MeasureCell() tea.Msg {
	size, err := unix.IoctlGetWinsize(int(os.Stdout.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 || size.Xpixel < size.Col || size.Ypixel < size.Row {
		return nil
	}
	return uv.CellSizeEvent{Width: int(size.Xpixel / size.Col), Height: int(size.Ypixel / size.Row)}
}
