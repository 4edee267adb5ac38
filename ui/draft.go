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
)

// draft is what the human writes: an edit or a reason. It outlives its gate, so no text is lost.
type draft struct {
	*field.Field
	editable
	look     *paint.Look
	gate     string // "" for a document
	isReason bool
	warned   bool // that cancelling loses the changes
}

// editable is a text at a gate or a document, and the order that puts a new version in its place.
type editable struct {
	name, fileName, original string
	save                     func(runner *agents.Runner, text string) error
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
			if gate.Handoff.Changes[i-1].Deleted {
				e.name += " (to be deleted)"
			}
		case engine.CommandPart:
			e.name, e.fileName = "$ "+part.Text, "command.sh"
			if gate.Handoff.Commands[i-1-len(gate.Handoff.Changes)].Cell {
				first, _, _ := strings.Cut(part.Text, "\n")
				e.name, e.fileName = "the cell: "+first, cellFile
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
	m.editOneOf(editables(gate), gate.ID, outside)
}

// editOneOf asks which text to edit, in place or in the human's own editor.
func (m *model) editOneOf(all []editable, gate string, outside bool) {
	var options []alternative
	for _, e := range all {
		options = append(options, alternative{name: e.name, take: func() {
			if !outside {
				m.draft = m.newDraft(e, gate)
			} else if err := m.editOutside(m.newDraft(e, gate)); err != nil {
				m.warn("Cannot make a file for the editor: " + err.Error())
			}
		}})
	}
	m.askIfSeveral(gate, "Edit which part?", options)
}

func (m *model) newDraft(e editable, gate string) *draft {
	return &draft{Field: field.New(m.look, e.original), editable: e, look: m.look, gate: gate}
}

// press takes Enter and Tab as text in an edit, whatever keys the actions have.
func (d *draft) press(key tea.KeyPressMsg) {
	if text := map[string]string{"enter": "\n", "tab": "\t"}[key.String()]; text != "" && !d.isReason {
		key = tea.KeyPressMsg{Text: text}
	}
	d.warned = false
	d.Press(key)
}

// isOrphan reports whether the draft's gate has closed.
func (d *draft) isOrphan(state *engine.State) bool {
	_, open := state.Gate(d.gate)
	return d.gate != "" && !open
}

func (m *model) askReason() {
	gate := m.gates.Gate()
	reject := func(runner *agents.Runner, text string) error {
		return runner.Send(engine.Reject{Gate: gate.ID, Reason: text})
	}
	if gate.Kind == engine.RerunGate || offersLessons(m) { // nobody would read a reason
		m.decide(sending(engine.Reject{Gate: gate.ID}), nil)
		return
	}
	m.draft = m.newDraft(editable{save: reject}, gate.ID)
	m.draft.isReason = true
}

func (m *model) saveDraft() {
	d := m.draft
	text := d.Text()
	m.decide(func(runner *agents.Runner) error { return d.save(runner, text) }, func(err error) {
		if err != nil && !d.isOrphan(m.state) {
			return
		}
		if m.draft = nil; err != nil {
			m.focusInput()
			m.input.keep(text)
			m.warn("That gate closed while you were writing. Your text is in the input.")
		} else if m.lessons != nil {
			m.openLessons()
		}
	})
}

func (m *model) cancelDraft() {
	if d := m.draft; !d.isReason && !d.warned && d.Text() != d.original {
		d.warned = true
		m.warn(fmt.Sprintf("%s again discards your changes. %s saves them.", m.keyName("close"), m.keyName("save")))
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
			m.regainScreen()
			switch text := string(edited); {
			case err != nil:
				m.warn(fmt.Sprintf("Nothing changed, because %s failed: %v. Set $EDITOR, or press %s to edit in place.", editor, err, m.keyName("edit")))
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
