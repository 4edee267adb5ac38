package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// History is the part of a session that a step's role may see. Whatever a role is told of
// handoffs, of the human's words or of the team's files comes through here.
type History struct {
	Step  team.Step
	state *State
	role  team.Role
	own   []string // the role's steps
	sight Sight
}

// Sight is which steps a role may see. A role's own `sees` narrows it, and nothing widens that.
type Sight struct {
	Given     []string // their handoffs are sent to this step
	Allowed   []string // their handoffs may be, for some other reason
	Overhears bool     // the human's words to those steps, unless they were private
}

// History is for one moment: it is not valid after an event.
func (s *State) History(step team.Step) History {
	h := History{Step: step, state: s, role: s.Team.Role(step.Role), sight: Sight{Given: slices.Clip(step.Sees)}}
	original := s.Team.Step(step.Base()).Role // of a copy that does a part of a step
	isAskedAlone := s.Team.Step(s.Job.Direct).Role == step.Role
	for _, other := range s.Team.Steps {
		if other.Role == step.Role || other.Role == original {
			h.own, h.sight.Allowed = append(h.own, other.Base()), append(h.sight.Allowed, other.Sees...)
		}
		routesHere := slices.ContainsFunc(other.Routes, func(route team.Route) bool { return s.Team.Step(route.To).Role == step.Role })
		if routesHere || isAskedAlone && other.Role == "" { // a rejected report goes to whoever was asked
			h.sight.Allowed = append(h.sight.Allowed, other.Base())
		}
	}
	for hooks := range hooksOf(step) {
		if hooks.Sight != nil {
			hooks.Sight(s, step, &h.sight)
		}
	}
	return h
}

func (h History) isForbidden(step string) bool {
	return h.role.Sees != nil && !slices.Contains(h.role.Sees, step) && !slices.Contains(h.own, step)
}

func (h History) maySee(step string) bool {
	inSight := slices.Contains(h.own, step) || slices.Contains(h.sight.Given, step) || slices.Contains(h.sight.Allowed, step)
	return inSight && !h.isForbidden(step)
}

// Handoffs lists those that passed at a moment or after it.
func (h History) Handoffs(since int) []record.Handoff {
	return h.visible(h.state.HandoffsSince(since))
}

// Documents lists the latest approved version of each.
func (h History) Documents() []record.Handoff { return h.visible(h.state.Documents()) }

func (h History) visible(all []record.Handoff) (visible []record.Handoff) {
	for _, handoff := range all {
		if h.maySee(handoff.Base) {
			visible = append(visible, handoff)
		}
	}
	return visible
}

// Request is "" if the human asked another role alone.
func (h History) Request() string {
	job := h.state.Job
	if job.Direct != "" && !h.hears(h.state.Team.Step(job.Direct).Role, job.Direct) {
		return ""
	}
	return job.Request
}

// Said lists the human's words since the request.
func (h History) Said() (said []Entry) {
	const afterRequest = 2 // moments: the job starts, and its request is shown
	for _, entry := range h.state.EntriesSince(h.state.Job.ID + afterRequest) {
		isForAnother := entry.Private && entry.Role != h.role.Name
		if entry.Kind == HumanEntry && !isForAnother && h.hears(entry.Role, entry.Step) {
			said = append(said, entry)
		}
	}
	return said
}

// hears reports whether the role may know what the human told a role in a step, or with "" the team.
func (h History) hears(role, step string) bool {
	return role == "" || role == h.role.Name || h.sight.Overhears && h.maySee(team.BaseOf(step))
}

// Overview is what the role is told of the workspace. The files that a request names go only with that request.
func (h History) Overview() string {
	if h.Request() == "" {
		return h.workspace()
	}
	return phrase.Paragraphs(h.workspace(), h.state.Job.Overview.Named)
}

