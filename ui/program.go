package ui

import (
	"errors"
	"maps"
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/exec/launch"
	"teamtui/internal/locale"
)

var whenAskedToStart = &scope{name: "When there is no display"}

func programBindings() []binding {
	return confirmationBindings(binding{scope: whenAskedToStart, on: "confirm", hint: "start it anyway", help: "Start a program that seems to open a window"}, "do not")
}

// startProgram first looks at what it is to start, since only a terminal program is worth the whole screen.
func (m *model) startProgram() {
	state := m.state
	next, err := orders.NextProgram(state)
	switch {
	case errors.Is(err, orders.ErrServing) && len(m.runs.Servers) > 0:
		m.choose(m.runs)
		m.showServer(m.runs.Servers[len(m.runs.Servers)-1].ID)
		return
	case next.Kind != record.ProgramRun:
		m.launch(launch.Web)
		return
	}
	var face launch.Face
	var clue string
	m.queueHoldingKeys(func() error {
		face, clue = launch.Guess(state.Program, slices.Sorted(maps.Keys(state.Files)), m.Session.ReadFile)
		return nil
	}, func(error) {
		if face != launch.Window || launch.HasDisplay() {
			m.launch(face)
			return
		}
		question := locale.F("This program seems to open a window (%s), and there is no display here. Run it on a desktop, or connect with ssh -X. Start it anyway?", clue)
		m.overlays.open(yesOrNo(m, whenAskedToStart, question, func() { m.launch(face) }))
	})
}

// launch lays the run pane out first, so that the program starts at its final size.
func (m *model) launch(face launch.Face) {
	before := m.focus
	m.focusOn(m.runs)
	m.runs.ShowTab(0)
	m.programStarted, m.ownCommandIsLatest, m.zoomed = true, true, face == launch.Terminal && !m.hasRoomToPlay()
	m.arrange()
	m.decideHoldingKeys(app.Order(orders.RunProgram{}), func(err error) {
		m.syncRuns()
		if err != nil {
			m.focusOn(before)
		}
	})
}

// showServer turns to a server's tab, and says where it is.
func (m *model) showServer(run int) {
	m.runs.ShowTab(run)
	if server := m.runs.Server(); server != nil && len(server.Ports) > 0 {
		m.tell(locale.F("It is serving at %s. %s opens that in your browser.", server.Ports[0].URL(), m.keyName("browser")))
	}
}
