package patch

// Checkpoint names a state of some of the workspace's paths.
type Checkpoint string

// Span is what one action did. Reversed, it undoes it.
type Span struct {
	From Checkpoint `json:"from"`
	To   Checkpoint `json:"to"`
}

// Reversed undoes the span.
func (s Span) Reversed() Span { return Span{From: s.To, To: s.From} }

// Plan is what playing spans comes to. A path is in one list at most, the last that applies.
type Plan struct {
	Span     Span     `json:"span"`               // from the files now to the wanted ones; reversed, it undoes the plan
	Restored []string `json:"restored,omitempty"` // files and links that are written or removed
	Merged   []string `json:"merged,omitempty"`   // changed by someone else too, and both changes survive
	Kept     []string `json:"kept,omitempty"`     // someone else's change stands in the way of a span's, and stays
	Lost     []string `json:"lost,omitempty"`     // changed by a span, but not held
}
