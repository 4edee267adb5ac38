package worlds

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
)

const roundsOfBids = 4

var (
	bidders = []string{"p1", "p2", "p3"}
	bid     = action.Of(action.Number("bid", 0, 9))
)

func secretOf(seat string) string { return "secret of " + seat }

// bidding is a world with secrets, pauses, marked moves and a frame that asks nobody. It wants every move that it asked for.
func bidding(request world.Request) (world.Frame, error) {
	round := 0
	if !request.IsFirst() {
		_ = json.Unmarshal(request.State, &round)
	}
	askedIn := func(round int) []string { return [][]string{nil, bidders, nil, bidders[1:], bidders, nil}[round] }
	for _, seat := range askedIn(round) {
		if err := action.Must(bid).Check(request.Actions[seat]); err != nil {
			return world.Frame{}, fmt.Errorf("round %d, %s: %w", round, seat, err)
		}
	}
	if round >= roundsOfBids {
		return world.Frame{Result: &world.Result{Text: "Over."}}, nil
	}
	frame := world.Frame{State: world.JSON(round + 1), Pause: []string{"", "Night", "Dawn", ""}[round]}
	for _, seat := range askedIn(round + 1) {
		frame.Tell = append(frame.Tell, world.Tell{To: world.To(seat), Text: secretOf(seat)})
		frame.Ask = append(frame.Ask, world.Ask{Seat: seat, Prompt: "Bid.", Action: bid, Default: json.RawMessage(`{"bid":0}`), Gate: round == 2 && seat == "p3"})
	}
	return frame, nil
}

// evening is a session in which anything can happen at any time.
type evening struct {
	*testing.T
	dice   *rand.Rand
	state  *engine.State
	stored *engine.State         // folded from the encoded events
	logs   map[int][]storedEvent // the branch that ends at each Seq
	paid   int                   // replies that the engine has taken
	story  []string
}

type storedEvent struct {
	name string
	data []byte
}

func oneOf[T any](e *evening, choices ...T) T { return choices[e.dice.IntN(len(choices))] }

func (e *evening) fail(format string, values ...any) {
	e.Helper()
	e.Fatalf("%s\nafter\n%s", fmt.Sprintf(format, values...), strings.Join(e.story[max(len(e.story)-12, 0):], "\n"))
}

func (e *evening) fold(s *engine.State, log ...storedEvent) *engine.State {
	for _, stored := range log {
		event, err := engine.Decode(stored.name, stored.data)
		if err != nil {
			e.fail("%s: %v", stored.name, err)
		}
		engine.Apply(s, event)
	}
	return s
}

func (e *evening) store(log []storedEvent, events []engine.Event) {
	for _, event := range events {
		name, data, _ := engine.Encode(event)
		log = append(slices.Clip(log), storedEvent{name, data})
		e.logs[e.fold(e.stored, log[len(log)-1]).Seq] = log
	}
}

// send reports whether the engine has taken the input.
func (e *evening) send(input engine.Input) bool {
	e.story = append(e.story, fmt.Sprintf("%T %.110s", input, fmt.Sprintf("%+v", input)))
	state, events, err := engine.Step(e.state, input)
	if err != nil {
		return false
	}
	e.store(e.logs[e.state.Seq], events)
	e.state = state
	e.checkPromises()
	return true
}

func (e *evening) checkPromises() {
	s, g := e.state, gameOf(e.state)
	if live, stored := world.JSON(engine.Effects(s)), world.JSON(engine.Effects(e.stored)); string(live) != string(stored) {
		e.fail("the effects are\n%s\nbut after a replay\n%s", live, stored)
	}
	spent := s.Usage().Output
	for _, usage := range unseenOf(s) {
		spent += usage.Output
	}
	if spent != e.paid {
		e.fail("%d replies are counted of %d", spent, e.paid)
	}
	for _, effect := range engine.Effects(s) {
		if _, isFrame := effect.(Frame); isFrame && g.IsOver {
			e.fail("a game goes on after its end")
		} else if call, isCall := effect.(Call); isCall {
			e.checkSecrets(call.Request.Seat, call.Request)
		}
	}
	if g.isHidden() {
		start := s.Steps[g.Step].Began + 2 // after the end of an earlier game, which gives up its own secrets
		e.checkSecrets(g.Human, s.EntriesSince(start), s.Gates, s.Timeline, engine.View[record.Table](s))
	}
}

func (e *evening) checkSecrets(seat string, seen ...any) {
	for _, other := range bidders {
		if other != seat && strings.Contains(string(world.JSON(seen)), secretOf(other)) {
			e.fail("%s sees the %s", seat, secretOf(other))
		}
	}
}

func (e *evening) checkRest(why string) {
	for _, effect := range engine.Effects(e.state) {
		if call, isCall := effect.(Call); isCall {
			e.fail("%s is asked after %s", call.Request.Seat, why)
		}
	}
}

