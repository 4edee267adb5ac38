package headless

import (
	"slices"

	"teamtui/agents/engine"
)

// printNews prints what has happened since it was last called, in order, and then the gates that have opened.
func (f *Follower) printNews(state *engine.State) {
	if state.Seq > f.seq {
		for _, news := range newsSince(state, f.seq) {
			f.Printer.Print(news.event)
		}
		f.seq = state.Seq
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

func newsSince(state *engine.State, since int) []news {
	var all []news
	add := func(seq int, e event) {
		if seq > since {
			all = append(all, news{seq, e})
		}
	}
	first, _ := slices.BinarySearchFunc(state.Entries, since, func(entry engine.Entry, seq int) int { return entry.ID - seq })
	for _, entry := range state.Entries[first:] {
		add(entry.ID, entryEvent{string(entry.Kind), entry.Step, entry.Role, entry.Text})
	}
	for _, handoff := range state.Handoffs {
		add(handoff.ID, handoffEvent{"handoff", handoff.Step, handoff.Role, handoff.Paths(), handoff.Scripts(), handoff.Apart, ""})
	}
	for _, run := range state.Runs {
		add(run.ID, commandEvent{"command", run.Step, run.Kind, run.Display(), run.Command.Network})
		for _, port := range run.Ports {
			add(run.Listened, servingEvent{"serving", run.Command.Script, port.URL()})
		}
		if o := run.Outcome; o != nil {
			add(run.Ended, outputEvent{"output", run.Step, run.Kind, run.Display(), o.Succeeded(), o.ExitCode, o.Summary(), o.Plots, o.Text})
		}
	}
	for _, step := range state.Team.Steps {
		if p := state.Steps[step.Name]; p.Phase == engine.Calling && p.Halt == "" {
			add(p.Work, turnEvent{"turn", step.Name, step.Role})
		}
	}
	slices.SortStableFunc(all, func(a, b news) int { return a.seq - b.seq })
	return all
}
