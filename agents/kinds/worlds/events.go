package worlds

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/recall"
	"teamtui/internal/phrase"
)

// How much these matter to a seat, beside what the world tells it.
const (
	noteImportance    = 5
	whisperImportance = 8
)

func observe(s *engine.State, event engine.Event) {
	if rewound, is := event.(engine.Rewound); is {
		engine.Part[state](s).Unseen = maps.Clone(rewound.Unseen)
	}
}

type began struct {
	Step string `json:"step"`
	Text string `json:"text"`
}

func (e began) Apply(s *engine.State) {
	all := engine.Part[state](s)
	all.Game, all.Begun = game{Step: e.Step, Text: e.Text}, all.Begun+1
}

// amended adds to a request that the world could not begin with, as when its file had a mistake.
type amended struct {
	Text  string       `json:"text"`
	Files []reply.File `json:"files,omitempty"`
}

func (e amended) Apply(s *engine.State) {
	all, g := engine.Part[state](s), gameOf(s)
	if g.Text = phrase.Paragraphs(g.Text, e.Text); len(e.Files) > 0 {
		all.Files, all.FilesOf = e.Files, s.Job.ID
	}
	g.show(s, engine.Entry{Kind: engine.HumanEntry, Text: e.Text}, true)
}

type allowed struct {
	Script string `json:"script,omitempty"`
	Folder string `json:"folder,omitempty"`
}

func (e allowed) Apply(s *engine.State) { gameOf(s).Script, gameOf(s).Folder = e.Script, e.Folder }

// seated comes before the first frame.
type seated struct {
	Setting setting       `json:"setting"`
	Seats   []record.Seat `json:"seats"`
}

func (e seated) Apply(s *engine.State) {
	g := gameOf(s)
	g.setting, g.Places, g.Seats = e.Setting, e.Seats, map[string]*seat{}
	for _, place := range e.Seats {
		g.Seats[place.Name] = &seat{Role: place.Role}
	}
}

type framed struct {
	Frame  world.Frame         `json:"frame"`
	Heard  int                 `json:"heard,omitempty"`  // whispers that its request had
	Advice map[string][]string `json:"advice,omitempty"` // by seat
	Budget int                 `json:"budget"`
}

func (e framed) Apply(s *engine.State) {
	g, frame := gameOf(s), e.Frame
	g.State, g.Pause, g.Budget, g.Frames, g.Whispers, g.Turns = frame.State, frame.Pause, e.Budget, g.Frames+1, g.Whispers[e.Heard:], nil
	if len(frame.View) > 0 {
		g.Views = frame.View
	}
	for _, tell := range frame.Tell {
		memory := recall.Memory{Text: tell.Text, Importance: min(cmp.Or(max(tell.Importance, 0), world.UsualImportance), world.Unforgettable)}
		if tell.From != "" {
			memory.Text = brief.Speech(tell.From, tell.Text)
		}
		for name, seat := range g.Seats {
			if tell.To.Has(name) {
				seat.Memories = append(seat.Memories, memory)
			}
		}
		entry := engine.Entry{Kind: engine.TellEntry, Text: tell.Text, World: &record.InWorld{Seat: tell.From, To: tell.To}}
		if g.isHidden() && !tell.To.All && tell.To.Has(g.Human) && len(tell.To.Seats) > 1 {
			g.show(s, entry, false)
			entry.World = &record.InWorld{Seat: tell.From, To: world.To(g.Human)} // a model is not told who else hears it
		}
		g.show(s, entry, tell.To.Has(g.Human))
	}
	if g.IdleFrames++; len(frame.Ask) > 0 {
		g.IdleFrames = 0
	}
	for _, ask := range frame.Ask {
		g.Turns = append(g.Turns, turn{Ask: ask, Advice: e.Advice[ask.Seat]})
	}
}

type unpaused struct{}

func (unpaused) Apply(s *engine.State) { gameOf(s).Pause = "" }

// ended gives up every secret. A game that is dropped ends with no Result.
type ended struct {
	Result *world.Result `json:"result,omitempty"`
}

func (e ended) Apply(s *engine.State) {
	all, g := engine.Part[state](s), gameOf(s)
	if len(g.Withheld) > 0 {
		s.AddEntry(engine.Entry{Kind: engine.NoticeEntry, Step: g.Step, Notice: secretsFollow.With()})
	}
	for _, entry := range g.Withheld {
		s.AddEntry(entry)
	}
	g.IsOver, g.Withheld, g.Turns = true, nil, nil
	for role, usage := range all.Unseen {
		spend(s, role, usage)
	}
	if all.Unseen = nil; e.Result != nil {
		g.show(s, engine.Entry{Kind: engine.ResultEntry, Text: e.Result.Text, World: &record.InWorld{Scores: e.Result.Scores, Parts: e.Result.Parts}}, true)
	}
}

// prompted adds to a seat's conversation, and has its model called. With System, the conversation starts afresh.
type prompted struct {
	Seat     string          `json:"seat"`
	System   string          `json:"system,omitempty"`
	Since    int             `json:"since,omitempty"`
	Text     string          `json:"text"`
	Recalled []int           `json:"recalled,omitempty"`
	Tool     json.RawMessage `json:"tool,omitempty"` // if it has changed
}

