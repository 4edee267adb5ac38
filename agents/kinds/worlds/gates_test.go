package worlds

import (
	"encoding/json"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/world"
)

func (tb *table) frame(pause string, asks ...world.Ask) {
	tb.t.Helper()
	work := engine.Effects(tb.state)[0].(Frame)
	tb.send(Framed{Work: work.Work, Request: work.Request, Frame: world.Frame{State: json.RawMessage("1"), Pause: pause, Ask: asks}})
}

func (tb *table) bids(isMarked bool) {
	tb.t.Helper()
	tb.frame("", world.Ask{Seat: "ann", Action: bid, Default: json.RawMessage(`{"bid":0}`), Gate: isMarked})
	tb.send(Called{Work: engine.Effects(tb.state)[0].(Call).Work, Reply: model.Reply{Message: model.Message{Content: `{"bid": 1}`}}})
}

func TestAlwaysAtAPausePassesNoMarkedMove(t *testing.T) {
	tb := newTable(t)
	tb.frame("Dawn")
	tb.send(engine.Approve{Gate: tb.state.Gates[0].ID, Always: true})
	tb.frame("Dusk")
	if tb.bids(true); len(tb.state.Gates) != 1 {
		t.Error("a marked move has passed unseen")
	}
}

func TestAMilderModePassesOnlyAnUnmarkedMoveThatWaits(t *testing.T) {
	for _, isMarked := range []bool{false, true} {
		tb := newTable(t)
		tb.send(engine.SetRules{Rules: engine.Rules{Mode: engine.EveryGate}})
		tb.bids(isMarked)
		tb.send(engine.SetRules{Rules: engine.Rules{Mode: engine.ChangeGates}, Now: true})
		if waits := len(tb.state.Gates) > 0; waits != isMarked {
			t.Errorf("marked: %v, but waits: %v", isMarked, waits)
		}
	}
}

func TestAWhisperAfterTheEndStartsNoGame(t *testing.T) {
	tb := newTable(t)
	work := engine.Effects(tb.state)[0].(Frame)
	tb.send(Framed{Work: work.Work, Request: work.Request, Frame: world.Frame{Result: &world.Result{Text: "Over."}}})
	if _, _, err := engine.Step(tb.state, orders.Say{Text: "@ann Well played."}); err == nil {
		t.Error("it is taken")
	}
}

func TestTheWorldGetsTheMoveThatWasTyped(t *testing.T) {
	tb := newTable(t)
	tb.send(engine.SetRules{Rules: engine.Rules{Mode: engine.DefaultMode, Seat: "ann"}})
	either := json.RawMessage(`{"type": "object", "properties": {"to": {"type": ["integer", "string"]}}}`)
	tb.frame("", world.Ask{Seat: "ann", Action: either, Default: json.RawMessage("{}")})
	tb.send(orders.Say{Text: `{"to": 3}`})
	if move := engine.Effects(tb.state)[0].(Frame).Request.Actions["ann"]; string(move) != `{"to":3}` {
		t.Errorf("it gets %s", move)
	}
}
