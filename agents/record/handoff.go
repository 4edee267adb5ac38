// Package record holds the plain data that steps pass on, and that kinds of step show to each other
// and to front ends. It decides nothing. JSON names here are part of the stored format.
package record

import (
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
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
	Reworded   bool            `json:"reworded,omitempty"`   // the human edited its prose
	Quoting    []int           `json:"quoting,omitempty"`    // which of its findings, from 0, quote a line that is in the files

	ID      int    `json:"-"` // set when it passes
	Step    string `json:"-"`
	Apart   bool   `json:"-"` // a candidate, of which nothing was written
	Base    string `json:"-"` // the step whose task it is, or else Step
	Role    string `json:"-"`
	ByHuman bool   `json:"by_human,omitempty"` // approved, rather than passed by a standing rule
}

// Text is the whole handoff, blocks included, in the form that a reply can have. That leaves out Unwritten.
func (h Handoff) Text() string {
	if !h.Acts() {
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
		text = phrase.Paragraphs(text, reply.FormatMoves(moves))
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

// Label sums the handoff up in one line.
func (h Handoff) Label() string {
	if h.Acts() {
		return phrase.Title(phrase.Listed(slices.Concat(h.Paths(), h.Scripts())))
	}
	for line := range strings.Lines(h.Prose) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "```") {
			return phrase.Title(line)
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

// Acts reports whether it has files or commands.
func (h Handoff) Acts() bool { return len(h.Changes)+len(h.Commands) > 0 }

// UsesNetwork reports whether one of its commands does.
func (h Handoff) UsesNetwork() bool {
	return slices.ContainsFunc(h.Commands, func(command reply.Command) bool { return command.Network })
}

// LastCommand is a handoff of that command alone.
func (h Handoff) LastCommand() Handoff {
	return Handoff{Commands: h.Commands[max(len(h.Commands)-1, 0):]}
}

// WithoutLastCommand is the rest of it.
func (h Handoff) WithoutLastCommand() Handoff {
	h.Commands = slices.Clip(h.Commands[:max(len(h.Commands)-1, 0)])
	return h
}
