package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

// rewinding is the open timeline.
type rewinding struct {
	*pane.Timeline
	planning bool // one plan is made at a time, however fast the choice moves
	wanted   engine.Point
	asked    bool // whether to rewind to the chosen point, whose preview is shown
}

func canRewind(m *model) bool { return len(m.state.Timeline)+len(m.state.Abandoned) > 0 }

func (m *model) openTimeline() {
	if !canRewind(m) {
		m.tell(locale.T("There is nothing to rewind to yet. Each handoff that passes adds a point."))
		return
	}
	m.rewinding = &rewinding{Timeline: pane.NewTimeline(m.look, m.state)}
	m.preview()
}

// reopen goes back to the latest gate that did not wait. It asks first only if files would change.
func (m *model) reopen() {
	r := &rewinding{Timeline: pane.NewTimeline(m.look, m.state)}
	if !r.ChooseLastUnseen() {
		m.tell(locale.F("No handoff has passed without you. The timeline (%s) has those that you approved.", m.keyName("rewind")))
		return
	}
	r.wanted = r.Point()
	var plan patch.Plan
	m.queueHoldingKeys(func() (err error) {
		plan, err = m.Session.PlanRewind(r.wanted.Seq)
		return err
	}, func(err error) {
		switch {
		case err != nil:
		case len(plan.Restored)+len(plan.Merged)+len(plan.Kept)+len(plan.Lost) == 0:
			m.rewindTo(r.wanted)
		default:
			r.Preview(plan, nil)
			m.rewinding, r.asked = r, true
		}
	})
}

// askToRewind asks only over a fresh preview, since the files may have changed after the last.
func (m *model) askToRewind() {
	r := m.rewinding
	var show func()
	m.queueHoldingKeys(func() (err error) {
		show, err = m.plan(r, r.wanted)
		return err
	}, func(err error) {
		show()
		r.asked = err == nil
	})
}

func (m *model) preview() {
	r := m.rewinding
	if r.wanted = r.Point(); r.planning {
		return
	}
	point := r.wanted
	r.planning = true
	m.aside(func() followUp {
		show, _ := m.plan(r, point) // the preview shows the error
		return func() {
			if r.planning = false; point == r.wanted {
				show()
			} else if m.rewinding == r {
				m.preview()
			}
		}
	})
}

// plan runs off the screen's goroutine, and show on it.
func (m *model) plan(r *rewinding, point engine.Point) (show func(), err error) {
	plan, err := m.Session.PlanRewind(point.Seq)
	return func() { r.Preview(plan, err) }, err
}

func (m *model) rewind() {
	m.rewinding.asked = false
	m.rewindTo(m.rewinding.Point())
}

func (m *model) rewindTo(point engine.Point) {
	m.tell(locale.T("Rewinding…"))
	m.decideHoldingKeys(app.Rewind{Point: point.Seq}, func(err error) {
		if err == nil {
			m.rewinding = nil
			m.gates.Show(max(slices.IndexFunc(m.state.Gates, func(gate engine.Gate) bool { return gate.Step == point.Step }), 0))
			m.tell(locale.F("Rewound. The timeline (%s) keeps the branch that you left.", m.keyName("rewind")))
		}
	})
}
