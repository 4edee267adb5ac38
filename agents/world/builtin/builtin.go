// Package builtin says what a built-in world is, and lists those that have registered.
package builtin

import (
	"context"
	"encoding/json"
	"slices"

	"teamtui/agents/world"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/internal/settings"
)

// World is one that is open. Play is never called twice at once.
type World interface {
	// Play gives up when ctx ends. The next request may hold any earlier state, as after a rewind or a resume.
	Play(context.Context, world.Request) (world.Frame, error)
	Close()
}

// Pure is a World that holds nothing.
type Pure func(world.Request) (world.Frame, error)

// Play calls it.
func (p Pure) Play(_ context.Context, request world.Request) (world.Frame, error) { return p(request) }

// Close does nothing.
func (Pure) Close() {}

// Host is what a world has of the machine.
type Host struct {
	Dirs    settings.Dirs
	Sandbox *sandbox.Sandbox
	Grants  []grant.Grant // that the human has given
	// AllowExposed says that the human has accepted what the sandbox cannot keep here. Without it, a world runs nothing that is exposed.
	AllowExposed bool
}

// Install is a command that a world needs once. It runs in the sandbox with the network, after a gate.
type Install struct {
	Script string
	Folder string // the only one that it can write, which exists by then
}

// Turn is what a scripted player knows, which is what a model would.
type Turn struct {
	Seat   string
	Told   string          // all its prompts so far, the last included
	Prompt string          // the last: what it has been told since its last move, and what it is asked
	Action json.RawMessage // the schema of its move
}

// Entry is a built-in world.
type Entry struct {
	Name string
	// Open starts nothing until the first Play.
	Open func(Host) World
	// Install, if not nil, gives what is still to be installed, or the zero Install.
	Install func(settings.Dirs) (Install, error)
	// IsLive says that it runs in real time, so that a replay may differ and a frame may take minutes.
	IsLive bool
	// Player plays every seat in the demo, with no model. It gives a move, which may have "notes".
	Player func(Turn) map[string]any
}

var entries []Entry

// Register is for a world's init function.
func Register(entry Entry) { entries = append(entries, entry) }

// All lists them.
func All() []Entry { return entries }

// Named returns the zero Entry for an unknown name.
func Named(name string) Entry {
	if i := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Name == name }); i >= 0 {
		return entries[i]
	}
	return Entry{}
}
