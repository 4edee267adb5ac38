package record

import "teamtui/agents/world"

// Table is what the human may know of the session's world. It is the zero Table before one has begun.
type Table struct {
	Step     string
	Seats    []Seat
	Human    string // the seat that the human has taken
	IsHidden bool   // the human is seated, and the world has not ended
	Views    world.Views
	Frames   int       // Views change only with this
	Thinking []Seat    // whose models are answering, unless IsHidden
	IsAsking bool      // some model is; this is for waiting on it, and is never shown
	Move     world.Ask // that waits at the gate, if one does
}

// Seat is a place in a world, and the role that plays it.
type Seat struct {
	Name string `json:"name"`
	Role string `json:"role"`
}

// InWorld is what an entry has besides, if it comes from a world.
type InWorld struct {
	Seat   string             `json:"seat,omitempty"` // that speaks, or that the human speaks to
	To     world.Audience     `json:"to,omitzero"`    // of a tell
	Scores map[string]float64 `json:"scores,omitempty"`
	Parts  map[string]string  `json:"parts,omitempty"`
}
