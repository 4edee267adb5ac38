package engine

import (
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/script"
)

// Handoff is what a step passes on.
type Handoff struct {
	Prose      string          `json:"prose,omitempty"`
	Changes    []patch.Change  `json:"changes,omitempty"`
	Commands   []reply.Command `json:"commands,omitempty"`
	Result     team.Result     `json:"result,omitempty"`     // of a run report; "" when nothing failed
	Saves      string          `json:"saves,omitempty"`      // where its prose lands in the workspace
	Candidate  string          `json:"candidate,omitempty"`  // the step that a pick takes it from
	Correction string          `json:"correction,omitempty"` // the human's edits, as a diff
	ByHand     []string        `json:"by_hand,omitempty"`    // files that the human edited, which no rule for roles refuses
	Dropped    []string        `json:"dropped,omitempty"`    // files that the human did not approve
	Left       []string        `json:"left,omitempty"`       // ignored files that its commands left behind in their copy
	Reaches    bool            `json:"reaches,omitempty"`    // its commands can change more than their copy
	Rebased    bool            `json:"rebased,omitempty"`    // its changes are against what was on disk at an earlier try
	Edited     bool            `json:"edited,omitempty"`     // it differs from what its author wrote

	ID      int    `json:"-"` // set when it passes
	Step    string `json:"-"`
	Apart   bool   `json:"-"` // a candidate, of which nothing was written
	Base    string `json:"-"` // the step whose task it is, or else Step
	Role    string `json:"-"`
	ByHuman bool   `json:"by_human,omitempty"` // approved, rather than passed by a standing rule
}

// Text is the whole handoff, blocks included, in the form that a reply can have. That leaves out Unwritten.
func (h Handoff) Text() string {
	if !h.acts() {
		return h.Prose
	}
	_, h.Changes = patch.Split(h.Changes, isUnwritten)
	var files []reply.File
	all := patch.ByPath(h.Changes)
	for _, change := range h.Changes {
		old := all[change.From]
		if isPureRename := old.Deleted && old.Before == change.After; !change.Deleted && !isPureRename {
			files = append(files, reply.File{Path: change.Path, Content: change.After})
		}
	}
	text := reply.Format(h.Prose, files, h.Commands)
	if moves := h.moves(); len(moves) > 0 {
		text = paragraphs(text, reply.FormatMoves(moves))
	}
	return text
}

// Unwritten lists the changes that no block can say: to links, and to files that are large or not text.
func (h Handoff) Unwritten() []patch.Change {
	unwritten, _ := patch.Split(h.Changes, isUnwritten)
	return unwritten
}

func isUnwritten(change patch.Change) bool { return !change.IsText() }

func (h Handoff) moves() []reply.Move {
	var moves []reply.Move
	targets := map[string]string{}
	for _, change := range h.Changes {
		targets[change.From] = change.Path
	}
	for _, change := range h.Changes {
		if change.Deleted {
			moves = append(moves, reply.Move{From: change.Path, To: targets[change.Path]})
		}
	}
	return moves
}

// label sums the handoff up in one line.
func (h Handoff) label() string {
	if h.acts() {
		return titleOf(listed(slices.Concat(h.Paths(), h.Scripts())))
	}
	for line := range strings.Lines(h.Prose) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			return titleOf(line)
		}
	}
	return ""
}

// Without returns the handoff less the given files. The two halves of a rename go together.
func (h Handoff) Without(paths ...string) Handoff {
	for _, change := range h.Changes {
		if change.From != "" && (slices.Contains(paths, change.From) || slices.Contains(paths, change.Path)) {
			paths = append(slices.Clip(paths), change.From, change.Path)
		}
	}
	h.Changes = slices.DeleteFunc(slices.Clone(h.Changes), func(change patch.Change) bool {
		dropped := slices.Contains(paths, change.Path)
		if dropped {
			h.Dropped = append(slices.Clip(h.Dropped), change.Path)
		}
		return dropped
	})
	return h
}

// Paths lists the staged files.
func (h Handoff) Paths() []string {
	paths := patch.Paths(h.Changes)
	if h.Saves != "" && !slices.Contains(paths, h.Saves) {
		paths = append(paths, h.Saves)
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

func isSetUp(command reply.Command) bool  { return !command.Check && !command.Serve && !command.Cell }
func isCheck(command reply.Command) bool  { return command.Check }
func isServer(command reply.Command) bool { return command.Serve }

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
	Kind  PartKind
	Path  string // of a file
	Text  string
	Fixed bool // a file that cannot be edited as text
}

// Parts lists the prose, then each file, then each command.
func (h Handoff) Parts() []Part {
	parts := []Part{{Kind: ProsePart, Text: h.Prose}}
	for _, change := range h.Changes {
		parts = append(parts, Part{Kind: FilePart, Path: change.Path, Text: change.After, Fixed: isUnwritten(change)})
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
	case command < 0 && isUnwritten(h.Changes[file]):
	case command < 0 && emptied && text != h.Changes[file].After:
		return h.Without(h.Changes[file].Path)
	case command < 0 && h.Changes[file].Deleted && emptied:
	case command < 0:
		h.Changes[file].Deleted = false
		h.Changes[file].After = patch.InStyleOf(h.Changes[file].After, text)
	case emptied:
		h.Commands = slices.Delete(h.Commands, command, command+1)
	default:
		edited := &h.Commands[command]
		askedFor := edited.Network && !script.UsesNetwork(edited.Script)
		edited.Script, edited.Network = strings.TrimSpace(text), !edited.Cell && (askedFor || script.UsesNetwork(text))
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

func (s *State) jobHandoffs() []Handoff { return s.HandoffsSince(s.Job.ID) }

// HandoffsSince lists those that passed at a moment or after it.
func (s *State) HandoffsSince(seq int) []Handoff {
	first, _ := slices.BinarySearchFunc(s.Handoffs, seq, func(h Handoff, id int) int { return h.ID - id })
	return s.Handoffs[first:]
}
