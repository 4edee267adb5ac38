package engine_test

import (
	"fmt"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// longSession does one small job after another with the default team, and approves every gate.
type longSession struct {
	b      *testing.B
	state  *engine.State
	events []engine.Event
}

func (l *longSession) next() engine.Input {
	effects := engine.Effects(l.state)
	switch {
	case len(effects) == 0 && len(l.state.Gates) > 0:
		return engine.Approve{Gate: l.state.Gates[0].ID}
	case len(effects) == 0:
		return orders.Say{Text: "add a feature"}
	}
	switch effect := effects[0].(type) {
	case engine.Survey:
		return engine.Surveyed{Work: effect.Work}
	case engine.CallModel:
		return engine.Replied{Work: effect.Work, Reply: model.Reply{Message: model.Message{Role: model.Assistant, Content: effect.Step}}}
	case engine.Stage:
		change := func(path string) []patch.Change {
			return []patch.Change{{Path: fmt.Sprintf(path, l.state.Job.ID%50), After: fmt.Sprint(l.state.Seq), Created: true}}
		}
		return engine.Staged{Work: effect.Work, Draft: map[string]record.Handoff{
			"spec": {Prose: specText + "small"}, "code": {Changes: change("m%d.txt")}, "review": {Prose: "## Verdict\npass\n## Findings\nnone"},
			"tests": {Changes: change("test_m%d.txt"), Commands: []reply.Command{{Script: "pytest", Check: true}}},
		}[effect.Text]}
	case engine.Write:
		return engine.Written{Work: effect.Work}
	case engine.Execute:
		return engine.Executed{Work: effect.Work}
	}
	return engine.Observed{Work: engine.Work(effects[0].ID())}
}

func (l *longSession) step() {
	state, events, err := engine.Step(l.state, l.next())
	if err != nil {
		l.b.Fatal(err)
	}
	l.state, l.events = state, append(l.events, events...)
}

func BenchmarkLongSession(b *testing.B) {
	played, err := team.Load(team.Default, team.Folders{})
	if err != nil {
		b.Fatal(err)
	}
	l := &longSession{b: b}
	l.state, l.events = engine.New(played, engine.Rules{Mode: engine.EveryGate})
	for _, size := range []int{10_000, 100_000} {
		for l.state.Seq < size {
			l.step()
		}
		if size-l.state.Job.ID > 100 {
			b.Fatal("a job does not come to its end")
		}
		b.Run(fmt.Sprint("fold/", size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				state := &engine.State{}
				for _, event := range l.events[:size] {
					engine.Apply(state, event)
				}
			}
		})
		b.Run(fmt.Sprint("2000 steps/", size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				more := &longSession{b: b, state: l.state}
				for range 2000 {
					more.step()
				}
			}
		})
	}
}
