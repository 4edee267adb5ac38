package engine

import (
	"maps"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/tool"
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
	Answered   string // if not empty, names the request to which a reply was made ahead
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
	Draft   record.Handoff
	Known   map[string]string // contents that the role takes the files to have
	Beneath []patch.Change    // the layer between the workspace and Draft
	Copy    string            // in which the role's commands run

	Polished map[string]Polished // by path
	Question bool                // the job is one, and has led to no work so far
	ByHuman  bool                // so a patch in the text is prose that the role left there

	Findings []reply.Finding // in Text, whose quotes are to be looked up
	Changed  []string        // the files to look in, beside those that a finding names

	Messages  []model.Message   // the role's conversation up to this reply, and so all that it has seen
	Unguarded map[string]bool   // files that it need not have seen to give them whole
	Outputs   map[string]string // of its commands, by the name under which it can read them
}

// Polished is a file that was changed between its author's draft and the gate. The author's edits may quote what it wrote.
type Polished struct {
	Wrote string
	Hash  string // of what that became
}

// Write asks for approved changes to be written. Written answers it.
type Write struct {
	Work
	Changes  []patch.Change
	Observes bool // the fingerprint afterwards, since no check follows
}

// Execute asks for an approved command to be run in its copy. Executed answers it, after Listening if it is a server.
type Execute struct {
	Work
	Run          record.Run
	Layer        []patch.Change // what the copy has that the workspace has not
	Lasting      bool           // the copy follows later edits
	ReadOnly     []string
	AllowExposed bool
	Exchange     []string // folders of teamtui's own that it can write
	Detail       any      // what the kind that runs it needs besides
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
		if effect := s.effectOf(step); effect != nil {
			effects = append(effects, effect)
		}
	}
	for _, run := range s.ActiveRuns() {
		if !run.Retired {
			effects = append(effects, s.execute(run))
		}
	}
	for i := range kinds {
		if own := kinds[i].Effects; own != nil {
			effects = append(effects, own(s)...)
		}
	}
	return effects
}

func (s *State) effectOf(step team.Step) Effect {
	p := s.Steps[step.Name]
	switch work := Work(p.Work); {
	case !s.awaitsWork(step):
		return nil
	case p.Phase == Calling && anyHook(step, func(h *Hooks) bool { return h.IsUnderWay != nil && h.IsUnderWay(s, step) }):
		return nil
	case p.Phase == Calling:
		return s.callModel(work, step)
	case p.Phase == Staging:
		return s.stage(work, step)
	case p.Phase == Writing:
		return Write{Work: work, Changes: p.Draft.Changes}
	case p.Phase == Keeping:
		return Write{Work: work, Changes: p.Keeping}
	case p.Phase == Reverting:
		return Write{Work: work, Changes: p.Reversal.Changes, Observes: true}
	case p.Phase == Using:
		return UseTool{work, s.Team.Role(step.Role), s.pendingCall(step)}
	case p.Phase == Observing:
		return Observe{work}
	}
	for h := range hooksOf(step) {
		if h.Effect == nil {
			continue
		}
		if effect := h.Effect(s, step); effect != nil {
			return effect
		}
	}
	return nil
}

func (s *State) surveys() bool { return s.Job.ID != 0 && s.Job.Overview == nil }

// awaitsWork reports whether the step's phase has an effect of its own just now.
func (s *State) awaitsWork(step team.Step) bool {
	switch p := s.Steps[step.Name]; {
	case p.IsHalted():
		return false
	case p.Phase.Writes():
		return !s.IsRunning(true) // or the files would change beneath a command's copy
	default:
		return p.Phase.isActive() && p.Phase != Waiting && p.Phase != Running
	}
}

// Call returns the model call that a step waits for, if it does.
func (s *State) Call(step string) (CallModel, bool) {
	if p := s.Steps[step]; p != nil && p.Phase == Calling && !p.IsHalted() {
		return s.callModel(Work(p.Work), s.Team.Step(step)), true
	}
	return CallModel{}, false
}

