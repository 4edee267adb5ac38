package engine

import (
	"encoding/json"
	"fmt"
	"reflect"

	fastjson "github.com/goccy/go-json"
)

// Event is a fact in a session's log. Its JSON is the stored format: fields
// may be added, and none may change its name or meaning.
type Event interface{ Apply(*State) }

var (
	eventTypes = map[string]reflect.Type{}
	eventNames = map[reflect.Type]string{}
)

func init() {
	registerEvents(map[string]Event{
		"began":         began{},
		"rules_set":     RulesSet{},
		"job_started":   JobStarted{},
		"surveyed":      surveyed{},
		"shown":         shown{},
		"queued":        Queued{},
		"observed":      WorkspaceSeen{},
		"outside_seen":  outsideSeen{},
		"accepted":      accepted{},
		"shortened":     shortened{},
		"job_answered":  jobAnswered{},
		"summoned":      RerunRequested{},
		"step_began":    StepBegan{},
		"phase_entered": PhaseEntered{},
		"step_done":     StepDone{},
		"step_dropped":  StepDropped{},
		"halted":        halted{},
		"continued":     continued{},
		"prompted":      prompted{},
		"replied":       replied{},
		"answered":      answered{},
		"drafted":       Drafted{},
		"gate_opened":   gateOpened{},
		"gate_closed":   gateClosed{},
		"handed_on":     HandedOn{},
		"queue_set":     QueueSet{},
		"run_started":   runStarted{},
		"run_prepared":  runPrepared{},
		"run_listening": runListening{},
		"run_retired":   RunRetired{},
		"team_set":      TeamSet{},
		"gave_up":       GaveUp{},
		"step_reset":    StepReset{},
		"compacted":     compacted{},
		"rewound":       Rewound{},
		"restored":      restored{},
		"keeping_began": keepingBegan{},
		"revert_began":  RevertBegan{},
		"reverted":      Reverted{},
		"kept":          Kept{},
		"run_ended":     RunEnded{},

		"picture_stored":    pictureStored{},
		"screenshots_taken": screenshotsTaken{},
		"pictures_masked":   picturesMasked{},
	})
}

func registerEvents(events map[string]Event) {
	for name, event := range events {
		if eventTypes[name] != nil {
			panic("two events are stored as " + name)
		}
		eventTypes[name], eventNames[reflect.TypeOf(event)] = reflect.TypeOf(event), name
	}
}

// Apply folds one event into a state that nobody else holds yet.
func Apply(s *State, event Event) {
	s.Seq++
	for i := range kinds {
		if observe := kinds[i].Observe; observe != nil && s.Parts != nil {
			observe(s, event)
		}
	}
	event.Apply(s)
}

// Encode gives an event's stored name and data.
func Encode(event Event) (name string, data []byte, err error) {
	name, isKnown := eventNames[reflect.TypeOf(event)]
	if !isKnown {
		return "", nil, fmt.Errorf("the event %T has no stored name", event)
	}
	data, err = json.Marshal(event)
	return name, data, err
}

// Decode is the inverse of Encode. Its decoder is four times as fast as the standard one, which a long session needs.
func Decode(name string, data []byte) (Event, error) {
	known, ok := eventTypes[name]
	if !ok {
		return nil, fmt.Errorf("it has an event of the unknown type %q", name)
	}
	value := reflect.New(known)
	if err := fastjson.Unmarshal(data, value.Interface()); err != nil {
		return nil, err
	}
	return value.Elem().Interface().(Event), nil
}
