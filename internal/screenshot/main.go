// Command screenshot makes the manual's pictures. It builds teamtui, plays the demo in a pty,
// and draws the emulator's screen as SVG at some of its gates. Run it from the repository's root.
package main

import (
	"fmt"
	"log"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/terminal"
)

const (
	patience = 2 * time.Minute
	// A gate ignores keys for a moment after it appears, and this is longer.
	pause = time.Second
)

// A picture is the screen, at a size, once it shows the words of its moment.
type picture struct {
	path, moment string
	cols, rows   int
}

// pictures are in the order in which the demo reaches them.
var pictures = []picture{
	{"docs/guide/spec.svg", "Acceptance criteria", 100, 35},
	{"docs/screenshot.svg", "what the checks left open", 146, 40},
	{"docs/guide/acceptance.svg", "Accept the work?", 100, 28},
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "teamtui-screenshot-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "teamtui")
	if output, err := osexec.Command("go", "build", "-o", binary, "./cmd/teamtui").CombinedOutput(); err != nil {
		return fmt.Errorf("build teamtui, from the repository's root: %w\n%s", err, output)
	}
	cmd := osexec.Command(binary, "demo")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "TEAMTUI_HOME=" + folder, "COLORTERM=truecolor"}
	demo, err := terminal.Start(cmd, terminal.Options{Cols: pictures[0].cols, Rows: pictures[0].rows})
	if err != nil {
		return err
	}
	defer func() { demo.Stop(); demo.Wait() }()
	for _, p := range pictures {
		if err := p.take(demo); err != nil {
			return fmt.Errorf("%s: %w", p.path, err)
		}
	}
	return nil
}

func (p picture) take(demo *terminal.Terminal) error {
	demo.Resize(p.cols, p.rows)
	screen, err := playTo(demo, p.moment)
	if err != nil {
		return err
	}
	if strings.Contains(ansi.Strip(screen), "teamtui-demo-") {
		return fmt.Errorf("the screen shows a folder of this machine; choose another size or moment:\n%s", ansi.Strip(screen))
	}
	return os.WriteFile(p.path, []byte(drawSVG(screen, p.cols, p.rows)), 0o644)
}

// playTo approves each gate before the moment, and returns the screen once it is at rest.
func playTo(demo *terminal.Terminal, moment string) (string, error) {
	var screen string
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(pause) {
		previous := screen
		screen = strings.Join(demo.Screen(0).Lines, "\n")
		switch text := ansi.Strip(screen); {
		case screen != previous:
		case strings.Contains(text, moment):
			return screen, nil
		case strings.Contains(text, "tab, then"):
			demo.Key(uv.Key{Code: uv.KeyTab})
		case strings.Contains(text, "a approve"):
			demo.Key(uv.Key{Code: 'a', Text: "a"})
		}
	}
	return "", fmt.Errorf("the demo never showed %q:\n%s", moment, ansi.Strip(screen))
}
