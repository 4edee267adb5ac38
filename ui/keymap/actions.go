package keymap

import (
	"slices"
	"strings"
)

// defaults gives each action its keys. The names are a promise to config.yaml: add to them, and never rename one.
func defaults() map[string][]string {
	keys := map[string][]string{}
	for action, names := range map[string]string{
		"up": "up k", "down": "down j", "left": "left", "right": "right",
		"page_up": "pgup b", "page_down": "pgdown space", "top": "g home", "bottom": "G end",
		"take": "enter", "close": "esc q ctrl+c", "confirm": "y", "decline": "n",

		"send": "enter", "complete": "tab", "new_line": "ctrl+j alt+enter shift+enter", "unfold_paste": "ctrl+x",
		"stop": "esc", "commit": "ctrl+s", "save": "ctrl+s", "forget": "ctrl+x",

		"approve": "a", "always": "A", "reject": "r", "edit": "e", "edit_outside": "E", "diff": "d", "source": "s", "grant": "+",
		"accept": "ctrl+y", "answer": "c", "keep": "K", "together": "t", "start": "s", "recheck": "c",
		"evidence": "v", "choose_all": "a", "send_chosen": "s", "open_source": "o",
		"previous_file": "left p", "next_file": "right n", "leave_out": "x",
		"open_server": "o", "stop_server": "x", "edit_plan": "p", "edit_plan_outside": "P",
		"open_picture": "o",

		"zoom": "z", "unfold": "t", "back": "esc", "input": "i enter", "leave": "ctrl+]",
		"search": "/", "next_match": "n", "previous_match": "N", "end_search": "esc", "copy": "y",
		"next_pane": "tab", "previous_pane": "shift+tab",

		"palette": "ctrl+l", "browser": "ctrl+o", "toolbox": "ctrl+p", "tasks": "ctrl+t", "rewind": "ctrl+r",
		"gate_mode": "ctrl+g", "interrupt": "ctrl+c", "suspend": "ctrl+z", "help": "?", "transcript": "ctrl+n",
	} {
		keys[action] = strings.Fields(names)
	}
	for digit := range strings.SplitSeq("1234567890", "") {
		keys["pane_"+digit] = []string{digit, "alt+" + digit}
	}
	return keys
}

// isVital reports whether the human could be trapped if an action had no key.
func isVital(action string) bool {
	return slices.Contains([]string{"send", "take", "close", "leave", "interrupt", "next_pane", "accept"}, action)
}

// spareKeys are for actions that came after users could choose keys. If a user's settings
// have given the usual key away, the action takes the first of these that is free.
func spareKeys() map[string][]string {
	return map[string][]string{
		"accept": {"alt+y", "f8", "f9", "f7", "f6"}, "keep": {"alt+k"}, "answer": {"alt+c"},
		"evidence": {"alt+v"}, "choose_all": {"alt+a"}, "send_chosen": {"alt+s"}, "open_source": {"alt+o"},
		"open_picture": {"alt+p"}, "source": {"alt+s"}, "transcript": {"alt+n"},
	}
}
