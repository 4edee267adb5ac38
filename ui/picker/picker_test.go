package picker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/app"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/session"
	"teamtui/ui/dialog"
)

// typeInto reads each word as the name of a key, or else as text, and returns the screen after the last.
func typeInto(screen tea.Model, words ...string) string {
	for _, word := range words {
		key := tea.KeyPressMsg{Text: word}
		if letter, isControl := strings.CutPrefix(word, "ctrl+"); isControl {
			key = tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
		} else if code, named := map[string]rune{"enter": tea.KeyEnter, "down": tea.KeyDown}[word]; named {
			key = tea.KeyPressMsg{Code: code}
		}
		screen.Update(key)
		screen.View()
	}
	return screen.View().Content
}

func checkSizes(t *testing.T, screen tea.Model) {
	t.Helper()
	for _, width := range []int{1, 2, 4, 5, 6, 9, 21, 47, 80, 200} {
		for _, height := range []int{1, 2, 3, 4, 9, 24} {
			screen.Update(tea.WindowSizeMsg{Width: width, Height: height})
			lines := strings.Split(screen.View().Content, "\n")
			if len(lines) != height || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidthWc(line) != width }) {
				t.Fatalf("this is not %d×%d:\n%s", width, height, strings.Join(lines, "\n"))
			}
		}
	}
}

func TestTypingFiltersAndKeysAfterEnterChangeNothing(t *testing.T) {
	summaries := make([]session.Summary, 5000)
	for i := range summaries {
		summaries[i] = session.Summary{ID: fmt.Sprint("id", i), About: session.About{Title: fmt.Sprintf("Task %d 贪吃蛇\x1b[2J", i), Status: "waiting"}}
	}
	p := newPicker(settings.Settings{}, summaries)
	screen := dialog.New(p.look, p)
	checkSizes(t, screen)
	if shown := typeInto(screen, "TASK 432", "down", "enter", "down", "enter"); p.picked != "id1432" || strings.Contains(shown, "\x1b[2J") {
		t.Errorf("picked %q from:\n%q", p.picked, shown)
	}
}

// storeSession keeps a request that a scripted model was given.
func storeSession(t *testing.T) settings.Settings {
	server, err := scripted.Start(scripted.Script{"spec": {{Hold: make(chan struct{})}}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	w, workspaceErr := workspace.Open(t.TempDir())
	roles, teamErr := team.Load(team.Default, team.Folders{})
	if err := errors.Join(workspaceErr, teamErr); err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	s := settings.Settings{
		Dirs: settings.Dirs{Config: home, Data: home, Cache: home}, Workspace: w.Dir(),
		Endpoint: settings.Endpoint{BaseURL: server.URL(), Model: "scripted"},
	}
	opened, err := app.Open(app.Options{Settings: s, Workspace: w, Team: roles})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(opened.Decide(t.Context(), app.Say{Text: "greet me"}), opened.Close()); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRenamingExportingAndDeleting(t *testing.T) {
	s := storeSession(t)
	summaries, err := app.CatalogueOf(s.Dirs).List()
	if err != nil {
		t.Fatal(err)
	}
	p := newPicker(s, summaries)
	screen := dialog.New(p.look, p)
	checkSizes(t, screen)
	renamed, refused := typeInto(screen, "ctrl+r", "ctrl+u", "Hello", "enter"), typeInto(screen, "greet", "ctrl+s", "out.txt", "enter")
	if !strings.Contains(renamed, "✓ Renamed.") || !strings.Contains(refused, "✗ name a file") {
		t.Errorf("success and failure show as:\n%s\n%s", renamed, refused)
	}
	typeInto(screen, "ctrl+u", "out.md", "enter", "ctrl+x", "n", "ctrl+x")
	checkSizes(t, screen)
	if data, err := os.ReadFile(filepath.Join(s.Workspace, "out.md")); !strings.Contains(string(data), "Hello") || len(p.matches) != 1 {
		t.Fatalf("%v, %d sessions, and:\n%s", err, len(p.matches), data)
	}
	typeInto(screen, "y", "enter", "ctrl+x")
	if left, err := app.CatalogueOf(s.Dirs).List(); err != nil || len(left) > 0 || p.picked != "" {
		t.Errorf("left %v, picked %q, %v", left, p.picked, err)
	}
}
