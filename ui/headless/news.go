package headless

import (
	"slices"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/wording"
)

// printNews prints what has happened since it was last called, in order, and then the gates that have opened.
func (f *Follower) printNews(state *engine.State) {
	if state.Seq > f.printed.Seq {
		oldestRun := f.printed.Seq
		if active := f.printed.ActiveRuns(); len(active) > 0 {
			oldestRun = active[0].ID
		}
		for _, news := range newsSince(state, f.printed.Seq, oldestRun) {
			f.Printer.Print(news.event)
		}
		f.printed = state
	}
	if drafts := (draftsEvent{"drafts", ahead.Of(state).Spent(), ahead.Of(state).Dropped}); drafts != f.drafts && drafts.Spent != (model.Usage{}) {
		f.drafts = drafts
		f.Printer.Print(drafts)
	}
	gates := state.Gates
	if !f.Printer.JSON {
		gates = gates[:min(len(gates), 1)] // a typed answer is for the gate just above it
	}
	for _, gate := range gates {
		if !f.gates[gate.ID] {
			f.gates[gate.ID] = true
			f.Printer.Print(newGateEvent(state, gate))
		}
	}
}

type news struct {
	seq   int
	event event
}

// newsSince needs the oldest run that was going on at that moment, or else the moment again.
func newsSince(state *engine.State, since, oldestRun int) []news {
	var all []news
	add := func(seq int, e event) {
		if seq > since {
			all = append(all, news{seq, e})
		}
	}
	for _, entry := range state.EntriesSince(since) {
		add(entry.ID, eventOf(state, entry))
	}
	for _, handoff := range state.HandoffsSince(since) {
		add(handoff.ID, handoffEvent{"handoff", handoff.Step, handoff.Role, handoff.Paths(), handoff.Scripts(), handoff.Apart, ""})
	}
	for _, run := range state.RunsSince(oldestRun) {
		add(run.ID, commandEvent{"command", run.Step, run.Kind.Public(), run.Display(), run.Command.Network, wording.Command(run)})
		for _, port := range run.Ports {
			add(run.Listened, servingEvent{"serving", run.Command.Script, port.URL()})
		}
		if o := run.Outcome; o != nil {
			add(run.Ended, outputEvent{"output", run.Step, run.Kind.Public(), run.Display(), o.Succeeded(), o.ExitCode, o.Summary(), o.Plots, o.Text, run})
		}
	}
	for _, step := range state.Team.Steps {
		if p := state.Steps[step.Name]; p.Phase == engine.Calling && !p.IsHalted() {
			add(p.Work, turnEvent{"turn", step.Name, step.Role, wording.Role(state, step.Role)})
		}
	}
	slices.SortStableFunc(all, func(a, b news) int { return a.seq - b.seq })
	return all
}
