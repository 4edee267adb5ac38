package agents

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
)

// Reach returns all that a run is granted, and the promises that the sandbox
// cannot keep for it. It reads files and may probe the machine.
func (r *Runner) Reach(run record.Run) (grants []grant.Grant, exposed []string) {
	spec, _ := r.specOf(run)
	return spec.Grants, r.exposedBy(run, spec)
}

// Outlets are the ways in which any command could change more than its copy.
type Outlets struct {
	Grants     []grant.Grant
	Unconfined bool // the machine cannot confine writes
}

// Outlets reads files and may probe the machine.
func (r *Runner) Outlets() (Outlets, error) {
	spec, err := r.specOf(record.Run{Grants: r.State().Rules.Grants})
	return Outlets{Unconfined: r.sandbox.Level() == "none", Grants: slices.DeleteFunc(spec.Grants, func(g grant.Grant) bool { return !g.IsOutlet() })}, err
}

func (r *Runner) reachesOutside() bool {
	outlets, err := r.Outlets()
	return err != nil || outlets.Unconfined || len(outlets.Grants) > 0
}

func (r *Runner) exposedBy(run record.Run, spec sandbox.Spec) []string {
	if run.Kind == record.OwnRun {
		return nil
	}
	return r.sandbox.Exposed(spec)
}

func (r *Runner) specOf(run record.Run) (sandbox.Spec, error) {
	spec := sandbox.Spec{Script: run.Command.Script, Network: run.Command.Network, Display: run.Kind == record.ProgramRun}
	if run.Kind == record.ToolRun {
		spec.Script = sandbox.Forgiving(spec.Script)
	}
	if run.Kind == record.OwnRun || run.IsStatic() {
		return spec, nil
	}
	kept, err := r.settings.CurrentGrants()
	if err != nil {
		return spec, err
	}
	spec.Values = map[string]string{}
	for _, g := range slices.Concat(kept, run.Grants) {
		if g.Kind == grant.Variable {
			value, err := r.settings.Variable(g.Value)
			if err != nil {
				continue // it has left .env since, and the command will say that it misses it
			}
			spec.Values[g.Value] = value
		}
		if !slices.Contains(spec.Grants, g) {
			spec.Grants, spec.Network = append(spec.Grants, g), spec.Network || g.Kind == grant.Network
		}
	}
	return spec, nil
}
