package minecraft

import (
	"encoding/json"
	"strings"
	"testing"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/minecraft/game/gametest"
)

func TestMain(m *testing.M) { gametest.Main(m) }

// table stands in for the engine.
type table struct {
	*testing.T
	world   builtin.World
	request world.Request
	frame   world.Frame
	told    map[string]string
	read    map[string]int // how much of that each seat has had in a prompt
	asked   []string
}

func request(options string) world.Request {
	return world.Request{Seed: 1, Seats: []string{curriculum, skills, coder, critic}, Options: json.RawMessage(options), Language: "en"}
}

func sit(t *testing.T, host builtin.Host, first world.Request) *table {
	b := &table{T: t, world: open(host), request: first, told: map[string]string{}, read: map[string]int{}}
	t.Cleanup(b.world.Close)
	b.play()
	return b
}

func (b *table) play() {
	b.Helper()
	var err error
	if b.frame, err = b.world.Play(b.Context(), b.request); err != nil {
		b.Fatal(err)
	}
	for _, tell := range b.frame.Tell {
		for _, seat := range b.request.Seats {
			if tell.To.Has(seat) {
				b.told[seat] += tell.Text + "\n"
			}
		}
	}
	for _, ask := range b.frame.Ask {
		b.told[ask.Seat] += ask.Prompt + "\n"
	}
}

// move has the seat that must have been asked give one field or more.
func (b *table) move(seat string, move map[string]any) {
	b.Helper()
	if len(b.frame.Ask) != 1 || b.frame.Ask[0].Seat != seat || b.frame.Ask[0].Gate != (seat == coder) {
		b.Fatalf("want %s asked, got %+v after:\n%s", seat, b.frame.Ask, b.told[coder])
	}
	rules, err := action.Parse(b.frame.Ask[0].Action)
	if err != nil || rules.Check(world.JSON(move)) != nil || rules.Check(b.frame.Ask[0].Default) != nil {
		b.Fatalf("%v or the default is not legal under %s", move, b.frame.Ask[0].Action)
	}
	b.asked, b.read[seat] = append(b.asked, seat), len(b.told[seat])
	b.request.State, b.request.Actions = b.frame.State, map[string]json.RawMessage{seat: world.JSON(move)}
	b.play()
}

func (b *table) task(item string, count int) {
	b.Helper()
	b.move(curriculum, map[string]any{"item": item, "count": count})
}

func (b *table) code(code string) {
	b.Helper()
	b.move(coder, map[string]any{"code": code})
}

// finish lets the scripted player play.
func (b *table) finish() {
	for b.frame.Result == nil {
		ask := b.frame.Ask[0]
		told := b.told[ask.Seat]
		b.move(ask.Seat, player(builtin.Turn{Seat: ask.Seat, Told: told, Prompt: told[b.read[ask.Seat]:], Action: ask.Action}))
	}
}

func (b *table) state() (s state) {
	if err := json.Unmarshal(b.frame.State, &s); err != nil {
		b.Fatal(err)
	}
	return s
}

func (b *table) wantNews(seat string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if news := b.told[seat][b.read[seat]:]; !strings.Contains(news, part) {
			b.Errorf("%s was not told %q, but:\n%s", seat, part, news)
		}
	}
}

func (b *table) drawn(size int) (text string) {
	for _, row := range b.frame.View[size].Rows {
		text += row.Text() + "\n"
	}
	return text
}
