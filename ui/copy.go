package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/ui/field"
	"teamtui/ui/pane"
)

// largestCopy, once it is in base64, stays within the megabyte that tmux passes on.
const largestCopy = 512 << 10

func canCopy(m *model) bool {
	_, ok := m.paneBeingRead().(pane.Copyable)
	return ok
}

// openCopy offers the texts of the pane in focus for the clipboard. They go through the terminal (OSC 52),
// which also works over SSH.
func (m *model) openCopy() {
	var options []option
	offered := map[string]bool{"": true}
	for _, clip := range m.paneBeingRead().(pane.Copyable).Clips() {
		if offered[clip.Text] {
			continue
		}
		offered[clip.Text] = true
		name := phrase.Clip(clip.Name, max(m.size.X/2, 2))
		start, _, _ := strings.Cut(strings.TrimSpace(clip.Text), "\n")
		options = append(options, option{name, locale.Count(field.CountLines(clip.Text), "line") + " · " + phrase.ClipBytes(start, 200), func() { m.copy(name, clip.Text) }})
	}
	if len(options) == 0 {
		m.tell(locale.T("There is nothing to copy here yet."))
		return
	}
	m.askIfSeveral("", locale.T("Copy what?"), options)
}

func (m *model) copy(name, text string) {
	if len(text) > largestCopy {
		m.warn(locale.F("Nothing was copied: %s has %d KB, and terminals take %d KB. Copy a part of it, or use /export.", name, len(text)>>10+1, largestCopy>>10))
		return
	}
	m.schedule(tea.SetClipboard(text))
	m.tell(locale.F("Copied %s (%s).", name, locale.Count(field.CountLines(text), "line")))
}
