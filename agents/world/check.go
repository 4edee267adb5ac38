package world

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/world/action"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// The limits of a world.
const (
	MaxSeats      = 200
	MaxFrameSize  = 4 << 20 // bytes
	MaxIdleFrames = 1000    // in a row that ask nobody
	longestName   = 64      // letters, of a seat
)

// FrameKeys are all that a frame can have.
var FrameKeys = []string{"state", "seats", "tell", "ask", "view", "pause", "lessons", "result"}

// Decode reads a line that a world has printed.
func Decode(line []byte) (frame Frame, err error) {
	line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte("\uFEFF"))
	var keys map[string]json.RawMessage
	if json.Unmarshal(line, &keys) != nil || keys == nil {
		return frame, locale.Errorf("it printed %q, which is no JSON object; print one frame a line, and all else to standard error", phrase.Clip(string(line), 80))
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(FrameKeys, key) {
			return frame, locale.Errorf("its frame has the unknown key %q; use %s", phrase.Clip(key, longestName), strings.Join(FrameKeys, ", "))
		}
		if json.Unmarshal(JSON(map[string]json.RawMessage{key: keys[key]}), &frame) != nil {
			return frame, locale.Errorf("its frame's `%s` has the wrong form; write it as %s", key, formOf(key))
		}
		if err := checkKeys(key, keys[key]); err != nil {
			return frame, err
		}
	}
	for i, ask := range frame.Ask {
		if ask.Default == nil {
			frame.Ask[i].Default = json.RawMessage("{}")
		}
	}
	return frame, nil
}

// checkKeys refuses what would be misread in silence: without its `to`, a view is for everyone and a tell for no seat.
func checkKeys(key string, value json.RawMessage) error {
	known := map[string][]string{
		"tell": {"to", "from", "text", "importance"},
		"ask":  {"seat", "prompt", "action", "default", "gate", "recall"},
		"view": {"to", "rows", "text", "style"},
	}[key]
	objects := make([]map[string]json.RawMessage, 1)
	if known != nil && json.Unmarshal(value, &objects[0]) != nil {
		_ = json.Unmarshal(value, &objects) // a row may be a text or a list, and those have no keys
	}
	for _, object := range objects {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if !slices.Contains(known, name) || key == "view" && name == "to" && object["rows"] == nil {
				return locale.Errorf("its frame's `%s` cannot have %q there; write it as %s", key, phrase.Clip(name, longestName), formOf(key))
			}
		}
		if key == "tell" && object != nil && object["to"] == nil {
			return locale.Errorf("its frame has a tell without `to`; give a list of seats, \"all\" or \"watcher\"")
		}
	}
	return nil
}

func formOf(key string) string {
	return map[string]string{
		"seats":   `["ann", "bo"]`,
		"tell":    `[{"to": ["ann"], "text": "…"}]`,
		"ask":     `[{"seat": "ann", "prompt": "…", "action": {…}, "default": {…}}]`,
		"view":    `[{"to": ["ann"], "rows": ["…"]}]`,
		"pause":   `"…"`,
		"lessons": `[{"part": "…", "situation": "…", "advice": "…"}]`,
		"result":  `{"text": "…", "scores": {"ann": 1}}`,
	}[key]
}

// SeatsAfter gives the seats once this frame has answered a request.
func (f Frame) SeatsAfter(request Request) []string {
	if len(request.Seats) == 0 {
		return f.Seats
	}
	return request.Seats
}

// Check says what is wrong with a frame, if anything is.
func (f Frame) Check(request Request) error {
	seats := f.SeatsAfter(request)
	if len(request.Seats) == 0 {
		if err := CheckNames(seats); err != nil {
			return err
		}
	}
	if (Request{State: f.State}).IsFirst() && f.Result == nil {
		return locale.Errorf("its frame has no `state`, so the next request would look like the first; give at least {}")
	}
	for _, name := range f.seatsNamed() {
		if !slices.Contains(seats, name) {
			return locale.Errorf("its frame names the seat %q, but the seats are %s", phrase.Clip(name, longestName), phrase.Listed(seats))
		}
	}
	for i, ask := range f.Ask {
		if slices.ContainsFunc(f.Ask[:i], func(other Ask) bool { return other.Seat == ask.Seat }) {
			return locale.Errorf("its frame asks %s twice; ask again in the next frame", ask.Seat)
		}
		rules, err := action.Parse(ask.Action)
		if err != nil {
			return locale.Errorf("its ask of %s needs a JSON Schema as `action`: %w", ask.Seat, err)
		}
		if err := rules.Check(ask.Default); err != nil {
			return locale.Errorf("its ask of %s needs a legal `default`: %w", ask.Seat, err)
		}
	}
	return nil
}

func (f Frame) seatsNamed() (names []string) {
	for _, tell := range f.Tell {
		if names = append(names, tell.To.Seats...); tell.From != "" {
			names = append(names, tell.From)
		}
	}
	for _, ask := range f.Ask {
		names = append(names, ask.Seat)
	}
	for _, view := range f.View {
		names = append(names, view.To.Seats...)
	}
	if f.Result != nil {
		names = append(names, slices.Sorted(maps.Keys(f.Result.Scores))...)
	}
	return names
}

// CheckNames says why these cannot be a world's seats, if they cannot.
func CheckNames(seats []string) error {
	if len(seats) == 0 || len(seats) > MaxSeats {
		return locale.Errorf("a world has 1 to %d seats, and this has %d; give their number under `seats` in the team file, or their names in the first frame", MaxSeats, len(seats))
	}
	for i, name := range seats {
		isTaken := name == all || name == watcher || SeatNamed(seats[:i], name) != ""
		if isTaken || name == "" || name != phrase.Clip(phrase.OneLine(name), longestName) {
			return locale.Errorf("a seat cannot be called %q; give each a short name of its own, other than all and watcher", phrase.Clip(name, longestName))
		}
	}
	return nil
}

// SeatNamed finds a seat in any letter case, or gives "".
func SeatNamed(seats []string, name string) string {
	if i := slices.IndexFunc(seats, func(seat string) bool { return strings.EqualFold(seat, name) }); i >= 0 {
		return seats[i]
	}
	return ""
}