func (e prompted) Apply(s *engine.State) {
	g := gameOf(s)
	seat, t := g.Seats[e.Seat], g.turnOf(e.Seat)
	if e.System != "" {
		seat.Since, seat.Recalled, seat.Advice = e.Since, nil, nil
	}
	seat.Messages, seat.Heard = e.after(seat.Messages), len(seat.Memories)
	seat.Recalled, seat.Advice = append(seat.Recalled, e.Recalled...), append(seat.Advice, t.Advice...)
	if e.Tool != nil {
		seat.Tool = e.Tool
	}
	t.Call, t.Retry, t.Proposed = s.Seq, "", nil
}

func (e prompted) after(messages []model.Message) []model.Message {
	if e.System != "" {
		messages = []model.Message{{Role: model.System, Content: e.System}}
	}
	return append(messages, model.Message{Role: model.User, Content: e.Text})
}

// replied has a legal Move, or else what the next prompt says.
type replied struct {
	Seat   string          `json:"seat"`
	Reply  model.Reply     `json:"reply"`
	Move   json.RawMessage `json:"move,omitempty"`
	Notes  string          `json:"notes,omitempty"`
	Retry  string          `json:"retry,omitempty"`
	Notice notice.Notice   `json:"notice,omitzero"`
}

func (e replied) Apply(s *engine.State) {
	g, message := gameOf(s), e.Reply.Message
	seat, t := g.Seats[e.Seat], g.turnOf(e.Seat)
	if message.Content == "" && len(message.ToolCalls) == 0 {
		message.Content = "…" // providers refuse an empty message
	}
	seat.Messages = append(seat.Messages, message)
	for _, call := range message.ToolCalls {
		seat.Messages = append(seat.Messages, model.Message{Role: model.ToolResult, ToolCallID: call.ID, Content: brief.MoveTaken})
	}
	spend(s, seat.Role, e.Reply.Usage)
	t.Call, t.Proposed, t.Retry = 0, e.Move, e.Retry
	entry := engine.Entry{Kind: engine.ReplyEntry, Role: seat.Role, Text: message.Content, Reasoning: message.Reasoning, World: &record.InWorld{Seat: e.Seat}}
	if e.Move == nil {
		t.Faults++
	} else {
		entry.Text = replyText(e.Notes, action.Must(t.Action).Text(e.Move))
	}
	if e.Notes != "" {
		seat.Memories = append(seat.Memories, recall.Memory{Text: brief.OwnNotes(e.Notes), Importance: noteImportance, IsOwn: true})
	}
	if entry.Text+entry.Reasoning != "" {
		g.show(s, entry, false)
	}
	if !e.Notice.IsZero() {
		g.show(s, engine.Entry{Kind: engine.NoticeEntry, Role: seat.Role, Notice: e.Notice}, false)
	}
}

// moved settles a turn or, with no Move, sends it back to its model with Retry.
type moved struct {
	Seat  string          `json:"seat"`
	Move  json.RawMessage `json:"move,omitempty"`
	Retry string          `json:"retry,omitempty"`
}

func (e moved) Apply(s *engine.State) {
	g := gameOf(s)
	seat, t := g.Seats[e.Seat], g.turnOf(e.Seat)
	if e.Move != nil {
		memory := recall.Memory{Text: brief.OwnMove(e.Move), Importance: world.UsualImportance, IsOwn: true}
		if !slices.Equal(e.Move, t.Proposed) {
			memory.Text, memory.IsOwn = brief.MoveReplaced(e.Move), false
		}
		seat.Memories = append(seat.Memories, memory)
	}
	t.Move, t.Retry, t.Proposed, t.Faults, t.Call = e.Move, e.Retry, nil, 0, 0
}

type whispered struct {
	Seats []string `json:"seats"`
	Text  string   `json:"text"`
}

func (e whispered) Apply(s *engine.State) {
	g := gameOf(s)
	for _, name := range e.Seats {
		seat := g.Seats[name]
		seat.Memories = append(seat.Memories, recall.Memory{Text: brief.Whispered(e.Text), Importance: whisperImportance})
		g.Whispers = append(g.Whispers, world.Whisper{To: name, Text: e.Text})
	}
	g.show(s, saidTo(e.Seats, e.Text), true)
}

// questioned begins an interview, of which the seat remembers nothing.
type questioned struct {
	Seat string `json:"seat"`
	Text string `json:"text"`
}

func (e questioned) Apply(s *engine.State) {
	g := gameOf(s)
	g.Questions = append(g.Questions, question{s.Seq, e.Seat, e.Text})
	g.show(s, saidTo([]string{e.Seat}, e.Text), true)
}

// answered ends one. Reply is nil if it failed or was stopped.
type answered struct {
	Call  int          `json:"call"`
	Reply *model.Reply `json:"reply,omitempty"`
}

func (e answered) Apply(s *engine.State) {
	g := gameOf(s)
	i := slices.IndexFunc(g.Questions, func(q question) bool { return q.Call == e.Call })
	if name := g.Questions[i].Seat; e.Reply != nil {
		spend(s, g.Seats[name].Role, e.Reply.Usage)
		g.show(s, engine.Entry{Kind: engine.ReplyEntry, Text: e.Reply.Message.Content, Reasoning: e.Reply.Message.Reasoning, World: &record.InWorld{Seat: name}}, true)
	}
	g.Questions = slices.Delete(g.Questions, i, i+1)
}

// saidTo is private, so that no role of a later step is told of it.
func saidTo(seats []string, text string) engine.Entry {
	entry := engine.Entry{Kind: engine.HumanEntry, Text: text, Private: true, World: &record.InWorld{}}
	if len(seats) == 1 {
		entry.World.Seat = seats[0]
	}
	return entry
}
