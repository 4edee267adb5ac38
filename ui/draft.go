package ui

import (
	"cmp"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// draft is what the human writes at a gate: an edit or a reason. It outlives its gate, so no text is lost.
type draft struct {
	*field.Field
	editable
	look     *paint.Look
	gate     engine.Gate
	isReason bool
	warned   bool // that cancelling loses the changes
}

// editable is a text at a gate, and the order that puts a new version in its place.
type editable struct {
	name, fileName, original string
	save                     func(runner *agents.Runner, text string) error
}

// partChoice asks which part of a handoff to edit.
type partChoice struct {
	scroll.Menu
	editables []editable
	outside   bool // in the human's own editor
}

// editables lists a gate's files, commands and prose, and last all of them as one text.
func editables(gate engine.Gate) []editable {
	whole := editable{"everything", "handoff.md", gate.Handoff.Text(), func(runner *agents.Runner, text string) error {
		return runner.Rewrite(gate.ID, text)
	}}
	var parts []editable
	for i, part := range gate.Handoff.Parts() {
		e := editable{"the text", "text.md", part.Text, func(runner *agents.Runner, text string) error {
			return runner.Send(engine.Revise{Gate: gate.ID, Handoff: gate.Handoff.WithPart(i, text)})
		}}
		switch part.Kind {
		case engine.FilePart:
			e.name, e.fileName = part.Path, filepath.Base(part.Path)
		case engine.CommandPart:
			e.name, e.fileName = "$ "+part.Text, "command.sh"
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
	all := editables(m.gates.Gate())
	m.parts = &partChoice{Menu: scroll.Menu{Count: len(all)}, editables: all, outside: outside}
	if len(all) == 1 {
		m.editChosen()
	}
}

func (m *model) editChosen() {
	chosen, outside := m.parts.editables[m.parts.Selected], m.parts.outside
	m.parts = nil
	if !outside {
		m.draft = m.newDraft(chosen)
	} else if err := m.editOutside(m.newDraft(chosen)); err != nil {
		m.warn("Cannot make a file for the editor: " + err.Error())
	}
}

func (m *model) newDraft(e editable) *draft {
	return &draft{Field: field.New(m.look, e.original), editable: e, look: m.look, gate: m.gates.Gate()}
}

func (m *model) askReason() {
	gate := m.gates.Gate()
	reject := func(runner *agents.Runner, text string) error {
		return runner.Send(engine.Reject{Gate: gate.ID, Reason: text})
	}
	if gate.Kind == engine.RerunGate { // nobody would read a reason
		m.decide(sending(engine.Reject{Gate: gate.ID}), nil)
		return
	}
	m.draft = m.newDraft(editable{save: reject})
	m.draft.isReason = true
}

func (m *model) saveDraft() {
	d := m.draft
	text := d.Text()
	m.decide(func(runner *agents.Runner) error { return d.save(runner, text) }, func(err error) {
		_, open := m.state.Gate(d.gate.ID)
		if err != nil && open {
			return
		}
		if m.draft = nil; err != nil {
			m.focusInput()
			m.input.keep(text)
			m.warn("That gate closed while you were writing. Your text is in the input.")
		}
	})
}

func (m *model) cancelDraft() {
	if d := m.draft; !d.isReason && !d.warned && d.Text() != d.original {
		d.warned = true
		m.warn("Esc again discards your changes. Ctrl-S saves them.")
		return
	}
	m.draft = nil
}

// editOutside runs the human's editor on a private copy. An edit that is refused opens in place, to be mended.
func (m *model) editOutside(d *draft) error {
	dir, err := os.MkdirTemp("", "teamtui-edit-")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, d.fileName)
	if err := os.WriteFile(path, []byte(d.original), 0o600); err != nil {
		os.RemoveAll(dir)
		return err
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	m.later(tea.ExecProcess(osexec.Command("sh", "-c", editor+` "$1"`, "sh", path), func(err error) tea.Msg {
		defer os.RemoveAll(dir)
		var edited []byte
		if err == nil {
			edited, err = os.ReadFile(path)
		}
		return followUp(func() {
			m.refresh()
			switch text := string(edited); {
			case err != nil:
				m.warn(fmt.Sprintf("Nothing changed, because %s failed: %v. Set $EDITOR, or press e to edit in place.", editor, err))
			case text == d.original || text == d.original+"\n" && !strings.HasSuffix(d.original, "\n"): // editors end the last line
				m.tell("Nothing changed.")
			default:
				d.SetText(text)
				m.draft = d
				m.saveDraft()
			}
		})
	}))
	return nil
}

// Draw makes a draft a pane.
func (d *draft) Draw(width, height int) paint.Box {
	lines, caret := d.Lines(width, height)
	line, of := d.Line()
	return paint.Box{
		Title: paint.Bold.Of("Editing " + visible.Line(d.name)), Status: d.look.Muted.Of(fmt.Sprintf("line %d of %d", line, of)),
		Lines: lines, Cursor: &caret,
	}
}

// Scroll moves the caret, which the text follows.
func (d *draft) Scroll(lines int) { d.MoveRows(lines) }
