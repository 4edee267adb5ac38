// Package staging reads a role's reply against the files of its copy. Blocks and tool
// calls feed one staged change, and nothing here writes or runs anything.
package staging

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

const cutOff = "Your reply reached the output limit and was cut off. Write less at a time, in smaller files if need be."

// Helpers are what staging needs beside the workspace. Any may be nil.
type Helpers struct {
	Offers func(tool string) bool                                 // whether the role has an MCP tool
	Lend   func(text string) ([]reply.File, error)                // the toolbox's files that a text uses
	Left   func(path string) (text string, found bool, err error) // a file that the role's commands left behind
	Mask   func(text string) string                               // hides secrets, and keeps the lines' numbers
	Reveal func(text, existing string) (string, error)            // puts back the secrets that the role saw masked
}

type stager struct {
	engine.Stage
	Helpers
	view
	result engine.Staged
}

// Stage does the work of engine.Stage.
func Stage(w *workspace.Workspace, work engine.Stage, helpers Helpers) engine.Staged {
	s := &stager{Stage: work, Helpers: helpers, result: engine.Staged{Work: work.Work, Draft: work.Draft, Read: map[string]string{}}}
	s.result.Draft.Changes = slices.Clone(work.Draft.Changes)
	s.view = view{workspace: w, draft: &s.result.Draft.Changes, beneath: work.Beneath, left: helpers.Left}
	s.stageText()
	s.callTools()
	s.lendTools()
	return s.result
}

func (s *stager) stageText() {
	draft := &s.result.Draft
	read := reply.Reply{Prose: strings.TrimSpace(s.Text)}
	if s.Loose {
		read = reply.ReadLoose(s.Text)
	} else if s.Blocks {
		read = reply.Read(s.Text)
	}
	if s.Cut {
		// A file that holds fences of its own can look closed at the point where it was cut.
		if len(read.Problems) == 0 && len(read.Files) > 0 {
			read.Files = read.Files[:len(read.Files)-1]
		}
		read.Problems = append(read.Problems, cutOff)
	}
	s.result.Problems, s.result.Unnamed = read.Problems, read.Unnamed > 0
	for _, move := range read.Moves {
		s.note(s.moveFile(move.From, move.To))
	}
	for _, file := range read.Files {
		s.note(s.writeFile(file.Path, file.Content))
	}
	for _, edit := range read.Edits {
		s.note(s.editFile(edit.Path, edit.Old, edit.New, true))
	}
	// New commands replace the earlier ones of their kind.
	kept := slices.DeleteFunc(slices.Clone(draft.Commands), func(earlier reply.Command) bool {
		return slices.ContainsFunc(read.Commands, func(command reply.Command) bool {
			return command.Check == earlier.Check && command.Serve == earlier.Serve
		})
	})
	draft.Commands = slices.Concat(kept, read.Commands)
	switch {
	case len(s.Calls) > 0 || s.Text == "": // words beside tool calls are not for the next role
	case len(s.Draft.Changes) > 0 && !strings.Contains(read.Prose, draft.Prose):
		draft.Prose = strings.TrimSpace(draft.Prose + "\n\n" + read.Prose)
	default:
		draft.Prose = read.Prose
	}
}

// lendTools stages the toolbox's files that the draft uses, so that the gate shows them and the work runs anywhere.
func (s *stager) lendTools() {
	if s.Lend == nil || !s.Blocks {
		return
	}
	files, err := s.Lend(s.result.Draft.Text() + "\n" + s.result.Run.Script)
	s.note(err)
	for _, file := range files {
		if _, exists, err := s.current(file.Path); err == nil && !exists {
			s.note(s.writeFile(file.Path, file.Content))
		}
	}
}

func (s *stager) note(err error) {
	if err != nil {
		s.result.Problems = append(s.result.Problems, err.Error())
	}
}

// masked takes a whole file, since a secret that is cut first may no longer be known for one.
func (s *stager) masked(content string) string {
	if s.Mask == nil {
		return content
	}
	return s.Mask(content)
}

