// Package world is the protocol between teamtui and a world: a program that keeps the rules of a
// game or a simulation. A world answers each Request with a Frame, and the same request with the same frame.
// teamtui keeps the state, and no model sees it. All here is plain data, and its JSON is a stored format.
package world

import (
	"encoding/json"
	"slices"
)

// Request asks a world for its next frame.
type Request struct {
	State   json.RawMessage            `json:"state"` // that of the last frame, or null
	Seed    int64                      `json:"seed"`
	Seats   []string                   `json:"seats"`
	Options json.RawMessage            `json:"options"` // an object, from the team file
	Actions map[string]json.RawMessage `json:"actions"` // by seat: a legal one for each ask of the last frame

	Human    string    `json:"human,omitempty"`    // the seat that the human has taken
	Language string    `json:"language,omitempty"` // "en" or "zh"
	Text     string    `json:"request,omitempty"`  // what the human asked for
	Files    []File    `json:"files,omitempty"`    // which that request attaches
	Whispers []Whisper `json:"whispers,omitempty"` // since the last frame; their seats have been told them already
}

// IsFirst reports whether the world is yet to begin.
func (r Request) IsFirst() bool { return len(r.State) == 0 || string(r.State) == "null" }

// File is a text file of the human's.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Whisper is what the human told one seat.
type Whisper struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// Frame is a world's answer. One with no Ask and no Result is followed by a request without actions.
type Frame struct {
	State json.RawMessage `json:"state"`
	// Seats names them, in the first frame of a world whose team file leaves that to it.
	Seats   []string `json:"seats,omitempty"`
	Tell    []Tell   `json:"tell,omitempty"`
	Ask     []Ask    `json:"ask,omitempty"`
	View    Views    `json:"view,omitempty"`  // with none, the last stays
	Pause   string   `json:"pause,omitempty"` // names a gate, which comes after Tell and before Ask
	Lessons []Lesson `json:"lessons,omitempty"`
	Result  *Result  `json:"result,omitempty"`
}

// How much a Tell matters, once a seat's memories no longer fit its prompt.
const (
	UsualImportance = 3
	// Unforgettable is for what a seat must always have before it, such as its card or who it is.
	Unforgettable = 10
)

// Tell is something that some seats learn.
type Tell struct {
	To         Audience `json:"to"`
	From       string   `json:"from,omitempty"` // the seat whose speech it is
	Text       string   `json:"text"`
	Importance int      `json:"importance,omitempty"` // 1 to 10; 0 is UsualImportance
}

// Ask has a seat act.
type Ask struct {
	Seat    string          `json:"seat"`
	Prompt  string          `json:"prompt"`
	Action  json.RawMessage `json:"action"` // a JSON Schema of an object
	Default json.RawMessage `json:"default"`
	// Gate has a model's move wait for the human as a change to files does, such as one that holds code.
	Gate bool `json:"gate,omitempty"`
	// Recall has the prompt given the lessons of earlier games that fit it best.
	Recall *Situation `json:"recall,omitempty"`
}

// Situation is where a seat stands.
type Situation struct {
	Part string `json:"part"` // what the seat plays, such as its dealt role; lessons never cross parts
	Text string `json:"situation"`
}

// Lesson joins the world's pool of experience when the game ends.
type Lesson struct {
	Situation
	Advice string `json:"advice"`
}

// Result is the end.
type Result struct {
	Text   string             `json:"text"`
	Scores map[string]float64 `json:"scores,omitempty"` // by seat; in a game, 1 is a win and 0 a loss
	Parts  map[string]string  `json:"parts,omitempty"`  // by seat: what it played, by which `teamtui eval` groups the scores
}

// Audience is some seats, or everyone. With no seat it is only a human who watches without one.
// In JSON it is "all", "watcher", a seat or a list of seats.
type Audience struct {
	All   bool
	Seats []string
}

// The words for an Audience, which no seat can be called.
const (
	all     = "all"
	watcher = "watcher"
)

// All is every seat.
func All() Audience { return Audience{All: true} }

// To is some seats. With none it is the watcher.
func To(seats ...string) Audience { return Audience{Seats: seats} }

// Has reports whether a seat is among them.
func (a Audience) Has(seat string) bool { return a.All || slices.Contains(a.Seats, seat) }

// IsWatcher reports whether no seat is.
func (a Audience) IsWatcher() bool { return !a.All && len(a.Seats) == 0 }

// MarshalJSON gives the shortest form.
func (a Audience) MarshalJSON() ([]byte, error) {
	switch {
	case a.All:
		return json.Marshal(all)
	case a.IsWatcher():
		return json.Marshal(watcher)
	}
	return json.Marshal(a.Seats)
}

// UnmarshalJSON takes every form.
func (a *Audience) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, &a.Seats)
	}
	if *a = (Audience{All: one == all}); one != all && one != watcher && one != "" {
		a.Seats = []string{one}
	}
	return nil
}

// JSON encodes a value of a built-in world, which holds nothing that JSON lacks.
func JSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
