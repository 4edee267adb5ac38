package browser

import (
	"bytes"
	"errors"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"

	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/typed"
)

// Why there is no browser to start.
var (
	ErrMissing = errors.New("no Chromium, Chrome or Edge is installed")
	ErrSnap    = errors.New("the only Chromium here is a snap, which cannot start in the sandbox")
	ErrNotSet  = errors.New("`browser` in config.yaml names no program")
)

// The headless shells come first: they start faster, and need no Unix socket, which the landlock level refuses.
var names = []string{
	"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser",
	"google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge",
	"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
}

// Program is a browser that may start.
type Program struct {
	// Path is "" for one that is still to be looked for in a container's image.
	Path  string
	names []string
}

// Find takes the program that the user chose or, with "", the first that is installed. It starts nothing.
func Find(box *sandbox.Sandbox, chosen string) (Program, error) {
	candidates, cause := names, ErrMissing
	if chosen != "" {
		candidates, cause = []string{chosen}, ErrNotSet
	}
	if box.Engine() != "" {
		return Program{names: candidates}, nil
	}
	for _, name := range candidates {
		name, _ = typed.AtHome(name) // without a home it is not found
		switch path, err := osexec.LookPath(name); {
		case err != nil || !filepath.IsAbs(path):
		case isSnap(path):
			cause = ErrSnap
		default:
			return Program{Path: path, names: []string{workspace.RealPath(path)}}, nil
		}
	}
	return Program{}, cause
}

// isSnap also knows Ubuntu's chromium-browser, a script that hands over to the snap.
func isSnap(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8<<10))
	return filepath.Base(workspace.RealPath(path)) == "snap" || bytes.HasPrefix(start, []byte("#!")) && bytes.Contains(start, []byte("/snap/bin/"))
}

// grants lets the sandbox read a browser that was unpacked outside the system's folders.
func (p Program) grants() []grant.Grant {
	isWithin := func(folder string) bool { return workspace.Within(p.names[0], folder) }
	if p.Path == "" || slices.ContainsFunc([]string{"/usr", "/bin", "/opt", "/nix/store", "/gnu/store", "/Applications"}, isWithin) {
		return nil
	}
	return []grant.Grant{{Kind: grant.Folder, Value: filepath.Dir(p.names[0])}}
}
