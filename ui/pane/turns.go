package pane

import (
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// turns tells where one turn of a role ends and the next begins.
type turns struct {
	step     string         // of the latest
	handoffs int            // of the state, that have been looked at
	starts   map[string]int // the section with which each step last began
	rounds   map[string]int // by step, since the human last spoke
}

// introduce goes before each entry. Where a turn begins after another, it names its step and counts its rounds.
func (r *Role) introduce(entry engine.Entry) {
	t := &r.turns
	if entry.Kind == engine.HumanEntry {
		clear(t.rounds)
	}
	isWork := isReply(entry) || entry.Kind == engine.ToolEntry
	begins := isWork && (r.hasHandedOnBefore(entry.ID) || entry.Step != t.step)
	if r.separate(entry.Kind, begins); !begins {
		return
	}
	if entry.Step != t.step {
		t.starts[entry.Step] = len(r.view.Sections)
	}
	t.rounds[entry.Step]++
	round, step, roles := t.rounds[entry.Step], entry.Step, r.state.Team
	if t.step != "" || sharedTask(roles, step) != nil {
		r.divide(func() string { return r.ink.Of(paint.Join(" · ", nameOfStep(roles, step), nameOfRound(round))) })
	}
	t.step = step
}

// hasHandedOnBefore reports whether the role has done so since the last call.
func (r *Role) hasHandedOnBefore(moment int) (has bool) {
	for all := r.state.Handoffs; r.turns.handoffs < len(all) && all[r.turns.handoffs].ID < moment; r.turns.handoffs++ {
		has = has || all[r.turns.handoffs].Role == r.Role.Name
	}
	return has
}

func nameOfStep(t *team.Team, step string) string {
	if task := sharedTask(t, step); task != nil {
		return visible.Line(nameOfTask(task))
	}
	return visible.Line(locale.Name(step))
}

func nameOfRound(round int) string {
	if round < 2 {
		return ""
	}
	return locale.F("round %d", round)
}
