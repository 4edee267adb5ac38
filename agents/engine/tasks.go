package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// shareOut gives each task of the step's list to a copy of its role. It reports false if there is nothing to share.
func (st *stepper) shareOut(step team.Step) bool {
	if step.ForEach == nil {
		return false
	}
	source := st.Team.Step(step.ForEach.Step)
	tasks := reply.Tasks(st.Team.Sections(source, st.lastHandoff(source.Name).Prose)[step.ForEach.Heading])
	earlier := st.Team
	if len(tasks) < 2 || len(tasks) > team.MaxTasks || st.Steps[source.Name].Skipped {
		if len(earlier.TasksOf(step.Name)) > 0 {
			st.emit(teamSet{earlier.WithoutTasks(step.Name)})
		}
		return false
	}
	st.emit(teamSet{earlier.WithTasks(step, tasks)})
	for _, task := range st.Team.TasksOf(step.Name) {
		// A cell rests on its task and those that it needs. Files rest on the whole design, which has changed.
		was := earlier.Step(task.Name).Task
		stands := was != nil && step.RunsCells() && was.Text == task.Task.Text && st.holdsUp(task.Name) &&
			!slices.ContainsFunc(task.Needs, func(need string) bool { return st.Steps[need].Done == 0 })
		if was != nil && !stands {
			st.emit(stepReset{task.Name})
		}
		for _, text := range st.Roles[step.Role].Inbox {
			if !slices.Contains(st.Roles[task.Role].Inbox, text) {
				st.emit(queued{Roles: []string{task.Role}, Text: text})
			}
		}
	}
	st.emit(phaseEntered{Step: step.Name, Phase: Joining})
	return true
}

// join ends a shared-out step when its tasks are done, or drops them when their list has changed.
func (st *stepper) join(step team.Step) {
	tasks := st.Team.TasksOf(step.Name)
	isUnfinished := func(task team.Step) bool { return !st.Steps[task.Name].atRest() || st.owed(task) }
	touchesFiles := func(task team.Step) bool {
		phase := st.Steps[task.Name].Phase
		return phase.writes() || phase == Running || phase == Using
	}
	switch {
	case !st.outdated(step):
		if !slices.ContainsFunc(tasks, isUnfinished) && st.needsSettled(step) {
			st.emit(stepDone{Step: step.Name})
		}
	case !slices.ContainsFunc(tasks, touchesFiles):
		for _, task := range tasks {
			st.drop(task)
		}
		st.emit(phaseEntered{Step: step.Name, Phase: Idle})
	}
}

// drop ends whatever a step is doing, with nothing handed on.
func (st *stepper) drop(step team.Step) {
	if gate, waits := st.gateOf(step.Name); waits {
		st.emit(gateClosed{Gate: gate.ID, How: withdrawn})
	}
	if step.Role != "" && st.Steps[step.Name].Phase != Idle {
		_, calls := st.Roles[step.Role].lastReply()
		for _, call := range calls {
			st.emit(answered{Step: step.Name, Answers: []Answer{{Call: call.ID, Text: "The turn ended before this call was made."}}})
		}
	}
	if !st.Steps[step.Name].atRest() {
		st.emit(stepDropped{Step: step.Name})
	}
}

// hasRoom reports whether one more task may be worked on. One that waits at a gate takes no room.
func (s *State) hasRoom(step team.Step) bool {
	if step.Task == nil {
		return true
	}
	room := cmp.Or(s.Team.Step(step.Task.Of).ForEach.Parallel, team.DefaultParallel)
	return s.tasksAtWork() < min(room, cmp.Or(s.Job.Parallel, room))
}

func (s *State) tasksAtWork() int {
	n := 0
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; step.Task != nil && p.Phase != Idle && p.Phase != Waiting {
			n++
		}
	}
	return n
}

// PushedBack says that the provider has told a call to wait, so that fewer tasks run at once from now on.
type PushedBack struct{ Work }

func (in PushedBack) handle(st *stepper) error {
	if draft := st.Ahead.byID(in.ID()); draft.ID != 0 {
		call, isDue := st.Call(draft.Step)
		if in.Work = call.Work; !isDue {
			st.dropDraft(draft) // it must not crowd out calls that are needed
			return nil
		}
	}
	step, err := st.awaiting(in.ID(), Calling)
	if err != nil || step.Task == nil {
		return err
	}
	atWork := st.tasksAtWork()
	if fewer := min(atWork, cmp.Or(st.Job.Parallel, atWork)) - 1; fewer > 0 {
		st.emit(narrowed{fewer})
		st.show(NoticeEntry, step, fmt.Sprintf("The provider pushes back, so from now on at most %s at once.", phrase.Count(fewer, "task")))
	}
	return nil
}

// otherOwner returns the task that a file belongs to, unless that is the step's own.
func (s *State) otherOwner(step team.Step, path string) string {
	owns := func(task team.Step) bool {
		return slices.ContainsFunc(task.Task.Files, func(file string) bool { return file == path || strings.HasPrefix(path, file+"/") })
	}
	if step.Task == nil || owns(step) || s.Steps[step.Task.Of].Phase != Joining {
		return ""
	}
	tasks := s.Team.TasksOf(step.Task.Of)
	if i := slices.IndexFunc(tasks, owns); i >= 0 {
		return tasks[i].Task.ID
	}
	return ""
}

// byUnseenTask reports whether a file was last written by another task of the same step, whose work this one has not been shown.
func (s *State) byUnseenTask(step team.Step, file File) bool {
	writer := s.Team.FirstStepOf(file.Role)
	return step.Task != nil && writer.Task != nil && writer.Task.Of == step.Task.Of && file.Handoff > s.Job.ID &&
		writer.Role != step.Role && !slices.Contains(step.Needs, writer.Name)
}

// assignment follows the step's prompt, so that all its tasks share a cacheable start.
func assignment(step team.Step) string {
	if step.Task == nil {
		return ""
	}
	return quoted("Do only task "+step.Task.ID+", and no part of another", step.Task.Text)
}
