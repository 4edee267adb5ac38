package team

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/tool"
)

// MaxTasks is the longest task list that is shared out. A longer one is one turn.
const MaxTasks = 40

// Base is the step that this one does a task of, or else the step itself.
func (s Step) Base() string {
	if s.Task != nil {
		return s.Task.Of
	}
	return s.Name
}

// BaseOf is Step.Base by name, which also serves for a task that has left the team.
func BaseOf(step string) string {
	base, _, _ := strings.Cut(step, ".")
	return base
}

// Base is the role that this one is a copy of, or else the role itself.
func (r Role) Base() string { return cmp.Or(r.Like, r.Name) }

// Title is the task's text without the needs that end it.
func (t *Task) Title() string {
	if words, needs, found := strings.Cut(t.Text, " (needs:"); found && strings.Index(needs, ")") == len(needs)-1 {
		return words
	}
	return t.Text
}

// TasksOf lists the steps among which a step's work is shared out.
func (t *Team) TasksOf(step string) []Step {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(other Step) bool { return other.Task == nil || other.Task.Of != step })
}

// WithoutTasks returns the team without the tasks of one step or, with "", of any.
func (t *Team) WithoutTasks(step string) *Team {
	team := *t
	team.Steps = slices.DeleteFunc(slices.Clone(t.Steps), func(s Step) bool { return s.Task != nil && (step == "" || s.Task.Of == step) })
	team.Roles = slices.DeleteFunc(slices.Clone(t.Roles), func(role Role) bool { return team.FirstStepOf(role.Name).Name == "" })
	return &team
}

// WithTasks returns the team with a step and a copy of the role for each task.
// Tasks that share a file take turns, and a need that would close a cycle is left out.
func (t *Team) WithTasks(step Step, tasks []reply.Task) *Team {
	team := t.WithoutTasks(step.Name)
	var steps []Step
	var roles []Role
	for _, task := range inOrder(tasks) {
		role, part := t.Role(step.Role), step
		// One kernel runs one cell at a time, and each builds on what its author saw of the last.
		if step.ForEach.Parallel != 1 && !step.RunsCells() {
			role.Name, role.Title, role.Like = role.Name+"."+task.ID, role.Title+" "+task.ID, role.Base()
			roles = append(roles, role)
		}
		part.Name, part.Role, part.Needs, part.When, part.ForEach = step.Name+"."+task.ID, role.Name, nil, nil, nil
		part.Task = &Task{Of: step.Name, ID: task.ID, Text: task.Text}
		for _, file := range task.Files {
			part.Task.Files = append(part.Task.Files, path.Clean(file))
		}
		for _, earlier := range steps {
			shares := slices.ContainsFunc(earlier.Task.Files, func(file string) bool { return slices.Contains(part.Task.Files, file) })
			if shares || slices.Contains(task.Needs, earlier.Task.ID) {
				part.Needs = append(part.Needs, earlier.Name)
			}
		}
		part.Sees = slices.Concat(step.Sees, part.Needs)
		steps = append(steps, part)
	}
	team.Steps = slices.Insert(team.Steps, 1+slices.IndexFunc(team.Steps, func(s Step) bool { return s.Name == step.Name }), steps...)
	team.Roles = append(team.Roles, roles...) // at the end, so that the others keep their panes' numbers
	return team
}

// inOrder puts each task after those that it needs.
func inOrder(tasks []reply.Task) []reply.Task {
	var ordered []reply.Task
	visited := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		task := find(tasks, func(task reply.Task) bool { return task.ID == id })
		if visited[id] || task.ID == "" {
			return
		}
		visited[id] = true
		for _, need := range task.Needs {
			visit(need)
		}
		ordered = append(ordered, task)
	}
	for _, task := range tasks {
		visit(task.ID)
	}
	return ordered
}

// WithRole returns the team with one more role, who sees all handoffs, reads files, and speaks when it is written to.
func (t *Team) WithRole(name, profile string) *Team {
	team := *t
	step := Step{Name: name, Role: name, OnDemand: true, Talks: true}
	for _, other := range t.WithoutTasks("").Steps {
		step.Sees = append(step.Sees, other.Name)
	}
	team.Roles = append(slices.Clone(t.Roles), Role{Name: name, Title: name, Profile: profile, Tools: tool.NamesWith(tool.Reads)})
	team.Steps = append(slices.Clone(t.Steps), step)
	return &team
}
