package engine

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Effect is work for the caller. The same work keeps its ID for as long as it
// is wanted, and work that Effects no longer lists is to be cancelled.
type Effect interface{ ID() int }

// Work names an effect, and the input that answers it.
type Work int

// ID is the work's number.
func (w Work) ID() int { return int(w) }

// Survey asks for an overview of the workspace. Surveyed answers it.
type Survey struct {
	Work
	Request  string
	Data     bool // profile the data files, and look for a kernel
	Attached []reply.File
}

// CallModel asks for a role's reply. Replied, Equipped, Overflowed or CallFailed answers it.
type CallModel struct {
	Work
	Request    model.Request
	Tools      []string // to offer, by name
	Step       string
	Role       team.Role
	Compacted  bool   // the conversation is as short as it gets, so do not answer Overflowed before trying
	Task       string // if not empty, what to find tools for before the call
	NeedsPrice bool   // only a cap in money bounds the session
	Draft      string // if not empty, the Digest of a finished draft's request; DraftTried then takes the place of the call
}

// Stage asks for a reply to be read against the workspace, which it leaves as it is. Staged answers it.
type Stage struct {
	Work
	Text    string // whose blocks are still to be staged
	Cut     bool   // Text ran into the output limit
	Role    team.Role
	Loose   bool             // unmarked blocks are commands
	Blocks  bool             // if false, blocks in Text are prose
	Calls   []model.ToolCall // still to be answered
	Tools   []string         // that the role may use
	Draft   Handoff
	Known   map[string]string // contents that the role takes the files to have
	Beneath []patch.Change    // the layer between the workspace and Draft
	Copy    string            // in which the role's commands run
}

// Write asks for approved changes to be written. Written answers it.
type Write struct {
	Work
	Changes []patch.Change
}

// Execute asks for an approved command to be run in its copy. Executed answers it, after Listening if it is a server.
type Execute struct {
	Work
	Run          Run
	Layer        []patch.Change // what the copy has that the workspace has not
	Lasting      bool           // the copy follows later edits
	ReadOnly     []string
	AllowExposed bool
	Kernel       KernelWork // for a cell
}

// Restore asks for a rewind's files to be put in place. Restored answers it.
type Restore struct {
	Work
	Span patch.Span
}

// Observe asks for the fingerprint of the workspace, with State.Covered and without State.Unwatched. Observed answers it.
type Observe struct{ Work }

// Effects lists all the work that should be going on.
func Effects(s *State) []Effect {
	if s.Restoring != nil {
		return []Effect{Restore{restoreWork, *s.Restoring}}
	}
	var effects []Effect
	if s.surveys() {
		effects = append(effects, Survey{Work(s.Job.ID), s.Job.Request, s.Team.HasKernel(), s.Job.Attached})
	}
	for _, step := range s.Team.Steps {
		p := s.Steps[step.Name]
		switch work := Work(p.Work); {
		case !s.awaitsWork(step):
		case p.Phase == Calling && s.Ahead.Of(step.Name).streams(): // the draft is the call
		case p.Phase == Calling:
			effects = append(effects, s.callModel(work, step))
		case p.Phase == Staging:
			effects = append(effects, s.stage(work, step))
		case p.Phase == Writing:
			effects = append(effects, Write{work, p.Draft.Changes})
		case p.Phase == Keeping:
			effects = append(effects, Write{work, p.Keeping})
		case p.Phase == Using:
			effects = append(effects, UseTool{work, s.Team.Role(step.Role), s.pendingCall(step)})
		case p.Phase == Remembering:
			effects = append(effects, Remember{work, s.lessonsIn(step, p.Draft.Prose)})
		case p.Phase == Observing:
			effects = append(effects, Observe{work})
		}
	}
	for _, run := range s.ActiveRuns() {
		if !run.Retired {
			effects = append(effects, s.execute(run))
		}
	}
	for _, draft := range s.Ahead.Drafts {
		if draft.streams() {
			effects = append(effects, DraftAhead{Work(draft.ID), draft.Step, s})
		}
	}
	return effects
}

func (s *State) surveys() bool { return s.Job.ID != 0 && s.Job.Overview == nil }

// awaitsWork reports whether the step's phase has an effect of its own just now.
func (s *State) awaitsWork(step team.Step) bool {
	switch p := s.Steps[step.Name]; {
	case p.Halt != "":
		return false
	case p.Phase.writes():
		return !s.isRunning(true) // or the files would change beneath a command's copy
	default:
		return p.Phase != Idle && p.Phase != Waiting && p.Phase != Running && p.Phase != Joining
	}
}

