package engine

import (
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A draft is stored with every tool call, so the log holds only how it differs from the last one.

// The lines that are stored around an edit. A new secret is known by its surroundings, such as a key block's first line.
const editContext = 100

// SetDraft stores a step's draft, and the `run` call that it serves, if any.
func (st *Stepper) SetDraft(step team.Step, draft record.Handoff, toolCall string) {
	event, earlier := Drafted{Step: step.Name, Draft: draft, ToolCall: toolCall}, patch.ByPath(st.Steps[step.Name].Draft.Changes)
	event.Draft.Changes = slices.Clone(draft.Changes)
	for i, change := range draft.Changes {
		last, stored := earlier[change.Path], &event.Draft.Changes[i]
		if last == change {
			event.Same, *stored = append(event.Same, i), patch.Change{Path: change.Path}
		} else if head, middle, tail := differingLines(last.After, change.After); head+tail > 0 && last.Before == change.Before {
			event.Alike, stored.Before, stored.After = append(event.Alike, alike{i, head, tail}), "", middle
		}
	}
	st.Emit(event)
}

// differingLines gives how many lines at each end of next can be taken from last, and the text between them.
func differingLines(last, next string) (head int, middle string, tail int) {
	a, b := strings.SplitAfter(last, "\n"), strings.SplitAfter(next, "\n")
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	head, tail = max(head-editContext, 0), max(tail-editContext, 0)
	return head, strings.Join(b[head:len(b)-tail], ""), tail
}

// Drafted sets what a step will hand on.
type Drafted struct {
	Step     string         `json:"step"`
	Draft    record.Handoff `json:"draft"`
	ToolCall string         `json:"tool_call,omitempty"`
	Same     []int          `json:"same,omitempty"` // changes given by path alone, which are as in the last draft
	Alike    []alike        `json:"alike,omitempty"`
}

// alike marks a change that has the last draft's Before, and so many lines at each end of its After.
// Lines are counted, since a secret whose value is lost comes back as a mask of another length.
type alike struct {
	Change int `json:"change"`
	Head   int `json:"head"`
	Tail   int `json:"tail"`
}

func (e Drafted) Apply(s *State) {
	p := s.Steps[e.Step]
	e.Draft.Changes = slices.Clone(e.Draft.Changes)
	earlier := patch.ByPath(p.Draft.Changes)
	for _, i := range e.Same {
		e.Draft.Changes[i] = earlier[e.Draft.Changes[i].Path]
	}
	for _, like := range e.Alike {
		change := &e.Draft.Changes[like.Change]
		last := earlier[change.Path]
		lines := strings.SplitAfter(last.After, "\n")
		change.Before, change.After = last.Before, strings.Join(slices.Replace(lines, like.Head, len(lines)-like.Tail, change.After), "")
	}
	p.Draft, p.ToolCall = e.Draft, e.ToolCall
	for i, gate := range s.Gates {
		if gate.Step == e.Step {
			s.Gates[i].Handoff, s.Gates[i].Version = gate.show(e.Draft), s.Seq
		}
	}
}
