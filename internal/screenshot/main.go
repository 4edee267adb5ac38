// Command screenshot makes the README's picture. It builds teamtui, plays the demo in a pty,
// and draws the emulator's screen as docs/screenshot.svg. Run it from the repository's root.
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
	cols, rows = 146, 40
	// A test could not fail, and QA's better one waits at its gate.
	moment   = "what the checks left open"
	patience = 2 * time.Minute
	// A gate ignores keys for a moment after it appears, and this is longer.
	pause = time.Second
)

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
	demo, err := terminal.Start(cmd, terminal.Options{Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	defer func() { demo.Stop(); demo.Wait() }()
	screen, err := playToMoment(demo)
	if err != nil {
		return err
	}
	if strings.Contains(ansi.Strip(screen), "teamtui-demo-") {
		return fmt.Errorf("the screen shows a folder of this machine; choose another size or moment:\n%s", ansi.Strip(screen))
	}
	return os.WriteFile("docs/screenshot.svg", []byte(drawSVG(screen)), 0o644)
}

// playToMoment approves each gate before the moment, and returns the screen once it is at rest.
func playToMoment(demo *terminal.Terminal) (string, error) {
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
