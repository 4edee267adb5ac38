package window

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/locale"
)

const bell = "\a"

// CheckNotify refuses a way of calling the human that there is not.
func CheckNotify(way string) error {
	if slices.Contains([]string{"", "auto", "bell", "desktop", "off", "false"}, way) {
		return nil
	}
	return locale.Errorf("%q is not a way to notify; write auto, bell, desktop or off", way)
}

// Notice returns what to write to the terminal to call the human. Unless a way is chosen, that is
// a desktop notice where the terminal is known to show one, and else the bell.
func Notice(way, text string) string {
	desktop, known := desktopNotice(Text(text))
	switch {
	case way == "off" || way == "false":
		return ""
	case way == "bell" || way != "desktop" && !known:
		return bell
	case os.Getenv("TMUX") != "": // the bell marks tmux's window, and needs no allow-passthrough
		return ansi.TmuxPassthrough(desktop) + bell
	}
	return desktop
}

// desktopNotice also goes by the variables that outlast tmux and ssh.
func desktopNotice(text string) (sequence string, known bool) {
	names := strings.ToLower(os.Getenv("TERM") + " " + os.Getenv("TERM_PROGRAM") + " " + os.Getenv("LC_TERMINAL"))
	is := func(name, variable string) bool { return strings.Contains(names, name) || os.Getenv(variable) != "" }
	switch {
	case is("kitty", "KITTY_WINDOW_ID"):
		return ansi.DesktopNotification("teamtui: " + text), true
	case is("foot", ""), is("ghostty", "GHOSTTY_RESOURCES_DIR"), is("wezterm", "WEZTERM_PANE"):
		return ansi.URxvtExt("notify", "teamtui", strings.ReplaceAll(text, ";", ",")), true
	}
	// The name also keeps a text that starts with a number from being read as one of OSC 9's other commands.
	return ansi.Notify("teamtui: " + text), is("iterm", "ITERM_SESSION_ID")
}
