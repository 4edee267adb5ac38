package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

var (
	inTimeline        = &scope{name: "In the timeline"}
	whenAskedToRewind = &scope{name: "When asked to rewind"}
)

func timelineBindings() []binding {
	return slices.Concat([]binding{
		{scope: inTimeline, on: "up down", hint: "choose", help: "Choose a point, and see what going there does to the files", do: moveOverlay((*timeline).move, 1)},
		{scope: inTimeline, on: "take", hint: "rewind to here", help: "Rewind to it, after a question", do: onOverlay((*timeline).take)},
		{scope: inTimeline, on: "page_up page_down", help: "Scroll the list of files", do: scrollPage},
		{scope: inTimeline, on: "close rewind", hint: "close", help: "Close it", do: closeOverlay},
	}, confirmationBindings(binding{scope: whenAskedToRewind, on: "confirm", hint: "rewind", help: "Rewind"}, "look again"))
}

// timeline is the overlay in which the human chooses a point to rewind to.
type timeline struct {
	overlayDefaults
	*pane.Timeline
	m        *model
	planning bool // one preview is made at a time, however fast the choice moves
}

func canRewind(m *model) bool { return len(m.state.Timeline)+len(m.state.Abandoned) > 0 }

func newTimeline(m *model) *timeline {
	return &timeline{Timeline: pane.NewTimeline(m.look, m.state), m: m}
}

func openTimeline(m *model) {
	if !canRewind(m) {
		m.tell(locale.T("There is nothing to rewind to yet. Each handoff that passes adds a point."))
		return
	}
	t := newTimeline(m)
	m.overlays.open(t)
	t.updatePreview()
}

// reopenLastGate goes back to the latest gate that did not wait. It asks first only if files would change.
func reopenLastGate(m *model) {
	t := newTimeline(m)
	if !t.ChooseLastUnseen() {
		m.tell(locale.F("No handoff has passed without you. The timeline (%s) has those that you approved.", m.keyName("rewind")))
		return
	}
	t.withFreshPlan(func(plan patch.Plan) {
		if len(plan.Restored)+len(plan.Merged)+len(plan.Kept)+len(plan.Lost) == 0 {
			t.rewind()
			return
		}
		m.overlays.open(t)
		t.askToRewind()
	})
}

func (t *timeline) scope() *scope { return inTimeline }

func (t *timeline) move(by int) {
	t.Move(by)
	t.updatePreview()
}

func (t *timeline) updatePreview() {
	if t.planning {
		return
	}
	t.planning = true
	point := t.Point()
	t.m.inBackground(func() followUp {
		plan, err := t.m.Session.PlanRewind(point.Seq)
		return func() {
			t.planning = false
			if point == t.Point() {
				t.Preview(plan, err)
			} else {
				t.updatePreview()
			}
		}
	})
}

// take plans again before it asks, since the files may have changed after the last preview.
func (t *timeline) take() { t.withFreshPlan(func(patch.Plan) { t.askToRewind() }) }

// withFreshPlan previews the chosen point while keys wait, and calls then if that worked.
func (t *timeline) withFreshPlan(then func(patch.Plan)) {
	point := t.Point()
	var plan patch.Plan
	t.m.queueHoldingKeys(func() (err error) {
		plan, err = t.m.Session.PlanRewind(point.Seq)
		return err
	}, func(err error) {
		t.Preview(plan, err)
		if err == nil {
			then(plan)
		}
	})
}

func (t *timeline) askToRewind() {
	t.m.overlays.open(yesOrNo(t.m, whenAskedToRewind, locale.T("Stop all work and rewind to here? The branch that you leave is kept."), t.rewind))
}

func (t *timeline) rewind() {
	m, point := t.m, t.Point()
	m.tell(locale.T("Rewinding…"))
	m.decideHoldingKeys(app.Rewind{Point: point.Seq}, func(err error) {
		if err != nil {
			return
		}
		m.overlays.close(t)
		m.gates.Show(max(slices.IndexFunc(m.state.Gates, func(gate engine.Gate) bool { return gate.Step == point.Step }), 0))
		m.tell(locale.F("Rewound. The timeline (%s) keeps the branch that you left.", m.keyName("rewind")))
	})
}
