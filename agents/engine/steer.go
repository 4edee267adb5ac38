package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"teamtui/agents/team"
)

// Stop ends the turn of one role, or with no Role of all, until the human goes on.
type Stop struct {
	Role     string
	Partials Partials
}

func (in Stop) handle(st *stepper) error {
	st.cancelCalls(in.Role, in.Partials)
	st.interruptCalls(in.Role)
	for _, step := range st.Team.Steps {
		p := st.Steps[step.Name]
		if (p.Phase == Calling || p.Phase == Staging) && p.Halt == "" && (in.Role == "" || in.Role == step.Role) {
			st.stopTurn(step, "You stopped this turn.")
		}
	}
	for _, draft := range st.Ahead.Drafts {
		if in.Role == "" || in.Role == draft.Role {
			st.dropDraft(draft)
		}
	}
	return nil
}

// Continue goes on with whatever was stopped, failed or handed back. It doubles a cap that has been reached.
type Continue struct{ KeepCaps bool }

func (in Continue) handle(st *stepper) error {
	if !in.KeepCaps && len(st.Halts()) > 0 {
		st.raiseCaps()
	}
	st.goOn()
	return nil
}

func (st *stepper) goOn() {
	for _, step := range st.Team.Steps {
		if st.Steps[step.Name].Halt != "" {
			st.emit(continued{Step: step.Name})
		}
	}
}

// Recheck runs the checks again, on today's files.
type Recheck struct{}

func (Recheck) handle(st *stepper) error {
	step := st.Team.StepOfKind(team.Checks)
	if len(st.Checks) == 0 || step.Name == "" || st.Accepted {
		return errors.New("there is no check to run")
	}
	if st.Steps[step.Name].Phase == Running {
		return errors.New("the checks are running now")
	}
	st.recheck(step)
	return nil
}

func (st *stepper) recheck(step team.Step) {
	for _, other := range st.Team.Steps {
		// The human has taken over from whoever was to fix the failure.
		gate, waits := st.gateOf(other.Name)
		if p := st.Steps[other.Name]; waits && st.isAboutFailures(gate) || p.Halt != "" && (p.Phase == Idle || other.OnDemand) {
			st.drop(other)
		}
	}
	st.emit(summoned{Step: step.Name})
}

// Conclude opens acceptance on the work as it stands, after it was stopped or handed back.
type Conclude struct{}

func (Conclude) handle(st *stepper) error {
	if len(st.Halts()) == 0 || st.Busy() || len(st.Gates) > 0 {
		return errors.New("acceptance opens by itself when the work is done; open it early only after the work has stopped")
	}
	st.emit(summoned{Step: st.Team.StepOfKind(team.Acceptance).Name})
	return nil
}

// SetModel switches the model of one role, or with no Role of all, from the next call on. With no Model it switches back.
type SetModel struct{ Role, Model string }

func (in SetModel) handle(st *stepper) error {
	roles := st.rolesBut("")
	if in.Role != "" && st.Roles[in.Role] == nil {
		return fmt.Errorf("no role is called %s; the team has %s", in.Role, strings.Join(roles, ", "))
	}
	for _, role := range roles {
		if in.Role == "" || in.Role == role {
			st.emit(modelSet{Role: role, Model: in.Model})
		}
	}
	return nil
}

// Rename gives the session another title.
type Rename struct{ Title string }

func (in Rename) handle(st *stepper) error {
	title := titleOf(strings.TrimSpace(in.Title))
	if title == "" {
		return errors.New("the title is empty; give one")
	}
	st.emit(renamed{title})
	return nil
}

// Committed says that the accepted work is in git.
type Committed struct {
	Hash, Branch string
	Untracked    []string // the human's own files, which the team changed and the commit leaves out
}

func (in Committed) handle(st *stepper) error {
	st.emit(committed{in.Hash})
	notice := "Committed the team's changes as " + in.Hash + ", on " + cmp.Or(in.Branch, "HEAD") + "."
	if len(in.Untracked) > 0 {
		notice += "\nLeft out, since they are untracked files of yours: " + listed(in.Untracked) + "."
	}
	st.show(NoticeEntry, team.Step{}, notice)
	return nil
}

// Note tells the human something that the caller has met with.
type Note struct{ Text string }

func (in Note) handle(st *stepper) error {
	st.show(NoticeEntry, team.Step{}, in.Text)
	return nil
}
