package ui

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/paint"
)

var inEditor = &scope{name: "While editing", takesText: true}

func editorBindings() []binding {
	return []binding{
		{scope: inEditor, on: "save", hint: "save", help: "Save", do: onOverlay((*editor).submit)},
		{scope: inEditor, on: "new_line", help: "Start a new line", do: onOverlay((*editor).newLine)},
		{scope: inEditor, on: "page_up page_down", help: "Move by a page", do: scrollPage},
		{scope: inEditor, on: "close", hint: "discard", help: "Discard the edit; twice if you changed anything", do: onOverlay((*editor).discard)},
	}
}

// editor is the overlay in which the human edits a part of a handoff, a document, a cell or a lesson.
type editor struct {
	writing
	editable
	saved  func() // called after a save, if not nil
	warned bool   // the last key asked to discard changes
}

func newEditor(m *model, e editable, gate string) *editor {
	return &editor{writing: writing{Field: field.New(m.look, e.original), m: m, gate: gate}, editable: e}
}

func (ed *editor) scope() *scope { return inEditor }

// press takes Enter and Tab as text, whatever keys the actions have.
func (ed *editor) press(key tea.KeyPressMsg) {
	if text := map[string]string{"enter": "\n", "tab": "\t"}[key.String()]; text != "" {
		key = tea.KeyPressMsg{Text: text}
	}
	ed.warned = false
	ed.Press(key)
}

func (ed *editor) submit() {
	ed.store(ed.save, func() {
		ed.m.overlays.close(ed)
		if ed.saved != nil {
			ed.saved()
		}
	})
}

func (ed *editor) discard() {
	m := ed.m
	if !ed.warned && ed.Text() != ed.original {
		ed.warned = true
		m.warn(locale.F("%s again discards your changes. %s saves them.", m.keyName("close"), m.keyName("save")))
		return
	}
	m.overlays.close(ed)
}

// runOutside runs the human's editor on a private copy. An edit that is refused opens in place, to be mended.
func (ed *editor) runOutside() error {
	m := ed.m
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
	cmd := osexec.Command("sh", "-c", program+` "$1"`, "sh", path)
	cmd.Stdin = os.Stdin // the terminal itself, and not the screen's reader of it
	m.schedule(tea.ExecProcess(cmd, func(err error) tea.Msg {
		defer os.RemoveAll(dir)
		var edited []byte
		if err == nil {
			edited, err = os.ReadFile(path)
		}
		return followUp(func() {
			m.refresh()
			switch text := string(edited); {
			case err != nil:
				m.warn(locale.F("Nothing changed, because %s failed: %v. Set $EDITOR, or press %s to edit in place.", program, err, m.keyName("edit")))
			case text == ed.original || text == ed.original+"\n" && !strings.HasSuffix(ed.original, "\n"): // editors end the last line
				m.tell(locale.T("Nothing changed."))
			default:
				ed.SetText(text)
				m.overlays.open(ed)
				ed.submit()
			}
		})
	}))
	return nil
}

// Draw makes the editor cover the panes.
func (ed *editor) Draw(width, height int) paint.Box {
	lines, caret := ed.Lines(width, height)
	line, of := ed.Line()
	return paint.Box{
		Title: paint.Bold.Of(locale.F("Editing %s", visible.Line(ed.name))), Status: ed.m.look.Muted.Of(locale.F("line %d of %d", line, of)),
		Lines: lines, Cursor: &caret,
	}
}

// Scroll moves the caret, which the text follows.
func (ed *editor) Scroll(lines int) { ed.MoveRows(lines) }
