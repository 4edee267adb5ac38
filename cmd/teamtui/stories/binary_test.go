package stories

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"teamtui/exec/sandbox"
)

const product = "teamtui/cmd/teamtui"

// binary is the program under test.
var binary = os.Getenv("TEAMTUI_TEST_BINARY")

// builds is the folder for what this run builds.
var builds string

func TestMain(m *testing.M) {
	sandbox.Main() // some stories open a sandbox themselves
	err := setUp()
	if err == nil {
		m.Run()
		err = racesFound()
	}
	_ = os.RemoveAll(builds)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func setUp() (err error) {
	if builds, err = os.MkdirTemp("", "teamtui-bin-"); err != nil {
		return err
	}
	if binary == "" {
		binary, err = build("plain")
	}
	// A race is reported in a file, since few stories read all that the program prints.
	reporting := "atexit_sleep_ms=0 log_path=" + filepath.Join(builds, "race")
	return errors.Join(err, os.Setenv("LANGUAGE", "en"), os.Setenv("GORACE", reporting))
}

func racesFound() (err error) {
	reports, _ := filepath.Glob(filepath.Join(builds, "race.*"))
	for _, path := range reports {
		report, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr, fmt.Errorf("teamtui has a data race:\n%s", report))
	}
	return err
}

// build makes the program in a folder of the given name, and returns its path. It has the race detector if the tests do.
func build(folder string, flags ...string) (string, error) {
	path := filepath.Join(builds, folder, "teamtui")
	args := []string{"build", "-o", path, "-buildvcs=false", "-ldflags=-w"} // both only save time
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	args = append(args, flags...)
	if output, err := osexec.Command("go", append(args, product)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build teamtui: %w\n%s", err, output)
	}
	return path, nil
}

// dependOnSources makes go's test cache notice a change to the program, which these tests do not import.
// The cache keeps the state of every file that a test looks at, but not of those that TestMain does.
var dependOnSources = sync.OnceValue(func() error {
	if !strings.HasPrefix(binary, builds) {
		_, err := os.Stat(binary)
		return err
	}
	const sources = `{{if and .Module .Module.Main}}{{.Module.GoMod}}
{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	listing, err := osexec.Command("go", "list", "-buildvcs=false", "-deps", "-f", sources, product).Output()
	if err != nil {
		return fmt.Errorf("list teamtui's sources: %w", err)
	}
	for line := range strings.Lines(string(listing)) {
		path := strings.TrimSpace(line)
		_, _ = os.Stat(path)
		_, _ = os.Stat(filepath.Dir(path)) // which changes when a file is added
	}
	return nil
})