// workspace tells a role in a team that only talks no more than its tools can use.
func (h History) workspace() string {
	overview := h.state.Job.Overview
	runsCommands := func(name string) bool {
		return tool.AccessOf(name) == tool.Runs && name != tool.WebFetch && name != tool.WebSearch
	}
	switch {
	case !h.state.Team.OnlyTalks() || slices.ContainsFunc(h.role.Tools, runsCommands):
		return overview.Text
	case slices.ContainsFunc(h.role.Tools, func(name string) bool { return tool.AccessOf(name) == tool.Reads }):
		return phrase.Paragraphs(brief.FilesToRead(overview.FileMap), overview.Instructions)
	}
	return overview.Instructions
}

// Hidden is the layer that takes out of the role's copy what the job has written and the role may not see.
// In a blind step's first turn that is all the others' work, but for ignored files, such as what they installed.
func (h History) Hidden() []patch.Change {
	if !h.Step.Blind || h.state.Steps[h.Step.Name].Done > 0 {
		return h.forbiddenWrites()
	}
	return h.state.UndoneInJob(func(action Action, change patch.Change) bool {
		return h.isForbidden(action.Step) || action.Role != h.role.Name && !change.Ignored
	})
}

// forbiddenWrites undoes just the forbidden steps' part in each file.
func (h History) forbiddenWrites() []patch.Change {
	if h.role.Sees == nil {
		return nil
	}
	layer := h.state.UndoneInJob(func(action Action, _ patch.Change) bool { return h.isForbidden(action.Step) })
	for i, undone := range layer {
		visible, actual, isPastFirst := undone.New(), undone.Old(), false
		for _, action := range h.state.ActionsSince(h.state.Job.ID) {
			at := slices.IndexFunc(action.Changes, func(change patch.Change) bool { return change.Path == undone.Path })
			if at < 0 {
				continue
			}
			if h.isForbidden(action.Step) {
				isPastFirst = true
			} else if isPastFirst {
				visible = action.Changes[at].Onto(visible)
			}
			actual = action.Changes[at].New()
		}
		layer[i] = patch.Between(undone.Path, actual, visible)
	}
	return layer
}

// Files lists those that the team has written.
func (h History) Files() []string {
	hidden := patch.ByPath(h.Hidden())
	return slices.DeleteFunc(h.state.Watched(), func(path string) bool { return hidden[path].Deleted })
}

// isBugFix is false in an empty workspace, where a request may be for a bug tracker.
func (j Job) isBugFix() bool {
	return j.Overview != nil && j.Overview.Files > 0 && reply.IsBugFix(j.Request)
}

func (h History) task() brief.Task {
	overview := h.state.Job.Overview
	task := brief.Task{Step: h.Step, Role: h.role, Request: h.Request(), IsNewProject: overview.Files == 0, HasTests: len(overview.AllSuites()) > 0}
	task.IsBugFix, task.Pictures = h.state.Job.isBugFix(), h.Pictures()
	if slices.Contains(overview.Terse, team.BaseOf(h.role.Name)) {
		return task.Terse()
	}
	return task
}

// isDocument reports whether a step hands on text that later work is built on, rather than a verdict on work.
func isDocument(step team.Step) bool {
	return step.Kind == team.Turn && !step.Stages() && len(step.Routes) == 0 && !isRemark(step)
}

// Documents returns the latest approved version of each document, in the order of the flow.
func (s *State) Documents() []record.Handoff {
	var documents []record.Handoff
	for _, step := range s.Team.Steps {
		if !isDocument(step) || s.Steps[step.Name].Skipped {
			continue
		}
		for _, handoff := range slices.Backward(s.Handoffs) {
			// What a role hands on without most of its headings is an answer, and replaces no document.
			if handoff.Step != step.Name {
				continue
			}
			if sections := s.Team.Sections(step, handoff.Prose); 2*len(sections) >= len(step.NeededHeadings(s.Job.isBugFix(), sections)) || handoff.Edited {
				documents = append(documents, handoff)
				break
			}
		}
	}
	return documents
}
