package window

import (
	"strings"
	"testing"
)

func TestEachTerminalGetsItsNoticeAndTextStaysText(t *testing.T) {
	const text, shown = "4;a\a\x1b]0;b", "4;a␇␛]0;b"
	for _, c := range []struct{ way, env, want string }{
		{"", "", "\a"},
		{"off", "TERM=foot", ""},
		{"bell", "TERM=foot", "\a"},
		{"desktop", "", "\x1b]9;teamtui: " + shown + "\a"},
		{"", "LC_TERMINAL=iTerm2", "\x1b]9;teamtui: " + shown + "\a"},
		{"auto", "TERM=foot", "\x1b]777;notify;teamtui;4,a␇␛]0,b\a"},
		{"", "KITTY_WINDOW_ID=1 TMUX=x", "\x1bPtmux;\x1b\x1b]99;;teamtui: " + shown + "\a\x1b\\\a"},
	} {
		for name := range strings.FieldsSeq("TERM TERM_PROGRAM LC_TERMINAL TMUX KITTY_WINDOW_ID GHOSTTY_RESOURCES_DIR WEZTERM_PANE ITERM_SESSION_ID") {
			t.Setenv(name, "")
		}
		for variable := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		if got := Notice(c.way, text); got != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.way, c.env, got, c.want)
		}
	}
}
