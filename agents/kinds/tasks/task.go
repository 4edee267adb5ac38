package tasks

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

func isUnwanted(s *engine.State, task team.Step) bool {
	return s.Steps[task.Task.Of].Phase != engine.Joining
}

// mustWait holds a task back while its list may change, or while enough others are worked on.
func mustWait(s *engine.State, task team.Step) bool {
	whole := s.Team.Step(task.Task.Of)
	room := cmp.Or(whole.ForEach.Parallel, team.DefaultParallel)
	return !s.NeedsSettled(whole) || tasksAtWork(s) >= min(room, cmp.Or(stateOf(s).Parallel, room))
}

// tasksAtWork leaves out those that wait at a gate.
func tasksAtWork(s *engine.State) int {
	n := 0
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; step.Task != nil && p.Phase != engine.Idle && p.Phase != engine.Waiting {
			n++
		}
	}
	return n
}

// seeList shows a task the others, whatever its step sees.
func seeList(s *engine.State, task team.Step, sight *engine.Sight) {
	if whole := s.Team.Step(task.Task.Of); whole.ForEach != nil {
		sight.Given = append(sight.Given, whole.ForEach.Step)
	}
}

func nameFinished(st *engine.Stepper, history engine.History, opening *brief.Opening) {
	for _, other := range st.Team.TasksOf(history.Step.Task.Of) {
		if other.Name != history.Step.Name && st.Steps[other.Name].Done > 0 && !history.Step.Blind {
			opening.Finished = append(opening.Finished, other.Task.ID)
		}
	}
}

func nameTask(_ *engine.State, task team.Step, call *engine.CallModel) {
	call.Request.Task, call.Task = task.Task.ID, task.Task.Text
}

func narrow(st *engine.Stepper, task team.Step) {
	atWork := tasksAtWork(st.State)
	if fewer := min(atWork, cmp.Or(stateOf(st.State).Parallel, atWork)) - 1; fewer > 0 {
		st.Emit(narrowed{fewer})
		st.Notify(task, fewerAtOnce.With(notice.Count(fewer, "task")))
	}
}

// isByOtherTask reports whether a file was last written by another task of the same step, which this one does not need.
func isByOtherTask(s *engine.State, task team.Step, file engine.File) bool {
	writer := s.Team.FirstStepOf(file.Role)
	isSibling := writer.Task != nil && writer.Task.Of == task.Task.Of && writer.Role != task.Role
	return isSibling && file.Handoff > s.Job.ID && !slices.Contains(task.Needs, writer.Name)
}

func otherOwner(s *engine.State, task team.Step, path string) string {
	owns := func(task team.Step) bool {
		return slices.ContainsFunc(task.Task.Files, func(file string) bool { return file == path || strings.HasPrefix(path, file+"/") })
	}
	if owns(task) || isUnwanted(s, task) {
		return ""
	}
	tasks := s.Team.TasksOf(task.Task.Of)
	if i := slices.IndexFunc(tasks, owns); i >= 0 {
		return brief.OfAnotherTask(path, tasks[i].Task.ID)
	}
	return ""
}

// changeWhole has what needs the whole step done again, when one of its tasks was.
func changeWhole(st *engine.Stepper, task team.Step) {
	if st.Steps[task.Task.Of].Phase == engine.Idle {
		st.Emit(engine.StepDone{Step: task.Task.Of})
	}
}
