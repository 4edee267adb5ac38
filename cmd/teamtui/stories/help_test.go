package stories

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"teamtui/exec/terminal"
)

func TestTheCommandLineSpeaksTheLanguageOfTheSettingsButNotInJSON(t *testing.T) {
	w := newWorld(t, nil)
	if err := os.WriteFile(filepath.Join(w.home, "config.yaml"), []byte("language: zh\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{"run --help": "选项：", "sessions": "还没有会话", "sessions export": "写法是 `teamtui sessions export ID|last`"} {
		output, _ := w.plain("", strings.Fields(line)...)
		contains(t, output, want)
	}
	r := w.unattended(2)
	contains(t, r.stderr.String(), "请给出需求")
	contains(t, r.stopReason(), "give a request")
}

func TestHelpWrapsToTheTerminal(t *testing.T) {
	pty, err := terminal.Start(newWorld(t, nil).command("--help"), terminal.Options{Cols: 80, Rows: 80})
	if err != nil {
		t.Fatal(err)
	}
	pty.Wait()
	screen := ansi.Strip(strings.Join(pty.Screen(0).Lines, "\n"))
	_, flags, _ := strings.Cut(screen, "Flags:")
	contains(t, flags, "--workspace")
	if broken := regexp.MustCompile(`\n\S.*`).FindString(flags); broken != "" {
		t.Errorf("%q starts at the margin in:\n%s", broken, screen)
	}
}

func TestAShellIsOfferedTeamsSessionsModesAndEngines(t *testing.T) {
	w := newWorld(t, nil)
	w.write("app/.teamtui/teams/ours.yaml", "extends: default")
	w.write("app/.teamtui/teams/o$(id).yaml", "extends: default")
	id := w.unattended(0, "greet me").events[0].ID
	for line, want := range map[string][]string{
		"--gates ":            {"every", "changes", "documents", "none"},
		"demo --sandbox ":     {"builtin", "docker", "podman"},
		"run -C app --team o": {"ours"},
		"teams show so":       {"solo"},
		"teams check ./":      nil,
		"resume ":             {id, "last"},
		"run --resume ":       {id, "last"},
		"sessions rename ":    {id, "last"},
		"sessions rename x ":  nil,
		"memory forget ":      nil,
	} {
		output, _ := w.plain("", strings.Split(cobra.ShellCompNoDescRequestCmd+" "+line, " ")...)
		offered, _, _ := strings.Cut(output, ":")
		t.Run(line, func(t *testing.T) { same(t, strings.Fields(offered), want...) })
	}
}
