package checks

import (
	"slices"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
)

// Work under review comes with no handoff, so the checks find its suites, and wait at a gate of their own.

var (
	reviewReaches = notice.Define("review_reaches", "The tests and linters are about to run the code under review, and can reach outside their copy.")
	reviewRefused = notice.Define("review_refused", "The checks have not run. Go on to be asked again, or review without the grant.")
)

// suitesAdded makes checks of the suites that the work touches, and lets them run.
type suitesAdded struct {
	Commands []reply.Command `json:"commands"`
}

func (e suitesAdded) Apply(s *engine.State) {
	stateOf(s).noteChecks(e.Commands, team.Step{}, s.Job)
	stateOf(s).Admitted = s.Job.ID
}

// admitReviewed reports whether the checks can run at once.
func admitReviewed(st *engine.Stepper, step team.Step) bool {
	reviewed := patch.Paths(engine.View[record.UnderReview](st.State))
	if len(reviewed) == 0 || stateOf(st.State).Admitted == st.Job.ID {
		return true
	}
	commands := unknownSuites(st.State, project.Touched(st.Job.Overview.AllSuites(), reviewed))
	if !st.Job.Overview.Reaches {
		st.Emit(suitesAdded{commands})
		return true
	}
	st.Emit(engine.Drafted{Step: step.Name, Draft: record.Handoff{Commands: slices.Concat(showChecks(st.State), commands), Reaches: true}})
	st.Offer(step, engine.Gate{Kind: engine.HandoffGate, Notice: reviewReaches.With()})
	return false
}

// holdAdmission covers work that has linters and no suite.
func holdAdmission(_ *engine.State, _ team.Step, gate *engine.Gate) {
	if gate.Kind == engine.HandoffGate {
		gate.Routine, gate.ShownNext, gate.Next = false, false, ""
	}
}

func awaitsAdmission(s *engine.State) bool {
	return len(engine.View[record.UnderReview](s)) > 0 && stateOf(s).Admitted != s.Job.ID
}

func admit(st *engine.Stepper, step team.Step, _ engine.Gate) bool {
	if !awaitsAdmission(st.State) {
		return false
	}
	st.Emit(suitesAdded{st.Steps[step.Name].Draft.Commands})
	st.Emit(engine.Drafted{Step: step.Name})
	st.Emit(engine.QueueSet{Step: step.Name, Queue: checkQueue(st.State)})
	return true
}

func refuseAdmission(st *engine.Stepper, step team.Step, _ engine.Gate, _ engine.Message) bool {
	if !awaitsAdmission(st.State) {
		return false
	}
	st.Emit(engine.StepDropped{Step: step.Name})
	st.Emit(engine.RerunRequested{Step: step.Name})
	st.Halt(step, reviewRefused.With())
	return true
}

// surveyReviewed adds the suites that the work has removed, whose tests must be seen to be gone.
func (s session) surveyReviewed(_ engine.Survey, overview *engine.Overview) {
	changes := engine.View[record.UnderReview](s.State())
	if len(changes) == 0 {
		return
	}
	overview.Reaches = s.ReachesOutside()
	byPath := patch.ByPath(changes)
	files := slices.Concat(s.Files(), patch.Paths(changes))
	files = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(files))), func(path string) bool { return byPath[path].Created })
	readOld := func(path string) (string, bool) {
		if change, isChanged := byPath[path]; isChanged {
			return change.Before, !change.Created
		}
		return s.Read(path)
	}
	for _, old := range project.Suites(files, readOld) {
		isSuccessor := func(suite project.Suite) bool { return suite.Dir == old.Dir && suite.Language == old.Language }
		if !slices.ContainsFunc(overview.Suites, isSuccessor) {
			overview.Suites = append(overview.Suites, old)
		}
	}
}
