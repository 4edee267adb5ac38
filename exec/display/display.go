// Package display describes what a cell shows. Sessions store it.
package display

// The kinds of Output.
const (
	Stream = "stream"
	Value  = "result"
	Shown  = "display"
	Error  = "error"
)

// Output is one thing that a cell showed.
type Output struct {
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"` // stdout or stderr for a stream, the exception's class for an error
	Text string `json:"text,omitempty"` // plain, without escape sequences
	HTML string `json:"html,omitempty"`
	PNG  []byte `json:"png,omitempty"`
	// Caption is a plot's title, axes and legend as plain text, in a few lines. It is "" for any other image.
	Caption string `json:"caption,omitempty"`
}

// Variable describes one of the user's global names.
type Variable struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Detail string `json:"detail,omitempty"` // a shape with columns and types, a short value, or a length
}
