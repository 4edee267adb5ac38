package worlds

import (
	"encoding/json"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/world"
	"teamtui/agents/world/recall"
)

type state struct {
	Game   game
	Begun  int                // games, in this session
	Unseen engine.SpentUnseen // belongs to the session and not to a branch
	// Files stand in for those that the job FilesOf attached.
	Files   []reply.File `clone:"shared"`
	FilesOf int
}

// game is the latest play of the world. It stays after its end, for interviews.
type game struct {
	Step   string
	IsOver bool
	Text   string // the human's request
	Script string // that the human has allowed: the world's command, or its install
	Folder string // that the install may write
	setting

	Places []record.Seat `clone:"shared"`
	Seats  map[string]*seat

	State      json.RawMessage `clone:"shared"`
	Views      world.Views     `clone:"shared"`
	Frames     int
	IdleFrames int
	Pause      string // of the last frame, until it is passed
	Turns      []turn // likewise
	Budget     int    // tokens of a seat's conversation

	Whispers  []world.Whisper // that the world has not had
	Questions []question
	Withheld  []engine.Entry `clone:"shared"` // from a seated human
}

// setting is fixed for a game.
type setting struct {
	Seed     int64  `json:"seed"`
	Language string `json:"language"`
	Human    string `json:"human,omitempty"`
}

// seat is all that one knows.
type seat struct {
	Role     string
	Memories []recall.Memory `clone:"shared"`
	Messages []model.Message `clone:"shared"`
	Tool     json.RawMessage `clone:"shared"`
	Heard    int             // memories that have had their chance to be in Messages
	Since    int             // Messages has all from here to Heard
	Recalled []int           `clone:"shared"` // and these earlier ones
	Advice   []string        `clone:"shared"` // from the pool, that it has had
}

// turn is an ask on its way to a move.
type turn struct {
	world.Ask
	Advice   []string
	Call     int // names its call to the model, while that is going on
	Faults   int
	Retry    string // what the next prompt says, after a fault or a rejection
	Proposed json.RawMessage
	Move     json.RawMessage
}

// question is one of an interview.
type question struct {
	Call       int
	Seat, Text string
}

func gameOf(s *engine.State) *game { return &engine.Part[state](s).Game }

func (g *game) isGoingOn() bool { return g.Step != "" && !g.IsOver }

func (g *game) isHidden() bool { return g.Human != "" && !g.IsOver }

func (g *game) names() []string {
	names := make([]string, len(g.Places))
	for i, place := range g.Places {
		names[i] = place.Name
	}
	return names
}

// turnWhere is nil if none matches.
func (g *game) turnWhere(matches func(turn) bool) *turn {
	if i := slices.IndexFunc(g.Turns, matches); i >= 0 {
		return &g.Turns[i]
	}
	return nil
}

func (g *game) turnOf(seat string) *turn {
	return g.turnWhere(func(t turn) bool { return t.Seat == seat })
}

// show adds an entry now or, if a seated human may not see it, at the end.
func (g *game) show(s *engine.State, entry engine.Entry, isOpen bool) {
	if entry.Step = g.Step; isOpen || !g.isHidden() {
		s.AddEntry(entry)
	} else {
		g.Withheld = append(g.Withheld, entry)
	}
}

func spend(s *engine.State, role string, usage model.Usage) {
	all := engine.Part[state](s)
	if !all.Game.isHidden() {
		s.Roles[role].Usage = s.Roles[role].Usage.Plus(usage)
		return
	}
	if all.Unseen == nil {
		all.Unseen = engine.SpentUnseen{}
	}
	all.Unseen[role] = all.Unseen[role].Plus(usage)
}

func unseenOf(s *engine.State) engine.SpentUnseen { return engine.Part[state](s).Unseen }

func tableOf(s *engine.State) record.Table {
	g := gameOf(s)
	table := record.Table{Step: g.Step, Seats: g.Places, Human: g.Human, IsHidden: g.isHidden(), Frames: g.Frames, Views: g.Views.For("")}
	if g.isHidden() {
		table.Views = g.Views.For(g.Human)
	} else if len(table.Views) == 0 && len(g.Views) > 0 { // each seat has its own, and a watcher may see any
		table.Views = g.Views[:1]
	}
	var asked []record.Seat
	for _, t := range turnsInCall(s) {
		asked = append(asked, record.Seat{Name: t.Seat, Role: g.Seats[t.Seat].Role})
	}
	for _, q := range g.Questions {
		asked = append(asked, record.Seat{Name: q.Seat, Role: g.Seats[q.Seat].Role})
	}
	if table.IsAsking = len(asked) > 0; !g.isHidden() {
		table.Thinking = asked
	}
	if gate, isOpen := s.GateOf(g.Step); isOpen {
		if t := g.turnAt(gate); t != nil {
			table.Move = t.Ask
		}
	}
	return table
}
