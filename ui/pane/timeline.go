package pane

import (
	"cmp"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/wording"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Timeline is the pane of the points that the work can be rewound to, with a preview of the chosen one.
type Timeline struct {
	look    *paint.Look
	points  []engine.Point
	onward  int // the index of the first point on a branch that was left
	menu    scroll.Menu
	preview scroll.View
}

// NewTimeline returns the timeline of a state, with its latest handoff chosen.
func NewTimeline(look *paint.Look, state *engine.State) *Timeline {
	t := &Timeline{look: look, points: slices.Concat(state.Timeline, state.Abandoned), onward: len(state.Timeline)}
	t.menu = scroll.Menu{Count: len(t.points), Selected: max(t.onward-1, 0)}
	return t
}

// ChooseLastUnseen chooses the latest handoff that a standing rule passed, and reports whether there is one.
func (t *Timeline) ChooseLastUnseen() bool {
	for i, point := range slices.Backward(t.points[:t.onward]) {
		if point.Unseen {
			t.menu.Selected = i
			return true
		}
	}
	return false
}

// Point is the chosen one.
func (t *Timeline) Point() engine.Point { return t.points[t.menu.Selected] }

// Move chooses another point, which has no preview yet.
func (t *Timeline) Move(by int) {
	before := t.Point()
	if t.menu.Move(by); t.Point() != before {
		t.preview = scroll.View{}
	}
}

// Preview shows what going to the chosen point would do to the files, or why that is not known.
func (t *Timeline) Preview(plan patch.Plan, err error) {
	s := &sheet{look: t.look}
	if err != nil {
		s.add(hanging(t.look, t.look.Danger.Of("✗ "), locale.Explain(err), t.look.Danger.Wrap))
	} else {
		for _, exception := range engine.Exceptions(plan) {
			s.notice(exception)
		}
		s.add(hanging(t.look, "", locale.F("%s restored.", locale.Count(len(plan.Restored), "file")), paint.Bold.Wrap))
		for _, path := range plan.Restored {
			s.add(hanging(t.look, "  ", visible.Line(path), paint.Plain.Verbatim))
		}
	}
	t.preview = scroll.View{Sections: s.sections}
}

// Scroll moves through the preview.
func (t *Timeline) Scroll(lines int) { t.preview.Scroll(lines) }

// Draw shows the points above the preview.
func (t *Timeline) Draw(width, height int) paint.Box {
	look := t.look
	above := t.menu.Lines(look, max(height/2, 1), func(i int) string { return t.row(i, min(width-2, readingWidth)) })
	heading := locale.F("If you go back to the gate of %s", visible.Line(locale.Name(t.Point().Step)))
	if t.Point().Step == "" {
		heading = locale.T("If you return to this branch")
	}
	above = append(above, "", divider(look, look.Heading.Of(heading), width))
	box := window(look, &t.preview, width, height-len(above))
	if len(t.preview.Sections) == 0 {
		box.Lines = []string{look.Muted.Of(locale.T("Comparing the files…"))}
	}
	box.Title, box.Status = paint.Bold.Of(locale.T("Rewind")), look.Muted.Of(locale.F("%s, oldest first", locale.Count(len(t.points), "point")))
	if slices.ContainsFunc(t.points[:t.onward], func(point engine.Point) bool { return point.Unseen }) {
		box.Keys = look.Muted.Of(locale.T("◇ passed without you: go back to edit or reject it. /reopen takes the last"))
	}
	box.Lines = append(above, box.Lines...)
	return box
}

func (t *Timeline) row(i, width int) string {
	const stepWidth = 10
	look, point := t.look, t.points[i]
	mark, ink, tag := look.Accent.Of("● "), paint.Plain, ""
	if point.Unseen {
		mark, tag = look.Accent.Of("◇ "), look.Muted.Of(locale.T("did not wait"))
	}
	if i >= t.onward {
		mark, ink, tag = look.Muted.Of("○ "), look.Muted, look.Warning.Of(locale.T("left branch"))
	}
	if i == t.menu.Selected {
		ink = paint.Bold
	}
	return look.Spread(mark+ink.Of(look.Fit(visible.Line(cmp.Or(locale.Name(point.Step), locale.T("end"))), stepWidth)+visible.Line(wording.Label(point))), tag, width)
}
