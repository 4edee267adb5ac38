package ui

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/orders"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

func savedConfig(m *model) string {
	data, _ := os.ReadFile(filepath.Join(m.Session.Settings().Dirs.Config, "config.yaml"))
	return string(data)
}

func TestTheListPreviewsAThemeUntilItIsKeptOrLeft(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	m.Update(tea.BackgroundColorMsg{Color: color.Black})
	header := func() string { line, _, _ := strings.Cut(m.View().Content, "\n"); return line }
	before, first := m.View(), header()

	typeInto(m, "/theme", "enter", "down", "down", "down")
	if header() == first || m.View().BackgroundColor == nil || before.BackgroundColor != nil {
		t.Errorf("no preview, on %v:\n%s", m.View().BackgroundColor, m.View().Content)
	}
	typeInto(m, "esc")
	if after := m.View(); after.Content != before.Content || after.BackgroundColor != nil || savedConfig(m) != "" {
		t.Errorf("esc left %q and:\n%s", savedConfig(m), after.Content)
	}

	typeInto(m, "/theme", "enter", "down", "down", "down")
	previewed := header()
	if typeInto(m, "enter"); header() != previewed || savedConfig(m) != "theme: catppuccin\n" {
		t.Errorf("enter saved %q and shows %q", savedConfig(m), header())
	}
	if typeInto(m, "/theme drakula", "enter"); header() != previewed || !strings.Contains(ansi.Strip(m.View().Content), "catppuccin, dracula") {
		t.Errorf("an unknown name gives:\n%s", m.View().Content)
	}
}

func TestSixteenColoursLeaveTheTerminalItsOwn(t *testing.T) {
	m := newTestModel(t, nil)
	settle(t, m, orders.Say{Text: "greet me"})
	m.Update(tea.BackgroundColorMsg{Color: color.Black})
	typeInto(m, "/theme gruvbox", "enter")
	m.Update(tea.ColorProfileMsg{Profile: colorprofile.ANSI})
	if view := m.View(); strings.Contains(view.Content, "38;2;") || view.BackgroundColor != nil {
		t.Errorf("on %v:\n%q", view.BackgroundColor, view.Content)
	}
}
