package kernel

import "teamtui/exec/display"

// Result is what came of a cell.
type Result struct {
	Outputs []display.Output
	Text    string // the outputs as a model should read them, and why the cell ended if it was cut short

	Failed      bool // the cell did not run to its end; also set with Interrupted and Died
	Interrupted bool
	Died        bool // the kernel is gone, with its variables

	Changed   []display.Variable // made or changed by this cell
	Variables []display.Variable
	Losses    []display.Loss
}
