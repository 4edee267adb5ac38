package keymap

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestKeysAreReadAsPeopleWriteThem(t *testing.T) {
	for pressed, spellings := range map[tea.Key][]string{
		{Code: 'r', Mod: tea.ModCtrl}:              {"Ctrl-R", "ctrl+r", "<c-r>", "<C-R>", "^R", "C-r", " Control + R "},
		{Code: 'r', Mod: tea.ModShift, Text: "R"}:  {"R", "shift+r", "Shift-R"},
		{Code: 'r', Mod: tea.ModCtrl | tea.ModAlt}: {"alt+ctrl+r", "Ctrl-Option-R", "<M-C-r>"},
		{Code: '-', Mod: tea.ModAlt}:               {"alt+-", "alt--", "Alt-Minus"},
		{Code: '+', Text: "+"}:                     {"+", "plus"},
		{Code: '<', Text: "<"}:                     {"<"},
		{Code: 'ж', Text: "ж"}:                     {"ж"},
		{Code: tea.KeyPgDown}:                      {"Page Down", "page-down", "PgDn", "<pgdown>"},
		{Code: tea.KeyEnter, Mod: tea.ModShift}:    {"Shift+Return", "<s-cr>"},
		{Code: tea.KeySpace, Text: " "}:            {" ", "Space"},
		{Code: tea.KeyF12}:                         {"F12", "<f12>"},
	} {
		for _, written := range spellings {
			if got, err := parse(written); got != pressed.String() {
				t.Errorf("%q is %q (%v), want %q", written, got, err, pressed.String())
			}
		}
	}
	for _, written := range []string{"", "ctrl", "ctrl+", "f0", "f99", "gg", "a, b", "hyper+x", "shift+1", "ctrl+m", "\x1b"} {
		if got, err := parse(written); err == nil {
			t.Errorf("%q was taken as %q", written, got)
		}
	}
}

func TestPrintableKeysAreTextWhileTyping(t *testing.T) {
	m, err := New(map[string]any{"Gate Mode": []any{"m", "space", "f2"}}, []Place{{Actions: []string{"gate_mode"}, Typing: true}})
	if got := m.Keys("gate_mode", true); err != nil || !slices.Equal(got, []string{"f2"}) || len(m.Keys("gate_mode", false)) != 3 {
		t.Errorf("got %q, %v", got, err)
	}
}
