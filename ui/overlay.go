package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"teamtui/ui/pane"
)

// overlay is something that opens over the panes and has the keys until it closes, such as the palette or an editor.
// One that is also a pane.Pane covers all panes, and hides the input.
//
// A new one is a type in a file of its own, with its scope and its bindings, which overlayBindings then lists.
type overlay interface {
	// scope says which bindings apply. With nil, the keys go to what is underneath.
	scope() *scope
	// press takes a key that has no binding.
	press(key tea.KeyPressMsg)
	// paste reports whether the overlay takes text. If not, it closes and the text goes to what is underneath.
	paste(text string) (taken bool)
	// changeFooter replaces those parts of the footer that the overlay draws.
	changeFooter(f *footer)
	// sync follows whatever has changed, and reports whether the overlay still applies.
	sync() (stays bool)
	// closed is called once, however the overlay closes.
	closed()
}

func overlayBindings() []binding {
	return slices.Concat(
		searchBindings(), timelineBindings(), lessonBindings(), evidenceBindings(), choiceBindings(),
		paletteBindings(), editorBindings(), reasonBindings(), pageBindings(),
	)
}

// overlayDefaults lets an overlay leave out the methods for which it has no use.
type overlayDefaults struct{}

func (overlayDefaults) press(tea.KeyPressMsg) {}
func (overlayDefaults) paste(string) bool     { return false }
func (overlayDefaults) changeFooter(*footer)  {}
func (overlayDefaults) sync() bool            { return true }
func (overlayDefaults) closed()               {}

// overlayStack holds the open overlays, the latest last.
type overlayStack []overlay

func (s *overlayStack) open(o overlay) { *s = append(*s, o) }

// close leaves any overlay above o open, so that nothing is lost that the human is writing there.
func (s *overlayStack) close(o overlay) {
	if i := slices.Index(*s, o); i >= 0 {
		*s = slices.Concat((*s)[:i], (*s)[i+1:]) // a new slice, since a caller may be ranging over the old one
		o.closed()
	}
}

func (s *overlayStack) sync() {
	for _, o := range *s {
		if !o.sync() {
			s.close(o)
		}
	}
}

// top is the overlay that has the keys, or nil.
func (s *overlayStack) top() overlay {
	for _, o := range slices.Backward(*s) {
		if o.scope() != nil {
			return o
		}
	}
	return nil
}

// cover is the overlay that is drawn in place of all panes, or nil.
func (s *overlayStack) cover() pane.Pane { return latest[pane.Pane](*s) }

// latest returns the uppermost overlay of a type, or the type's nil.
func latest[T any](s overlayStack) (none T) {
	for _, o := range slices.Backward(s) {
		if found, is := o.(T); is {
			return found
		}
	}
	return none
}

// onOverlay makes a binding's work out of a method of the overlay that has the binding's scope.
func onOverlay[T overlay](do func(T)) func(*model, string) {
	return func(m *model, _ string) { do(latest[T](m.overlays)) }
}

// moveOverlay is onOverlay for a pair of actions that go some steps back or forth.
func moveOverlay[T overlay](move func(T, int), steps int) func(*model, string) {
	return func(m *model, action string) { move(latest[T](m.overlays), direction(action)*steps) }
}

func closeOverlay(m *model, _ string) { m.overlays.close(m.overlays.top()) }
