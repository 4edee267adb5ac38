package record

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"teamtui/exec/steps"
	"teamtui/internal/lazy"
)

// Use is what came of steps on a program or a page of the team's.
type Use struct {
	Crash string `json:"crash,omitempty"` // the signal, the uncaught error or the like
	Steps string `json:"steps,omitempty"` // those that brought the crash about
	// IsUnfit means that a step which acts could not be done, so that the lack of a crash shows nothing.
	IsUnfit bool `json:"unfit,omitempty"`
}

// UseOf is that of a list of which so many steps were done, and so many had begun at the crash, if there was one.
func UseOf(list steps.List, done, begun int, crash string) *Use {
	if crash != "" {
		return &Use{Crash: crash, Steps: list.UpTo(begun).String()}
	}
	return &Use{IsUnfit: done < list.Reach()}
}

// Crashed is false for nil.
func (u *Use) Crashed() bool { return u != nil && u.Crash != "" }

var errorClass = lazy.Regexp(`\w+(?:Error|Exception)\b`)

// CrashedLike leaves aside what may differ from run to run: an error's message, and any number.
func (u *Use) CrashedLike(other *Use) bool {
	kindOf := func(crash string) string {
		return cmp.Or(errorClass().FindString(crash), strings.Join(strings.FieldsFunc(crash, unicode.IsDigit), ""))
	}
	return u.Crashed() && other.Crashed() && kindOf(u.Crash) == kindOf(other.Crash)
}

// Summary is the result in a line.
func (u *Use) Summary() string {
	switch {
	case u.Crashed():
		return fmt.Sprintf("crashed: %s", u.Crash)
	case u.IsUnfit:
		return "the steps could not all be done"
	}
	return "no crash"
}
