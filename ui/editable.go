package ui

import (
	"path/filepath"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// editable is a text at a gate or a document, and the way to put a new version in its place.
type editable struct {
	name, fileName, original string
	save                     func(text string) error
}

// editables lists a gate's text files, commands and prose, and last all of them as one text.
func (m *model) editables(gate engine.Gate) []editable {
	whole := editable{locale.T("everything"), "handoff.md", gate.Handoff.Text(), func(text string) error {
		return m.Session.Decide(m.ctx, app.Rewrite{Gate: gate.ID, Text: text})
	}}
	var parts []editable
	for i, part := range gate.Handoff.Parts() {
		if part.Fixed {
			continue
		}
		e := editable{locale.T("the text"), "text.md", part.Text, func(text string) error {
			return m.Session.Decide(m.ctx, app.Order(engine.Revise{Gate: gate.ID, Handoff: gate.Handoff.WithPart(i, text)}))
		}}
		switch part.Kind {
		case record.FilePart:
			e.name, e.fileName = part.Path, filepath.Base(part.Path)
			if gate.Handoff.Changes[i-1].Deleted {
				e.name = locale.F("%s (to be deleted)", e.name)
			}
		case record.CommandPart:
			e.name, e.fileName = "$ "+part.Text, "command.sh"
			if gate.Handoff.Commands[i-1-len(gate.Handoff.Changes)].Cell {
				first, _, _ := strings.Cut(part.Text, "\n")
				e.name, e.fileName = locale.F("the cell: %s", first), cellFile
			}
		}
		parts = append(parts, e)
	}
	if len(parts) == 1 {
		whole.name = parts[0].name
		return []editable{whole}
	}
	return append(parts[1:], parts[0], whole)
}

func (m *model) edit(outside bool) {
	gate := m.gates.Gate()
	m.editOneOf(m.editables(gate), gate.ID, outside)
}

// editOneOf asks which text to edit, in place or in the human's own editor.
func (m *model) editOneOf(all []editable, gate string, outside bool) {
	var options []option
	for _, e := range all {
		options = append(options, option{name: e.name, take: func() {
			ed := newEditor(m, e, gate)
			if !outside {
				m.overlays.open(ed)
			} else if err := ed.runOutside(); err != nil {
				m.warn(locale.F("Cannot make a file for the editor: %s", locale.Explain(err)))
			}
		}})
	}
	m.askIfSeveral(gate, locale.T("Edit which part?"), options)
}

// cellFile is the name under which an editor gets a cell.
const cellFile = "cell.py"
