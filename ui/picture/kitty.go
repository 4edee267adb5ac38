package picture

import (
	"context"
	"fmt"
	"os"
	osexec "os/exec"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
)

// Ask is a tea.Cmd that asks the terminal for its name. If an answer comes, it is a
// tea.TerminalVersionMsg, whose Name is for Supported.
func Ask() tea.Msg {
	if !inTmux() {
		return tea.RequestTerminalVersion()
	}
	// tmux would answer with its own name. It knows the terminal's, and whether images get through.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	name, err := osexec.CommandContext(ctx, "tmux", "display-message", "-p", "#{?#{m/r:^(on|all|1)$,#{allow-passthrough}},#{client_termtype},tmux}").Output()
	if err != nil {
		return nil
	}
	return tea.TerminalVersionMsg{Name: strings.TrimSpace(string(name))}
}

// Supported reports whether the terminal of that name draws placeholders: Ghostty, or kitty from 0.28.
// It goes by the name because others accept the protocol's own query and then show the cells as boxes.
func Supported(terminal string) bool {
	terminal = strings.ToLower(terminal)
	var major, minor int
	if _, err := fmt.Sscanf(terminal, "kitty(%d.%d", &major, &minor); err == nil {
		return major > 0 || minor >= 28
	}
	return strings.HasPrefix(terminal, "ghostty")
}

// Transmit returns the sequence, for tea.Raw, that gives the terminal a picture to show wherever
// Placeholder's lines with the same id and size are. It replaces an earlier picture or size of
// that id, which is from 0 to 30,719. It returns "" for a picture that HalfBlocks refuses.
func Transmit(id int, png []byte, cols, rows int) string {
	page, err := onWhite(png)
	if err != nil {
		return ""
	}
	var out strings.Builder
	err = kitty.EncodeGraphics(&out, page, &kitty.Options{
		Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Quiet: noReplies,
		ID: imageID(id), VirtualPlacement: true, Columns: cols, Rows: rows,
		Chunk: true, ChunkFormatter: throughTmux,
	})
	if err != nil {
		return ""
	}
	// An old placement of the id must not go on deciding the size.
	return Delete(id) + out.String()
}

// Placeholder returns the lines that stand for a transmitted picture. Every cell names its own
// row and column, so any part can be cut or covered. The text colour names the picture: keep it.
func Placeholder(id, cols, rows int) []string {
	index, high := idParts(id)
	lines := make([]string, rows)
	for row := range lines {
		cells := make([]rune, 0, 4*cols)
		for col := range cols {
			cells = append(cells, kitty.Placeholder, kitty.Diacritic(row), kitty.Diacritic(col), kitty.Diacritic(high))
		}
		lines[row] = ansi.Style{}.ForegroundColor(ansi.IndexedColor(index)).Styled(string(cells))
	}
	return lines
}

// Delete returns the sequence, for tea.Raw, that frees a picture in the terminal.
func Delete(id int) string {
	options := kitty.Options{Action: kitty.Delete, Delete: kitty.DeleteID, DeleteResources: true, ID: imageID(id), Quiet: noReplies}
	return throughTmux(ansi.KittyGraphics(nil, options.Options()...))
}

const noReplies = 2

// idParts spreads an id over a palette index and the protocol's highest byte. An index survives
// where true colour is rounded to 256 colours; the first 16 are left out, as programs respell them.
func idParts(id int) (index, high int) { return 16 + id%240, id / 240 % 128 }

func imageID(id int) int {
	index, high := idParts(id)
	return high<<24 | index
}

func inTmux() bool { return os.Getenv("TMUX") != "" }

func throughTmux(sequence string) string {
	if inTmux() {
		return ansi.TmuxPassthrough(sequence)
	}
	return sequence
}
