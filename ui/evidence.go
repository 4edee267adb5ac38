package ui

import (
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

var inEvidence = &scope{name: "In the list of the evidence"}

func evidenceBindings() []binding {
	onList := func(holds func(*evidenceList) bool) func(*model) bool {
		return func(m *model) bool { return holds(latest[*evidenceList](m.overlays)) }
	}
	onItem := func(holds func(pane.Item) bool) func(*model) bool {
		return onList(func(l *evidenceList) bool { return holds(l.Selected()) })
	}
	hasSource := onItem(func(item pane.Item) bool { return item.Source.Path+item.Source.Script != "" })
	tick, open := onOverlay((*evidenceList).tick), onOverlay((*evidenceList).open)
	return []binding{
		{scope: inEvidence, on: "take", hint: "choose", help: "Choose a finding or a gap, tick a criterion, allow a test to go, or open a test",
			when: onItem(func(item pane.Item) bool { return item.Send != "" }), do: onOverlay((*evidenceList).Toggle)},
		{scope: inEvidence, on: "take", hint: "take back", when: onItem(func(item pane.Item) bool { return item.Ticked }), do: tick},
		{scope: inEvidence, on: "take", hint: "allow it to go", when: onItem(func(item pane.Item) bool { return item.Gone }), do: tick},
		{scope: inEvidence, on: "take", hint: "tick it", when: onItem(func(item pane.Item) bool { return item.Tick != "" }), do: tick},
		{scope: inEvidence, on: "take", hint: "open it", when: hasSource, do: open},
		{scope: inEvidence, on: "send_chosen", hint: "send the chosen", help: "Send the chosen findings to be fixed, and the chosen gaps to be tested",
			when: onList(func(l *evidenceList) bool { return len(l.Chosen()) > 0 }), do: onOverlay((*evidenceList).send)},
		{scope: inEvidence, on: "choose_all", hint: "choose all", help: "Choose every finding and gap, or none",
			when: onList(func(l *evidenceList) bool { return len(l.Sendable()) > 0 }), do: onOverlay((*evidenceList).ToggleAll)},
		{scope: inEvidence, on: "open_source", hint: "open it", when: func(m *model) bool { return hasSource(m) && latest[*evidenceList](m.overlays).Selected().Send != "" }, do: open},
		{scope: inEvidence, on: "open_source", help: "Open its file at its line", when: hasSource, do: open},
		{scope: inEvidence, on: "up down", hint: "move", help: "Go to another item", do: scrollLine},
		{scope: inEvidence, on: "page_up page_down", help: "Move by a page", do: scrollPage},
		{scope: inEvidence, on: "close evidence", hint: "close", help: "Close the list", do: closeOverlay},
	}
}

// evidenceList is the overlay in which the human opens, ticks and sends what acceptance shows.
type evidenceList struct {
	overlayDefaults
	*pane.Items
	m    *model
	gate string // whose evidence it lists
}

func hasItems(m *model) bool { return m.gates.HasItems() }

func openEvidence(m *model) {
	l := &evidenceList{Items: pane.NewItems(m.look), m: m}
	if l.sync() {
		m.overlays.open(l)
	}
}

func (l *evidenceList) scope() *scope { return inEvidence }

// sync goes on to the gate that replaces its own, as one does after each tick.
func (l *evidenceList) sync() bool {
	gate, open := l.m.state.Acceptance()
	if open && gate.ID != l.gate {
		l.gate = gate.ID
		l.Set(l.m.state.Evidence(), engine.View[record.Review](l.m.state).Findings)
	}
	return open && l.Count() > 0
}

func (l *evidenceList) tick() {
	l.m.decideHoldingKeys(app.Order(orders.Tick{Gate: l.gate, Name: l.Selected().Tick}), nil)
}

func (l *evidenceList) send() {
	l.m.decideHoldingKeys(app.Order(orders.Send{Gate: l.gate, Names: l.Chosen()}), nil)
}

func (l *evidenceList) open() {
	m, source := l.m, l.Selected().Source
	text := source.Script
	m.queueHoldingKeys(func() (err error) {
		if source.Path == "" {
			return nil
		}
		if text, err = m.Session.ReadFile(source.Path); err != nil {
			return locale.Errorf("cannot open it: %w", err)
		}
		return nil
	}, func(err error) {
		if err == nil {
			openPage(m, pane.NewSource(m.look, source, text))
		}
	})
}
