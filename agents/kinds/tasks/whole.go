package tasks

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// seeOwnTasks gives a role, which answers for what its copies did, their work and what they worked from.
func seeOwnTasks(s *engine.State, step team.Step, sight *engine.Sight) {
	for _, shared := range s.Team.Steps {
		if shared.Role == step.Role && shared.ForEach != nil {
			sight.Given = slices.Concat(sight.Given, shared.Sees, []string{shared.Name})
			sight.Allowed = append(sight.Allowed, shared.ForEach.Step)
		}
	}
}

// tasksOf reads the step's list, if its role may see that.
func tasksOf(s *engine.State, step team.Step) []reply.Task {
	source := s.Team.Step(step.ForEach.Step)
	for _, handoff := range slices.Backward(s.History(step).Handoffs(s.Job.ID)) {
		if handoff.Step == source.Name && !s.Steps[source.Name].Skipped {
			return reply.Tasks(s.Team.Sections(source, handoff.Prose)[step.ForEach.Heading])
		}
	}
	return nil
}

// shareOut leaves the step as one turn if there is nothing to share.
func shareOut(st *engine.Stepper, step team.Step, isRerun bool) bool {
	if isRerun {
		return false
	}
	tasks, earlier := tasksOf(st.State, step), st.Team
	for _, task := range earlier.TasksOf(step.Name) {
		if st.Steps[task.Name].Phase != engine.Idle { // the human has set it to work again
			st.Drop(task)
		}
	}
	if len(tasks) < 2 || len(tasks) > team.MaxTasks {
		if len(earlier.TasksOf(step.Name)) > 0 {
			st.Emit(engine.TeamSet{Team: earlier.WithoutTasks(step.Name)})
		}
		return false
	}
	st.Emit(engine.TeamSet{Team: earlier.WithTasks(step, tasks)})
	for _, task := range st.Team.TasksOf(step.Name) {
		if was := earlier.Step(task.Name).Task; was != nil && !stillStands(st.State, task, was) {
			st.Emit(engine.StepReset{Step: task.Name})
		}
		for _, text := range st.Roles[step.Role].Inbox {
			if !slices.Contains(st.Roles[task.Role].Inbox, text) {
				st.Tell(task.Role, text)
			}
		}
	}
	st.Emit(engine.PhaseEntered{Step: step.Name, Phase: engine.Joining})
	return true
}

// stillStands reports whether a task's work outlasts a new list. A cell rests on its task
// and those that it needs. Files rest on the whole design, which has changed.
func stillStands(s *engine.State, task team.Step, was *team.Task) bool {
	needsAreDone := !slices.ContainsFunc(task.Needs, func(need string) bool { return s.Steps[need].Done == 0 })
	return was.Text == task.Task.Text && needsAreDone && engine.View[record.StepCells](s)[task.Name].HoldsUp
}

// join ends a shared-out step when its tasks are done, or drops them when their list has changed.
func join(st *engine.Stepper, step team.Step) {
	if st.Steps[step.Name].Phase != engine.Joining {
		return
	}
	tasks := st.Team.TasksOf(step.Name)
	isUnfinished := func(task team.Step) bool { return !st.Steps[task.Name].IsAtRest() || st.NeedsRun(task) }
	switch {
	case !st.IsOutdated(step):
		if !slices.ContainsFunc(tasks, isUnfinished) && st.NeedsSettled(step) {
			st.Emit(engine.StepDone{Step: step.Name})
		}
	case !hasTaskAtFiles(st.State, step):
		for _, task := range tasks {
			st.Drop(task)
		}
		st.Emit(engine.PhaseEntered{Step: step.Name, Phase: engine.Idle})
	}
}

// hasTaskAtFiles reports whether a task is in the midst of something that cannot be dropped.
func hasTaskAtFiles(s *engine.State, step team.Step) bool {
	return slices.ContainsFunc(s.Team.TasksOf(step.Name), func(task team.Step) bool {
		phase := s.Steps[task.Name].Phase
		return phase.Writes() || phase == engine.Running || phase == engine.Using
	})
}

// tellTasks gives a message for a role to all its copies.
func tellTasks(st *engine.Stepper, step team.Step, said engine.Message, partials engine.Partials) bool {
	if st.Steps[step.Name].Phase != engine.Joining {
		return false
	}
	st.TellPrivately(step, said)
	st.GoOn()
	for _, task := range st.Team.TasksOf(step.Name) {
		if gate, waits := st.GateOf(task.Name); waits && gate.Kind != engine.RerunGate {
			_ = st.Reject(gate, said) // only a report or acceptance can refuse
		} else if task.Role != step.Role {
			st.CancelCalls(task.Role, partials)
			st.Tell(task.Role, brief.FromDeveloper(said.Whole()))
			st.RestartCalls(task.Role)
		}
	}
	st.CancelCalls(step.Role, partials)
	st.RestartCalls(step.Role)
	return true
}