func (e *evening) answer(effect engine.Effect, fails bool) {
	var err error
	if fails {
		err = errors.New("down")
	}
	switch work := effect.(type) {
	case engine.Survey:
		e.send(engine.Surveyed{Work: work.Work})
	case engine.Observe:
		e.send(engine.Observed{Work: work.Work})
	case Frame:
		frame, fault := bidding(work.Request)
		if fault != nil {
			e.fail("the world lacks a move: %v", fault)
		}
		e.send(Framed{Work: work.Work, Request: work.Request, Frame: frame, Err: err})
		if frame.Result != nil && !fails && !gameOf(e.state).IsOver {
			e.fail("another game begins before the human has seen the result")
		}
	case Call:
		text := oneOf(e, "Pass.", `{"bid": 77}`, `{"bid": 1}`, fmt.Sprintf(`{"notes": %q, "bid": 2}`, secretOf(work.Request.Seat)))
		if len(work.Request.Tools) == 0 {
			text = "I bid low."
		}
		if !fails {
			e.paid++
		}
		reply := model.Reply{Message: model.Message{Role: model.Assistant, Content: text}, Usage: model.Usage{Output: 1}}
		if !e.send(Called{Work: work.Work, Reply: reply, Err: err, Overflowed: fails && e.dice.IntN(2) == 0}) {
			e.fail("a reply that was wanted is refused")
		}
	default:
		e.fail("unknown work %T", effect)
	}
}

func (e *evening) rewind() {
	points, from := slices.Concat(e.state.Timeline, e.state.Abandoned), e.state
	if len(points) == 0 {
		return
	}
	log := e.logs[oneOf(e, points...).Seq]
	e.state, e.stored = e.fold(&engine.State{}, log...), e.fold(&engine.State{}, log...)
	if !e.send(engine.Rewind{From: from}) || !e.send(engine.Restored{}) {
		e.fail("a rewind is refused")
	}
	e.checkRest("a rewind")
}

func (e *evening) meddle() {
	rules := e.state.Rules
	switch e.dice.IntN(9) {
	case 0:
		e.send(engine.Stop{})
		e.checkRest("a stop")
	case 1:
		e.send(engine.Continue{})
	case 2:
		e.send(orders.Say{Text: oneOf(e, "@p2 Bid high.", "@p3 Why?", "@p3 Again.", "Hurry.", "@p Hello.", "4")})
	case 3:
		rules.Mode, rules.MaxTokens = oneOf(e, engine.Modes...), oneOf(e, 0, 0, e.paid+2)
		e.send(engine.SetRules{Rules: rules, Now: true})
	case 4:
		e.state = e.fold(&engine.State{}, e.logs[e.state.Seq]...)
		e.send(engine.Resumed{Rules: rules})
	case 5:
		e.rewind()
	case 6:
		e.send(orders.Conclude{})
	case 7:
		e.send(oneOf[engine.Input](e, engine.Compact{}, engine.Stop{Role: "p"}))
	default:
		e.decide()
	}
}

func (e *evening) decide() {
	if len(e.state.Gates) > 0 {
		id, text := oneOf(e, e.state.Gates...).ID, oneOf(e, "", "3", "bid: 44", "no")
		e.send(oneOf[engine.Input](e, engine.Approve{Gate: id}, engine.Approve{Gate: id, Always: e.dice.IntN(4) == 0}, engine.Reject{Gate: id, Reason: text},
			orders.Move{Gate: id, Text: text}, engine.Revise{Gate: id, Handoff: record.Handoff{Prose: text}}))
	}
}

// playOut only approves, and goes on where something has stopped.
func (e *evening) playOut() {
	for range 200 {
		switch effects := engine.Effects(e.state); {
		case len(effects) > 0:
			e.answer(effects[0], false)
		case e.state.Accepted && gameOf(e.state).IsOver && len(e.state.Halts()) == 0:
			return
		case len(e.state.Gates) > 0:
			e.send(engine.Approve{Gate: e.state.Gates[0].ID})
		case len(e.state.Halts()) > 0:
			e.send(engine.Continue{})
		default:
			e.fail("nothing can happen")
		}
	}
	e.fail("the game does not end")
}

func TestAGameKeepsItsPromisesAndEndsWhateverHappens(t *testing.T) {
	players := &team.Team{Roles: []team.Role{{Name: "p"}}, Steps: []team.Step{
		{Name: "game", Kind: team.World, Seats: team.Seating{{Role: "p", Count: len(bidders)}}},
		{Name: "accept", Kind: team.Acceptance, Needs: []string{"game"}, Routes: []team.Route{{On: team.Failed, To: "game"}}},
	}}
	for seed := range uint64(100) {
		passed := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			e := &evening{T: t, dice: rand.New(rand.NewPCG(seed, 0)), stored: &engine.State{}, logs: map[int][]storedEvent{}}
			var events []engine.Event
			players := *players
			players.Steps = slices.Clone(players.Steps)
			players.Steps[0].World = oneOf(e, team.Program{Name: "town"}, team.Program{Run: "bids"})
			e.state, events = engine.New(&players, engine.Rules{Mode: oneOf(e, engine.Modes...), Seat: oneOf(e, "", "p1", "p2")})
			e.store(nil, events)
			e.send(orders.Say{Text: oneOf(e, "Play.", "@p Play.")})
			for range 120 {
				if effects := engine.Effects(e.state); len(effects) > 0 && e.dice.IntN(3) > 0 {
					e.answer(oneOf(e, effects...), e.dice.IntN(12) == 0)
				} else {
					oneOf(e, e.meddle, e.decide)()
				}
			}
			e.playOut()
		})
		if !passed {
			return
		}
	}
}
