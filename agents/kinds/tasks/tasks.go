// Package tasks shares one step's work out. Each task of a list becomes an ordinary step, with a
// copy of the role, and the step itself waits until they are all done.
package tasks

import (
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

var fewerAtOnce = notice.Define("fewer_tasks_at_once", "The provider pushes back, so from now on at most %v at once.")

func init() {
	engine.Register(engine.Kind{
		State: state{}, Events: map[string]engine.Event{"narrowed": narrowed{}}, Observe: observe,
		Steps: []engine.Hooks{
			{Sight: seeOwnTasks},
			{For: func(step team.Step) bool { return step.ForEach != nil }, MustWait: hasTaskAtFiles, Begin: shareOut, Advance: join, Hear: tellTasks},
			{
				For:        func(step team.Step) bool { return step.Task != nil },
				IsUnwanted: isUnwanted, MustWait: mustWait, Call: nameTask, PushedBack: narrow, IsUnseen: isByOtherTask, Owner: otherOwner, Finished: changeWhole,
			},
			{For: func(step team.Step) bool { return step.Task != nil && !step.RunsCells() }, Sight: seeList, Brief: nameFinished},
		},
	})
}

type state struct {
	Parallel int // tasks at once in this job, if the provider has pushed back
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

type narrowed struct {
	Parallel int `json:"parallel"`
}

func (e narrowed) Apply(s *engine.State) { stateOf(s).Parallel = e.Parallel }

func observe(s *engine.State, event engine.Event) {
	if _, isNewJob := event.(engine.JobStarted); isNewJob {
		stateOf(s).Parallel = 0
	}
}
