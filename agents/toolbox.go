package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/toolbox"
	"teamtui/exec/patch"
)

const toolsOffered = 4

func (r *Runner) toolbox() *toolbox.Box { return toolbox.Open(r.settings.Dirs) }

// equip finds the tools for a turn, if there are any.
func (r *Runner) equip(call engine.CallModel) engine.Input {
	if call.Task == "" {
		return nil
	}
	tools, err := r.toolbox().Find(call.Task, toolsOffered)
	if err != nil {
		r.note(toolboxNotRead.With(err))
	}
	if len(tools) == 0 {
		return nil
	}
	equipped := engine.Equipped{Work: call.Work, Offer: toolbox.Offer(tools)}
	for _, tool := range tools {
		equipped.Names = append(equipped.Names, tool.Name)
	}
	return equipped
}

// Promotable lists what could go into the toolbox, once the checks have passed at acceptance:
// the job's Python files and the steps whose cells define something.
func Promotable(state *engine.State) []string {
	if _, waits := state.Acceptance(); !waits && !state.Accepted {
		return nil
	}
	evidence := state.Evidence()
	if !evidence.Passed {
		return nil
	}
	var names []string
	for _, change := range evidence.Changes {
		if path.Ext(change.Path) == ".py" && !change.Deleted && state.Files[change.Path].Keeper == "" && path.Dir(change.Path) != "toolbox" {
			names = append(names, change.Path)
		}
	}
	cells := engine.View[record.StepCells](state)
	for _, step := range state.Team.Steps {
		if code := cells[step.Name].Code; strings.Contains("\n"+code, "\ndef ") || strings.Contains("\n"+code, "\nclass ") {
			names = append(names, step.Name)
		}
	}
	return names
}

// Promote puts one of Promotable into the toolbox. It is offered at acceptance, when the checks have passed on the files as they are.
func (r *Runner) Promote(name, description string) error {
	if err := r.Refresh(); err != nil {
		return err
	}
	state := r.State()
	if names := Promotable(state); len(names) == 0 {
		return errors.New("only code whose checks have passed can be promoted; do it at acceptance")
	} else if !slices.Contains(names, name) {
		return fmt.Errorf("%s cannot be promoted; there is: %s", name, strings.Join(names, ", "))
	}
	file, source, err := sourceOf(state, state.Evidence(), name)
	if err != nil {
		return err
	}
	tools, err := r.toolbox().Add(file, source, description, nil, false)
	if err != nil {
		return err
	}
	return r.Send(engine.Note{Notice: promoted.With(name, len(tools))})
}

func sourceOf(state *engine.State, evidence record.Evidence, name string) (file, source string, err error) {
	if i := slices.IndexFunc(evidence.Changes, func(change patch.Change) bool { return change.Path == name }); i >= 0 {
		return path.Base(name), evidence.Changes[i].After, nil
	}
	return toolbox.Extract(engine.View[record.Cells](state).CodeThrough(name))
}
