package styled

import (
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
)

// byCodePoint holds for the whole process, which draws on one terminal.
var byCodePoint atomic.Bool

// MeasureBy sets how text is measured from now on. Terminals differ on emoji that are joined.
func MeasureBy(method ansi.Method) { byCodePoint.Store(method == ansi.WcWidth) }

func measure() ansi.Method {
	if byCodePoint.Load() {
		return ansi.WcWidth
	}
	return ansi.GraphemeWidth
}
