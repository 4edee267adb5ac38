package town

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// table plays a town as teamtui does, and keeps what each seat was told.
type table struct {
	t       failer
	world   builtin.World
	request world.Request
	frame   world.Frame
	frames  []world.Frame
	told    map[string]string
	unread  map[string]string
}

func sitDown(t failer, request world.Request) *table {
	t.Helper()
	g := &table{t: t, world: builtin.Named("town").Open(builtin.Host{}), request: request, told: map[string]string{}, unread: map[string]string{}}
	g.next()
	return g
}

func (g *table) next() {
	g.t.Helper()
	frame, err := g.world.Play(context.Background(), g.request)
	if err != nil {
		g.t.Fatalf("%v", err)
	}
	if frame.Seats != nil {
		g.request.Seats = frame.Seats
	}
	g.frame, g.frames = frame, append(g.frames, frame)
	g.request.State, g.request.Actions, g.request.Whispers = frame.State, map[string]json.RawMessage{}, nil
	for _, tell := range frame.Tell {
		text := tell.Text
		if tell.From != "" {
			text = tell.From + " says: " + strconv.Quote(text)
		}
		for _, seat := range g.request.Seats {
			if tell.To.Has(seat) {
				g.unread[seat] += text + "\n"
			}
		}
	}
}

func (g *table) whisper(seat, text string) {
	g.unread[seat] += "A voice whispers to you: " + strconv.Quote(text) + "\n"
	g.request.Whispers = append(g.request.Whispers, world.Whisper{To: seat, Text: text})
}

func (g *table) answer(mover func(builtin.Turn) map[string]any) {
	g.t.Helper()
	for _, ask := range g.frame.Ask {
		prompt := g.unread[ask.Seat] + ask.Prompt + "\n"
		g.told[ask.Seat], g.unread[ask.Seat] = g.told[ask.Seat]+prompt, ""
		g.request.Actions[ask.Seat] = world.JSON(mover(builtin.Turn{Seat: ask.Seat, Told: g.told[ask.Seat], Prompt: prompt, Action: ask.Action}))
	}
}

func (g *table) finish(mover func(builtin.Turn) map[string]any) string {
	g.t.Helper()
	for g.frame.Result == nil {
		g.answer(mover)
		g.next()
	}
	return g.frame.Result.Text
}

func (g *table) state() (s state) {
	_ = json.Unmarshal(g.frame.State, &s)
	return s
}

// checkLegal is apart from answer, since it takes longer than the town does.
func (g *table) checkLegal() {
	g.t.Helper()
	for _, ask := range g.frame.Ask {
		rules, err := action.Parse(ask.Action)
		if err != nil || rules.Check(ask.Default) != nil || rules.Check(g.request.Actions[ask.Seat]) != nil {
			g.t.Fatalf("%s: %s or %s does not fit %s", ask.Seat, ask.Default, g.request.Actions[ask.Seat], ask.Action)
		}
	}
}

func asksTo(turn builtin.Turn, field string) bool {
	return strings.Contains(string(turn.Action), `"required":["`+field+`"]`)
}

func drawn(view world.View) string {
	var rows []string
	for _, row := range view.Rows {
		rows = append(rows, row.Text())
	}
	return strings.Join(rows, "\n")
}
