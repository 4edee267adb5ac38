// Package harness gives the results of a check test by test.
//
// A check gets a folder outside its copy. Hooks there make each test runner that it starts, by whatever
// way, append its results to one file of events, and the check's own shell notes its progress there too.
// Afterwards those events, and any JUnit XML or TAP of other runners, become a verdict.
//
// The caller makes a Harness, runs the Spec that Instrument returns, asks for the Verdict, and closes it.
// All that a command leaves is untrusted: it is read within bounds, and never through a link that leads out.
package harness

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
)

//go:embed hooks
var hooks embed.FS

// shimmed are the programs that a hook stands in front of, on PATH and where a check gives their path.
var shimmed = []string{"python", "python3", "pytest", "node", "go", "cargo", "ctest", "mvn"}

// Check is a script, and what is known of the files that it runs on.
type Check struct {
	Script string
	Before string         // shell that runs first, and is no part of the test
	Only   []verdict.Test // if not empty, a runner may leave out any other test
	Kept   []string       // files that are tests, whatever their names

	// Read and List give a file's text and the names in a folder, by their paths in the workspace.
	Read func(path string) (string, bool)
	List func(folder string) []string
	// Mask takes secrets out of a test's name and message.
	Mask func(string) string
}

// Harness serves one run of a check.
type Harness struct {
	check  Check
	shell  strict
	path   string
	folder *os.Root
	found  []report // in the copy
}

// New makes the check's folder.
func New(check Check) (*Harness, error) {
	path, err := os.MkdirTemp("", "teamtui-check-")
	if err != nil {
		return nil, fmt.Errorf("prepare the check: %w", err)
	}
	starts, files := strictFiles(check)
	h := &Harness{check: check, shell: makeStrict(check.Script, starts...), path: path}
	if h.path, err = filepath.EvalSymlinks(path); err == nil {
		h.folder, err = os.OpenRoot(h.path)
	}
	if err == nil {
		err = h.install(files)
	}
	if err != nil {
		h.path = path
		h.Close()
		return nil, fmt.Errorf("prepare the check: %w", err)
	}
	return h, nil
}

func (h *Harness) install(files map[string]string) error {
	embedded, _ := fs.Sub(hooks, "hooks") // the name is valid
	if err := os.CopyFS(h.path, embedded); err != nil {
		return err
	}
	err := h.folder.Chmod("shim.sh", 0o700)
	for _, name := range shimmed {
		err = errors.Join(err, h.folder.MkdirAll("shims/"+name, 0o700), h.folder.Symlink("../../shim.sh", "shims/"+name+"/"+name))
	}
	var names []string
	if !slices.ContainsFunc(h.check.Only, func(t verdict.Test) bool { return t.Script || t.Name == t.File }) {
		for _, test := range h.check.Only {
			names = append(names, test.Name)
		}
	}
	maps.Copy(files, map[string]string{eventsFile: "", "before.sh": h.check.Before, "only": strings.Join(names, "\n"), "only-go": goPattern(names)})
	for name, content := range files {
		err = errors.Join(err, h.folder.WriteFile(name, []byte(content), 0o600))
	}
	return err
}

// Instrument returns spec with the check as its script. Lines keep their numbers.
func (h *Harness) Instrument(spec sandbox.Spec) sandbox.Spec {
	spec.Script = "export TEAMTUI_CHECK=" + script.Quote(h.path) + `; . "$TEAMTUI_CHECK/prelude.sh"; ` + h.shell.text
	spec.Exchange = append(slices.Clone(spec.Exchange), h.path)
	return spec
}

// Close removes the check's folder.
func (h *Harness) Close() {
	if h.folder != nil {
		h.folder.Close()
	}
	sandbox.Remove(h.path)
}
