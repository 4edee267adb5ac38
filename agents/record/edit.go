package record

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// CorrectionExcerpt bounds, in bytes, the note of what the human changed.
const CorrectionExcerpt = 1500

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

// RevisedTo keeps what the human's version cannot say for itself, and notes what they changed.
func (h Handoff) RevisedTo(version Handoff) Handoff {
	version.Edited, version.Result, version.Saves, version.Candidate, version.ByHand = true, h.Result, h.Saves, h.Candidate, h.ByHand
	version.Left, version.Rebased, version.Quoting = h.Left, h.Rebased, h.Quoting
	version.Reworded = h.Reworded || strings.TrimSpace(version.Prose) != strings.TrimSpace(h.Prose)
	before, after := h.unlike(version), version.unlike(h)
	version.Correction = phrase.Excerpt(phrase.Paragraphs(h.Correction, udiff.Unified("before", "after", before.Text()+"\n", after.Text()+"\n")), CorrectionExcerpt)
	version.ByHand = slices.Concat(version.ByHand, patch.Paths(after.Changes))
	return version
}

// unlike is the handoff without the changes that another has too.
func (h Handoff) unlike(other Handoff) Handoff {
	others := patch.ByPath(other.Changes)
	_, h.Changes = patch.Split(h.Changes, func(change patch.Change) bool { return others[change.Path] == change })
	return h
}
