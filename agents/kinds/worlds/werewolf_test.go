package worlds

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/team"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
)

// garbler plays legal moves at random, but spoils a fifth of its replies.
type garbler struct {
	*rand.Rand
	schemas          map[string][]byte // by seat
	replies, garbled int
}

func (g *garbler) reply(request model.Request) model.Message {
	if _, schema, isAsk := strings.Cut(request.Messages[len(request.Messages)-1].Content, brief.SchemaLabel); isAsk {
		g.schemas[request.Seat] = []byte(schema)
	}
	call := func(name, arguments string) model.Message {
		return model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: fmt.Sprint(g.replies), Name: name, Arguments: arguments}}}
	}
	move := string(action.Must(g.schemas[request.Seat]).Random(g.Rand, func() string { return "Hmm." }))
	if g.replies++; g.IntN(5) > 0 {
		return call(action.Tool, move)
	}
	g.garbled++
	spoilt := []model.Message{
		{Role: model.Assistant},
		{Role: model.Assistant, Content: "I would rather not play. \x1b[2J\xff"},
		{Role: model.Assistant, Content: move[:g.IntN(len(move))]},
		call(action.Tool, move[:g.IntN(len(move))]),
		call(action.Tool, `{"target": "player99", "say": null}`),
		call(action.Tool, `[[{"notes": 1}]]`),
		call("bash", `{"command": "ls"}`),
	}
	return spoilt[g.IntN(len(spoilt))]
}

func TestAThousandGamesOfWerewolfEndAlthoughRepliesAreGarbled(t *testing.T) {
	const games, shards = 1000, 4
	for shard := range shards {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			players, defaults := &garbler{Rand: rand.New(rand.NewPCG(uint64(shard), 0)), schemas: map[string][]byte{}}, 0
			werewolf, err := team.Load("werewolf", team.Folders{})
			if err != nil {
				t.Fatal(err)
			}
			for seed := int64(shard); seed < games; seed += shards {
				werewolf.Steps[0].Seats[0].Count = 6 + int(seed%3)
				defaults += players.playOut(t, werewolf, seed)
			}
			if t.Logf("%d of %d replies garbled, %d defaults", players.garbled, players.replies, defaults); defaults == 0 {
				t.Error("no reply was garbled twice")
			}
		})
	}
}

func (g *garbler) playOut(t *testing.T, werewolf *team.Team, seed int64) (defaults int) {
	const mostInputs = 1000
	var err error
	state, _ := engine.New(werewolf, engine.Rules{Mode: engine.NoGates, Seed: &seed})
	var input engine.Input = orders.Say{Text: "Play."}
	for inputs := 0; input != nil && inputs < mostInputs; inputs++ {
		if state, _, err = engine.Step(state, input); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		input = g.answerAny(t, state)
	}
	if _, hasEnded := state.Acceptance(); !hasEnded {
		t.Fatalf("seed %d did not end: %+v", seed, state.Entries[len(state.Entries)-1])
	}
	for _, entry := range state.Entries {
		if entry.Notice.Code == "default_played" {
			defaults++
		}
	}
	return defaults
}

// answerAny does any one piece of the work that is wanted, since answers come in any order.
func (g *garbler) answerAny(t *testing.T, state *engine.State) engine.Input {
	effects := engine.Effects(state)
	if len(effects) == 0 {
		return nil
	}
	switch work := effects[g.IntN(len(effects))].(type) {
	case Frame:
		frame, err := builtin.Named("werewolf").Open(builtin.Host{}).Play(t.Context(), work.Request)
		return Framed{Work: work.Work, Request: work.Request, Frame: frame, Err: err}
	case Call:
		return Called{Work: work.Work, Reply: model.Reply{Message: g.reply(work.Request)}}
	case engine.Survey:
		return engine.Surveyed{Work: work.Work}
	case engine.Observe:
		return engine.Observed{Work: work.Work}
	}
	return nil
}
