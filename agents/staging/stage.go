// Package staging reads a role's reply against the files of its copy. Blocks and tool
// calls feed one staged change, and nothing here writes or runs anything.
package staging

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/mcp"
	"teamtui/agents/reply"
	"teamtui/agents/tool"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
)

// Helpers are what staging needs beside the workspace. Any may be nil.
type Helpers struct {
	Offers func(tool string) bool                                 // whether the role has an MCP tool
	Lend   func(text string) ([]reply.File, error)                // the toolbox's files that a text uses
	Left   func(path string) (text string, found bool, err error) // a file that the role's commands left behind
	Mask   func(text string) string                               // hides secrets, and keeps the lines' numbers
	Reveal func(text, existing string) (string, error)            // puts back the secrets that the role saw masked

	LeftFile func(path string, limit int) (file []byte, found bool, err error) // Left for a file that need not be text

	NoTools bool // the role's model takes none
}

type stager struct {
	engine.Stage
	Helpers
	files  *roleFiles
	result engine.Staged
}

// Stage does the work of engine.Stage.
func Stage(w *workspace.Workspace, work engine.Stage, helpers Helpers) engine.Staged {
	s := &stager{Stage: work, Helpers: helpers, result: engine.Staged{Work: work.Work, Draft: work.Draft, Read: map[string]string{}}}
	s.result.Draft.Changes = slices.Clone(work.Draft.Changes)
	s.files = &roleFiles{
		view: view{workspace: w, draft: &s.result.Draft.Changes, beneath: work.Beneath, left: helpers.Left},
		mask: helpers.Mask, reveal: helpers.Reveal, known: work.Known, read: s.result.Read, polished: work.Polished, outputs: work.Outputs,
		leftFile: helpers.LeftFile,
	}
	if len(work.Messages) > 0 {
		s.files.memory = &memory{messages: work.Messages, unguarded: work.Unguarded, canRead: !helpers.NoTools && slices.Contains(work.Tools, "read_file")}
	}
	s.stageText()
	s.findQuotes()
	s.callTools()
	s.lendTools()
	s.findInstructions()
	s.result.Draft.Edited = work.Draft.Edited || s.files.merged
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
		read.Patches = nil // with no fence, a diff looks whole wherever it is cut
		read.Problems = append(read.Problems, brief.ReplyCutOff)
	}
	s.result.Problems, s.result.Unnamed = read.Problems, read.Unnamed > 0
	for _, move := range read.Moves {
		if move.To == "" {
			s.note(s.files.Delete(move.From))
		} else {
			s.note(s.files.Rename(move.From, move.To))
		}
	}
	for _, file := range read.Files {
		s.note(s.files.writeWhole(file.Path, file.Content))
	}
	for _, edit := range read.Edits {
		_, err := s.files.replace(edit.Path, edit.Old, edit.New, atLineStart)
		s.note(err)
	}
	read.Prose = s.stagePatches(read)
	s.result.Strays = s.strayProblems(read.Strays)
	for _, i := range read.MayFetch {
		read.Commands[i].Network = s.usesNetwork(read.Commands[i].Script)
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

// callTools answers calls in order, up to one that has to pass a gate.
func (s *stager) callTools() {
	for _, call := range s.Calls {
		if mcp.IsTool(call.Name) && s.Offers != nil && s.Offers(call.Name) {
			s.result.External = true
			return
		}
		result := tool.Call(s.files, s.Tools, call)
		if result.Command != "" {
			s.result.RunCall = call.ID
			s.result.Run = reply.Command{Script: result.Command, Cell: result.Cell, Network: !result.Cell && s.usesNetwork(result.Command)}
			return
		}
		s.result.Answers = append(s.result.Answers, engine.Answer{Call: call.ID, Text: result.Text, Label: result.Label, Pictures: result.Pictures})
	}
}

func (s *stager) usesNetwork(command string) bool {
	return script.UsesNetworkBeside(command, func(name string) bool { return hasPackageProgram(s.files.workspace, name) })
}

// lendTools stages the toolbox's files that the draft uses, so that the gate shows them and the work runs anywhere.
func (s *stager) lendTools() {
	if s.Lend == nil || !s.Blocks {
		return
	}
	files, err := s.Lend(s.result.Draft.Text() + "\n" + s.result.Run.Script)
	s.note(err)
	for _, file := range files {
		if _, exists, err := s.files.current(file.Path); err == nil && !exists {
			s.note(s.files.writeWhole("./"+file.Path, file.Content))
		}
	}
}

func (s *stager) note(err error) {
	if err != nil {
		s.result.Problems = append(s.result.Problems, err.Error())
	}
}