// Call returns the model call that a step waits for, if it does.
func (s *State) Call(step string) (CallModel, bool) {
	if p := s.Steps[step]; p != nil && p.Phase == Calling && p.Halt == "" {
		return s.callModel(Work(p.Work), s.Team.Step(step)), true
	}
	return CallModel{}, false
}

func (s *State) execute(run *Run) Execute {
	work := Execute{Work: Work(run.ID), Run: *run, Layer: s.layerOf(run), Lasting: s.isLasting(run), ReadOnly: s.readOnlyIn(run), AllowExposed: s.Rules.AllowExposed}
	if run.Command.Cell {
		work.Kernel = s.kernelWork(run)
	}
	return work
}

func (s *State) callModel(work Work, step team.Step) CallModel {
	role := s.Team.Role(step.Role)
	call := CallModel{Work: work, Step: step.Name, Role: role, Compacted: s.Steps[step.Name].Compacted, NeedsPrice: s.Rules.MaxCost > 0 && s.Rules.MaxTokens == 0}
	call.Request = model.Request{
		Role: role.Base(), Step: step.Base(), Messages: slices.Clip(s.Roles[role.Name].Messages),
	}
	if ready := s.Ahead.Of(step.Name).Ready; ready != nil {
		call.Draft = ready.Request
	}
	if step.Task != nil {
		call.Request.Task = step.Task.ID
	}
	if p := s.Steps[step.Name]; s.Job.Overview.Toolbox && p.Calls == 1 && !p.Compacted && step.Stages() && (p.Done == 0 && !step.OnDemand || step.Task != nil) {
		call.Task = s.Job.Request
		if step.Task != nil {
			call.Task = step.Task.Text
		}
	}
	// In a new project there is nothing to look up, and blocks cost fewer calls than tools.
	// A role whose copies wrote the files has not seen them, and reads those that it needs.
	hasCopies := slices.ContainsFunc(s.Team.Roles, func(other team.Role) bool { return other.Like == role.Name })
	if s.Job.Overview.Files > 0 || s.Roles[role.Name].Compacted || step.HandsOn || hasCopies {
		call.Tools = s.toolsOf(step)
	}
	return call
}

// toolsOf withholds the tools with which a step would write what it is not meant to. A vote is on candidates that no copy holds, so it runs nothing.
func (s *State) toolsOf(step team.Step) []string {
	return slices.DeleteFunc(slices.Clone(s.Team.Role(step.Role).Tools), func(tool string) bool {
		stages := strings.HasSuffix(tool, "_file") && tool != "read_file"
		return stages && !step.Stages() || tool == "run" && step.Votes != ""
	})
}

func (s *State) stage(work Work, step team.Step) Stage {
	p, c := s.Steps[step.Name], s.Roles[step.Role]
	message, calls := c.lastReply()
	stage := Stage{
		Work: work, Cut: c.Cut, Blocks: step.Stages(), Calls: calls, Tools: s.toolsOf(step), Loose: step.Loose && step.Stages(), Role: s.Team.Role(step.Role),
		Draft: p.Draft, Known: maps.Clone(s.Known), Beneath: s.beneathDraft(step), Copy: s.TurnCopy(step.Name),
	}
	if len(calls) == len(message.ToolCalls) {
		stage.Text = message.Content
	}
	maps.Copy(stage.Known, c.Read)
	for _, hidden := range stage.Beneath {
		delete(stage.Known, hidden.Path)
	}
	for path, file := range s.Files {
		if _, read := c.Read[path]; !read && s.byUnseenTask(step, file) {
			stage.Known[path] = file.Before
		}
	}
	return stage
}

// Restage is the work of reading the human's own text as the whole handoff at a gate.
func (s *State) Restage(gate Gate, text string) Stage {
	step := s.Team.Step(gate.Step)
	return Stage{Text: text, Blocks: step.Stages() || gate.Kind == CommandGate || gate.OfCommand, Loose: step.Loose && step.Stages()}
}

// Covered lists the files that the fingerprint covers even if they are ignored.
func (s *State) Covered() []string { return append(s.Watched(), s.inputs()...) }

// inputs are the data files that cells work from, rather than those that cells have made.
func (s *State) inputs() []string {
	if s.Job.Overview == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Job.Overview.Data), func(path string) bool { return s.Unwatched[path] })
}

// Watched lists the files that the team has written.
func (s *State) Watched() []string { return slices.Sorted(maps.Keys(s.Files)) }
