package engine

// HoldsDocument reports whether what waits at a gate is text that later work is built on.
func (s *State) HoldsDocument(gate Gate) bool {
	return gate.Kind == HandoffGate && !gate.OfCommand && isDocument(s.Team.Step(gate.Step))
}

// noteReplaced keeps a document that leaves its gate without passing, to compare the next version with.
func (s *State) noteReplaced(gate Gate, passed bool) {
	switch {
	case !s.HoldsDocument(gate):
	case passed:
		s.Steps[gate.Step].Replaced = ""
	default:
		s.Steps[gate.Step].Replaced = gate.Handoff.Prose
	}
}

// EarlierVersion is what the document at a gate amends, or "": its author's text if the human
// has edited it, else the one that was sent back, else the one that was approved last.
func (s *State) EarlierVersion(gate Gate) string {
	if !s.HoldsDocument(gate) {
		return ""
	}
	if replaced := s.Steps[gate.Step].Replaced; replaced != "" {
		return replaced
	}
	for _, document := range s.Documents() {
		if document.Step == gate.Step {
			return document.Prose
		}
	}
	return ""
}
