package kernel

// The kinds of Output.
const (
	Stream  = "stream"
	Value   = "result"
	Display = "display"
	Error   = "error"
)

// Output is one thing that a cell showed.
type Output struct {
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"` // stdout or stderr for a stream, the exception's class for an error
	Text string `json:"text,omitempty"` // plain, without escape sequences
	HTML string `json:"html,omitempty"`
	PNG  []byte `json:"png,omitempty"`
}

// Variable describes one of the user's global names.
type Variable struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Detail string `json:"detail,omitempty"` // a shape with columns and types, a short value, or a length
}

// Result is what came of a cell.
type Result struct {
	Outputs []Output
	Text    string // the outputs as a model should read them, and why the cell ended if it was cut short

	Failed      bool // the cell did not run to its end; also set with Interrupted and Died
	Interrupted bool
	Died        bool // the kernel is gone, with its variables

	Changed   []Variable // made or changed by this cell
	Variables []Variable
}
