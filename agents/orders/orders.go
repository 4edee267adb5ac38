// Package orders holds what the human can ask beside deciding at a gate and stopping or going on.
// Each order is an input of the engine, made of the engine's own moves.
package orders

import "teamtui/agents/engine"

func init() {
	engine.Register(engine.Kind{Events: map[string]engine.Event{
		"committed": committed{}, "renamed": renamed{}, "model_set": modelSet{}, "granted": granted{}, "reopened": reopened{}, "spent": Spent{},
	}})
}

// PickGate holds one of several candidates.
const PickGate engine.GateKind = "pick"

// The gates of a world.
const (
	MoveGate  engine.GateKind = "move"  // the human's own move; it holds the default one
	PauseGate engine.GateKind = "pause" // a place at which the world waits
)

// Move plays the human's move, as they typed it.
type Move struct{ Gate, Text string }

func (in Move) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }

// Choose puts another candidate at a PickGate. The gate stays open.
type Choose struct{ Gate, Candidate string }

func (in Choose) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }

// EditCell replaces a step's good cell with the human's. It runs at once, and what needs it is done again.
type EditCell struct{ Step, Code string }

func (in EditCell) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }

// AddRole brings one more role into the session. It speaks when it is written to.
type AddRole struct{ Name, Profile string }

func (in AddRole) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }
