package agents

import (
	"teamtui/agents/engine"
	"teamtui/agents/notice"
)

var (
	cannotBeUndone  = notice.Define("cannot_be_undone", "A rewind will not be able to undo this handoff: %v")
	leftoverRefused = notice.Define("leftover_refused", "Of what was left behind, %s.")
	toolboxNotRead  = notice.Define("toolbox_not_read", "The team works without the toolbox: %v")
	promoted        = notice.Define("promoted", "Promoted %s: the toolbox has %d more.")
)

// note needs no answer, since a failure to save is in Err.
func (r *Runner) note(n notice.Notice) { _ = r.Send(engine.Note{Notice: n}) }
