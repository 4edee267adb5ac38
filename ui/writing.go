package ui

import (
	"teamtui/internal/locale"
	"teamtui/ui/field"
)

// writing is what the overlays for an edit and for a reason share. It outlives its gate, so that no text is lost.
type writing struct {
	overlayDefaults
	*field.Field
	m    *model
	gate string // "" for a document or a lesson
}

func (w *writing) paste(text string) bool {
	w.Paste(text)
	return true
}

func (w *writing) newLine() { w.Insert("\n") }

func (w *writing) gateHasClosed() bool {
	_, open := w.m.state.Gate(w.gate)
	return w.gate != "" && !open
}

func (w *writing) changeFooter(f *footer) {
	f.notices = nil
	if w.gateHasClosed() && !w.m.orders.holdsKeys { // while keys are held, the human's own save may have closed it
		f.notices = []note{{"!", locale.T("This gate has closed. Saving or sending moves your text to the input."), w.m.look.Warning}}
	}
}

// store hands the text to save, and calls done unless the human must mend it.
func (w *writing) store(save func(text string) error, done func()) {
	m, text := w.m, w.Text()
	m.queueHoldingKeys(func() error { return save(text) }, func(err error) {
		switch {
		case err == nil:
			done()
		case w.gateHasClosed():
			done()
			m.focusInput()
			m.input.putBack(text)
			m.warn(locale.T("That gate closed while you were writing. Your text is in the input."))
		}
	})
}
