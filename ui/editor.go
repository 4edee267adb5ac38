package ui

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/paint"
)

// editor holds what the human writes: an edit or a reason. It outlives its gate, so no text is lost.
type editor struct {
	*field.Field
	editable
	look     *paint.Look
	gate     string // "" for a document
	isReason bool
	warned   bool // that cancelling loses the changes
}

func (m *model) newEditor(e editable, gate string) *editor {
	return &editor{Field: field.New(m.look, e.original), editable: e, look: m.look, gate: gate}
}

// press takes Enter and Tab as text in an edit, whatever keys the actions have.
func (ed *editor) press(key tea.KeyPressMsg) {
	if text := map[string]string{"enter": "\n", "tab": "\t"}[key.String()]; text != "" && !ed.isReason {
		key = tea.KeyPressMsg{Text: text}
	}
	ed.warned = false
	ed.Press(key)
}

// isOrphan reports whether the editor's gate has closed.
func (ed *editor) isOrphan(state *engine.State) bool {
	_, open := state.Gate(ed.gate)
	return ed.gate != "" && !open
}

func (m *model) saveEditor() {
	ed := m.editor
	text := ed.Text()
	m.queueHoldingKeys(func() error { return ed.save(text) }, func(err error) {
		if err != nil && !ed.isOrphan(m.state) {
			return
		}
		if m.editor = nil; err != nil {
			m.focusInput()
			m.input.keep(text)
			m.warn(locale.T("That gate closed while you were writing. Your text is in the input."))
		} else if m.lessons != nil {
			m.openLessons()
		}
	})
}

func (m *model) closeEditor() {
	if ed := m.editor; !ed.isReason && !ed.warned && ed.Text() != ed.original {
		ed.warned = true
		m.warn(locale.F("%s again discards your changes. %s saves them.", m.keyName("close"), m.keyName("save")))
		return
	}
	m.editor = nil
}

// editOutside runs the human's editor on a private copy. An edit that is refused opens in place, to be mended.
func (m *model) editOutside(ed *editor) error {
	dir, err := os.MkdirTemp("", "teamtui-edit-")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, ed.fileName)
	if err := os.WriteFile(path, []byte(ed.original), 0o600); err != nil {
		os.RemoveAll(dir)
		return err
	}
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	m.later(tea.ExecProcess(osexec.Command("sh", "-c", program+` "$1"`, "sh", path), func(err error) tea.Msg {
		defer os.RemoveAll(dir)
		var edited []byte
		if err == nil {
			edited, err = os.ReadFile(path)
		}
		return followUp(func() {
			m.regainScreen()
			switch text := string(edited); {
			case err != nil:
				m.warn(locale.F("Nothing changed, because %s failed: %v. Set $EDITOR, or press %s to edit in place.", program, err, m.keyName("edit")))
			case text == ed.original || text == ed.original+"\n" && !strings.HasSuffix(ed.original, "\n"): // editors end the last line
				m.tell(locale.T("Nothing changed."))
			default:
				ed.SetText(text)
				m.editor = ed
				m.saveEditor()
			}
		})
	}))
	return nil
}

// Draw makes an editor a pane.
func (ed *editor) Draw(width, height int) paint.Box {
	lines, caret := ed.Lines(width, height)
	line, of := ed.Line()
	return paint.Box{
		Title: paint.Bold.Of(locale.F("Editing %s", visible.Line(ed.name))), Status: ed.look.Muted.Of(locale.F("line %d of %d", line, of)),
		Lines: lines, Cursor: &caret,
	}
}

// Scroll moves the caret, which the text follows.
func (ed *editor) Scroll(lines int) { ed.MoveRows(lines) }
