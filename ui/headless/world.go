package headless

import (
	"encoding/json"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/agents/world"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

type tellEvent struct {
	Type string         `json:"type"`
	Step string         `json:"step"`
	To   world.Audience `json:"to"`
	From string         `json:"from,omitempty"`
	Text string         `json:"text"`
}

// plain keeps a speech on one line, so that it cannot pass for the world's words.
func (e tellEvent) plain() string {
	text := e.Text
	if e.From != "" {
		text = e.From + locale.T(": ") + phrase.OneLine(text)
	}
	if audience := wording.Audience(e.To); audience != "" {
		return "[" + audience + "] " + text
	}
	return text
}

type resultEvent struct {
	Type   string             `json:"type"`
	Step   string             `json:"step"`
	Text   string             `json:"text"`
	Scores map[string]float64 `json:"scores"`
	Parts  map[string]string  `json:"parts,omitempty"`
}

func newResultEvent(entry engine.Entry) resultEvent {
	e := resultEvent{string(entry.Kind), entry.Step, entry.Text, entry.World.Scores, entry.World.Parts}
	if e.Scores == nil {
		e.Scores = map[string]float64{}
	}
	return e
}

// plain is empty, since acceptance shows the result.
func (resultEvent) plain() string { return "" }

// ask is what a gate has besides, if it holds a move.
type ask struct {
	Seat    string          `json:"seat,omitempty"`
	Prompt  string          `json:"prompt,omitempty"`
	Action  json.RawMessage `json:"action,omitempty"`
	Default json.RawMessage `json:"default,omitempty"`
}

func askAt(state *engine.State, gate engine.Gate) ask {
	if gate.Seat == "" {
		return ask{}
	}
	move := engine.View[record.Table](state).Move
	return ask{move.Seat, move.Prompt, move.Action, move.Default}
}

// isBareMove reports whether a line at the human's move is the move itself, and no decision.
func isBareMove(line string, isJSON bool) bool {
	var d decision
	if json.Unmarshal([]byte(line), &d) == nil && line[0] == '{' {
		return d.Gate == "" && d.Decision == ""
	}
	return !isJSON && line != "a"
}
