package engine

import (
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
)

// Handoff is what a step passes on.
type Handoff struct {
	Prose    string             `json:"prose,omitempty"`
	Changes  []workspace.Change `json:"changes,omitempty"`
	Commands []reply.Command    `json:"commands,omitempty"`
	Result   team.Result        `json:"result,omitempty"` // of a run report; "" when nothing failed
	Edited   bool               `json:"edited,omitempty"` // it differs from what its author wrote

	ID      int    `json:"-"` // set when it passes
	Step    string `json:"-"`
	ByHuman bool   `json:"by_human,omitempty"` // approved, rather than passed by a standing rule
}

// Text is the whole handoff, blocks included, in the form that a reply can have.
func (h Handoff) Text() string {
	if !h.acts() {
		return h.Prose
	}
	files := make([]reply.File, len(h.Changes))
	for i, change := range h.Changes {
		files[i] = reply.File{Path: change.Path, Content: change.After}
	}
	return reply.Format(h.Prose, files, h.Commands)
}

// Paths lists the staged files.
func (h Handoff) Paths() []string {
	paths := make([]string, len(h.Changes))
	for i, change := range h.Changes {
		paths[i] = change.Path
	}
	return paths
}

// Scripts lists the commands.
func (h Handoff) Scripts() []string {
	scripts := make([]string, len(h.Commands))
	for i, command := range h.Commands {
		scripts[i] = command.Script
	}
	return scripts
}

func (h Handoff) acts() bool { return len(h.Changes)+len(h.Commands) > 0 }

func (h Handoff) usesNetwork() bool {
	return slices.ContainsFunc(h.Commands, func(command reply.Command) bool { return command.Network })
}

func isCheck(command reply.Command) bool { return command.Check }

// PartKind is what a Part holds.
type PartKind string

// The kinds of part.
const (
	ProsePart   PartKind = "text"
	FilePart    PartKind = "file"
	CommandPart PartKind = "command"
)

// Part is a piece of a handoff that the human can edit by itself.
type Part struct {
	Kind PartKind
	Path string // of a file
	Text string
}

// Parts lists the prose, then each file, then each command.
func (h Handoff) Parts() []Part {
	parts := []Part{{Kind: ProsePart, Text: h.Prose}}
	for _, change := range h.Changes {
		parts = append(parts, Part{Kind: FilePart, Path: change.Path, Text: change.After})
	}
	for _, command := range h.Commands {
		parts = append(parts, Part{Kind: CommandPart, Text: command.Script})
	}
	return parts
}

// WithPart returns the handoff with the text of Parts()[i] replaced. Emptying a file or a command removes it.
func (h Handoff) WithPart(i int, text string) Handoff {
	h.Changes, h.Commands = slices.Clone(h.Changes), slices.Clone(h.Commands)
	file, command, emptied := i-1, i-1-len(h.Changes), strings.TrimSpace(text) == ""
	switch {
	case i == 0:
		h.Prose = text
	case command < 0 && emptied && text != h.Changes[file].After:
		h.Changes = slices.Delete(h.Changes, file, file+1)
	case command < 0:
		h.Changes[file].After = workspace.InStyleOf(h.Changes[file].After, text)
	case emptied:
		h.Commands = slices.Delete(h.Commands, command, command+1)
	default:
		edited := &h.Commands[command]
		askedFor := edited.Network && !script.UsesNetwork(edited.Script)
		edited.Script, edited.Network = strings.TrimSpace(text), askedFor || script.UsesNetwork(text)
	}
	return h
}

// lastHandoff returns the step's latest handoff in this job, or the zero Handoff.
func (s *State) lastHandoff(step string) Handoff {
	for _, handoff := range slices.Backward(s.jobHandoffs()) {
		if handoff.Step == step {
			return handoff
		}
	}
	return Handoff{}
}

func (s *State) jobHandoffs() []Handoff {
	first, _ := slices.BinarySearchFunc(s.Handoffs, s.Job.ID, func(h Handoff, id int) int { return h.ID - id })
	return s.Handoffs[first:]
}
