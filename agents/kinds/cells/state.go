package cells

import (
	"cmp"
	"maps"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/patch"
)

type state struct {
	Good     map[string][]int // by step, the first runs of its good cells
	Earlier  []record.Cell    `clone:"shared"` // of earlier jobs, which this one builds on
	Plotted  []string         `clone:"shared"` // where cells have saved their plots
	Notebook string           // where the cells are saved

	Redone   []taskRedone   `clone:"shared"` // in this job
	Reported answerReported `clone:"shared"` // the job's latest answer
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

type cellsKept struct {
	Step string `json:"step"`
	Runs []int  `json:"runs,omitempty"`
}

func (e cellsKept) Apply(s *engine.State) {
	good := stateOf(s).Good
	good[e.Step] = slices.Concat(good[e.Step], e.Runs)
}

// cellsDropped gives up the cells of earlier jobs, but for the first few.
type cellsDropped struct {
	Keep int `json:"keep"`
}

func (e cellsDropped) Apply(s *engine.State) { stateOf(s).Earlier = stateOf(s).Earlier[:e.Keep] }

func observe(s *engine.State, event engine.Event) {
	switch e := event.(type) {
	case engine.JobStarted:
		own := stateOf(s)
		own.Earlier = slices.Clone(allCells(s))
		if results := own.Reported.Results; results.Notebook != "" && len(own.Earlier) > 0 {
			own.Earlier[len(own.Earlier)-1].Answer = &results.Answer
		}
		own.Good, own.Redone, own.Reported = map[string][]int{}, nil, answerReported{}
	case engine.TeamSet:
		maps.DeleteFunc(stateOf(s).Good, func(step string, _ []int) bool { return e.Team.Step(step).Name == "" })
	case engine.StepReset:
		delete(stateOf(s).Good, e.Step)
	case engine.StepBegan:
		if !e.AnswerOnly {
			delete(stateOf(s).Good, e.Step)
		}
	case engine.RunEnded:
		own := stateOf(s)
		own.Plotted, own.Notebook = append(own.Plotted, e.Outcome.Plots...), cmp.Or(e.Outcome.Notebook, own.Notebook)
		if e.Outcome.Notebook != "" { // which took the answer out, and the report away
			own.Reported.Results.Notebook, own.Reported.Results.Report = "", ""
		}
	case engine.Kept:
		if step := s.Team.Step(e.Step); s.LastRunOf(step).Command.Cell || hasReported(s, step) {
			p := s.Steps[e.Step]
			p.Keeping = asResults(s, p.Keeping)
		}
	}
}

// asResults marks what cells wrote. No evidence rests on it, and what they made themselves is for no commit.
func asResults(s *engine.State, changes []patch.Change) []patch.Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if _, isSource := s.Files[change.Path]; !isSource {
			changes[i].Ignored = change.Ignored || change.Created || s.Unwatched[change.Path]
			s.Unwatch(change.Path)
		}
	}
	return changes
}