func (s *stager) revealed(text string, file patch.Change) (string, error) {
	if s.Reveal == nil {
		return text, nil
	}
	text, err := s.Reveal(text, file.Before+"\n"+file.After)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file.Path, err)
	}
	return text, nil
}

func (s *stager) stagedIndex(path string) int { return indexOf(s.result.Draft.Changes, path) }

func (s *stager) put(change patch.Change) error {
	if len(change.After) > workspace.MaxFileSize || strings.Contains(change.After, "\x00") {
		return fmt.Errorf("%s must be text of at most %d MB; make such a file with a command", change.Path, workspace.MaxFileSize>>20)
	}
	changes := &s.result.Draft.Changes
	for _, other := range *changes {
		isNested := strings.HasPrefix(other.Path, change.Path+"/") || strings.HasPrefix(change.Path, other.Path+"/")
		if isNested && !other.Deleted && !change.Deleted {
			return fmt.Errorf("%s and %s cannot both be files", other.Path, change.Path)
		}
	}
	if i := s.stagedIndex(change.Path); i >= 0 {
		(*changes)[i] = change
	} else {
		*changes = append(*changes, change)
	}
	return nil
}

func (s *stager) writeFile(path, content string) error {
	change, exists, err := s.current(path)
	if err == nil {
		content, err = s.revealed(content, change)
	}
	if err != nil {
		return err
	}
	change.After, change.Deleted = patch.InStyleOf(cmp.Or(change.After, change.Before), content), false
	known, isKnown := s.believed()[change.Path]
	if exists && !change.Created && isKnown && known != change.Before && change.After != change.Before {
		merged, ok := patch.Merge(known, change.Before, patch.InStyleOf(known, content))
		if !ok || known == "" {
			s.result.Read[change.Path] = change.Before
			return fmt.Errorf("%s has changed since you saw it, in lines that you change too. Give it again, keeping those changes. It now reads:\n%s",
				change.Path, reply.Fence("", change.Before))
		}
		change.After, s.result.Draft.Edited = merged, true
	}
	return s.put(change)
}

// moveFile renames a file or, with no destination, deletes it.
func (s *stager) moveFile(from, to string) error {
	if _, err := s.workspace.ResolveItself(from); err != nil {
		return err
	}
	source, exists, err := s.current(from)
	if err != nil {
		return err
	} else if !exists {
		return fmt.Errorf("%s does not exist, so it cannot be deleted or renamed", source.Path)
	}
	if to != "" {
		target, taken, err := s.current(to)
		if err != nil {
			return err
		} else if taken {
			return fmt.Errorf("%s exists already; choose another name, or delete it first", target.Path)
		}
		if ignores := s.workspace.Ignorer(nil); !source.Created && ignores(source.Path, false) && !ignores(target.Path, false) {
			return fmt.Errorf("%s is ignored and may be private, so it cannot move to where it would be committed; leave that to the developer", source.Path)
		}
		if target.After, target.Deleted, target.From = source.After, false, source.From; !source.Created && target.Created {
			target.From = source.Path
		}
		target.AfterMode = source.AfterMode
		if err := s.put(target); err != nil {
			return err
		}
	}
	if source.Created {
		i := s.stagedIndex(source.Path)
		if i < 0 && to == "" {
			return fmt.Errorf("%s is only in your copy, and is not handed on; remove it with a command if you must", source.Path)
		} else if i >= 0 {
			s.result.Draft.Changes = slices.Delete(s.result.Draft.Changes, i, i+1)
		}
		return nil
	}
	if known, isKnown := s.believed()[source.Path]; isKnown && to == "" {
		source.Before = known // so that a later edit by the human is a conflict at the gate
	}
	source.After, source.AfterMode, source.Deleted = "", 0, true
	return s.put(source)
}

// believed is what the role takes files to hold, including those that it has just read.
func (s *stager) believed() map[string]string {
	if s.Known != nil {
		maps.Copy(s.Known, s.result.Read)
	}
	return s.Known
}