func (s *State) execute(run *record.Run) Execute {
	work := Execute{Work: Work(run.ID), Run: *run, ReadOnly: s.readOnlyIn(run), AllowExposed: s.Rules.AllowExposed}
	if run.Kind == record.ToolRun {
		work.Layer = patch.Stacked(s.History(s.Team.Step(run.Step)).Hidden(), s.Steps[run.Step].Draft.Changes)
	}
	for i := range kinds {
		if add := kinds[i].Execute; add != nil {
			add(s, &work)
		}
	}
	return work
}

func (s *State) callModel(work Work, step team.Step) CallModel {
	role, p := s.Team.Role(step.Role), s.Steps[step.Name]
	call := CallModel{Work: work, Step: step.Name, Role: role, Tools: s.toolsOf(step), Compacted: p.Compacted, NeedsPrice: s.Rules.NeedsPrice()}
	call.Request = model.Request{Role: role.Base(), Step: step.Base(), Messages: slices.Clip(s.Roles[role.Name].Messages)}
	if s.Job.Overview.Toolbox && p.Done == 0 && !step.OnDemand {
		call.Task = s.History(step).Request()
	}
	for h := range hooksOf(step) {
		if h.Call != nil {
			h.Call(s, step, &call)
		}
	}
	if opensTurn := p.Calls == 1 && !p.Compacted; !opensTurn || !step.Stages() || !s.Job.Overview.Toolbox {
		call.Task = ""
	}
	return call
}

// toolsOf withholds the tools with which a step would write what it is not meant to.
func (s *State) toolsOf(step team.Step) []string {
	tools := slices.DeleteFunc(slices.Clone(s.Team.Role(step.Role).Tools), func(name string) bool {
		return tool.AccessOf(name) == tool.ChangesFiles && !step.Stages()
	})
	for h := range hooksOf(step) {
		if h.Tools != nil {
			tools = h.Tools(tools)
		}
	}
	return tools
}

func (s *State) stage(work Work, step team.Step) Stage {
	p, c := s.Steps[step.Name], s.Roles[step.Role]
	message, calls := c.lastReply()
	stage := Stage{
		Work: work, Cut: c.Cut, Blocks: step.Stages(), Calls: calls, Tools: s.toolsOf(step), Loose: step.Loose && step.Stages(), Role: s.Team.Role(step.Role),
		Draft: p.Draft, Known: maps.Clone(s.Known), Beneath: s.History(step).Hidden(), Copy: s.TurnCopy(step.Name),
	}
	stage.Messages = slices.Clip(c.Messages[:len(c.Messages)-len(message.ToolCalls)+len(calls)])
	stage.Question = len(s.JobHandoffs()) == 0 && reply.IsQuestion(s.Job.Request)
	stage.Unguarded, stage.Outputs = s.unguarded(step), s.longOutputs(step)
	if len(calls) == len(message.ToolCalls) {
		stage.Text = message.Content
	}
	maps.Copy(stage.Known, c.Read)
	for _, hidden := range stage.Beneath {
		delete(stage.Known, hidden.Path)
	}
	for path, file := range s.Files {
		if _, read := c.Read[path]; !read && s.isUnseen(step, file) {
			stage.Known[path] = file.Before
		}
	}
	for h := range hooksOf(step) {
		if h.Stage != nil {
			h.Stage(s, step, &stage)
		}
	}
	return stage
}

// Restage is the work of reading the human's own text as the whole handoff at a gate.
func (s *State) Restage(gate Gate, text string) Stage {
	step := s.Team.Step(gate.Step)
	return Stage{Text: text, ByHuman: true, Blocks: step.Stages() || gate.Kind == CommandGate || gate.OfCommand || gate.Handoff.Acts(), Loose: step.Loose && step.Stages()}
}
