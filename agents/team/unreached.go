package team

import (
	"slices"

	"teamtui/internal/locale"
)

// Unreached tells of each step that the flow of a valid team never comes to.
// Such a team still loads, since it works up to there, and the human can take it on by hand.
func Unreached(name string, folders Folders) (Mistakes, error) {
	source, err := folders.locate(name, folders.Sources(), ".")
	if err != nil {
		return nil, err
	}
	root, err := folders.merged(source, nil)
	if err != nil {
		return nil, err
	}
	t, err := build(root, source.Name)
	if err != nil {
		return nil, err
	}
	b := &builder{Team: t}
	b.root = b.writeOut(root)
	for _, step := range t.Steps {
		if why := t.whyUnreached(step); why != nil {
			b.add(b.entry("steps", step.Name), why)
		}
	}
	return b.Mistakes, nil
}

func (t *Team) whyUnreached(step Step) error {
	if step.Kind == Acceptance || step.Kind == Reflection { // the human can always accept
		return nil
	}
	leadsHere := func(route Route) bool { return route.To == step.Name }
	if slices.ContainsFunc(t.Steps, func(other Step) bool {
		return other.Name != step.Name && other.Kind != Acceptance && slices.ContainsFunc(other.liveRoutes(), leadsHere)
	}) {
		return nil
	}
	if !step.OnDemand {
		if closer := find(t.endlessBefore(step), Step.alwaysRoutes); closer.Name != "" {
			return locale.Errorf("step %q is never reached, since %q always goes back to %q until you take over; to end that loop, add `until_round: 3` or a `when` to the route",
				step.Name, closer.Name, find(closer.Routes, Route.AlwaysFits).To)
		}
		return nil
	}
	if slices.ContainsFunc(t.StepOfKind(Acceptance).Routes, leadsHere) {
		return nil
	}
	if from := find(t.Steps, func(other Step) bool { return other.Name != step.Name && slices.ContainsFunc(other.Routes, leadsHere) }); from.Name != "" {
		return locale.Errorf("step %q is never reached, since an earlier route of %q always fits; add `until_round: 3` or a `when` to that one", step.Name, from.Name)
	}
	if step.Role != "" && t.FirstStepOf(step.Role).Name != step.Name {
		return locale.Errorf("step %q is never reached, since neither a route nor a message leads to it; add a route, or take out `on_demand`", step.Name)
	}
	return nil
}

func (s Step) alwaysRoutes() bool { return slices.ContainsFunc(s.Routes, Route.AlwaysFits) }

// liveRoutes leaves out those after one that always fits.
func (s Step) liveRoutes() []Route {
	if i := slices.IndexFunc(s.Routes, Route.AlwaysFits); i >= 0 {
		return s.Routes[:i+1]
	}
	return s.Routes
}

// endlessBefore lists the steps that a step waits for in vain: whenever one of them ends, another is sure to run.
func (t *Team) endlessBefore(step Step) []Step {
	endless := t.Upstream(step, func(Step) bool { return true })
	isSure := func(s Step) bool { return !s.OnDemand && s.When == nil }
	for count := -1; count != len(endless); {
		count = len(endless)
		isLeft, leadsOn := map[string]bool{}, map[string]bool{}
		for _, other := range endless {
			isLeft[other.Name] = true
			for _, need := range other.Needs {
				leadsOn[need] = leadsOn[need] || isSure(other)
			}
		}
		leaves := func(route Route) bool { return route.UntilRound == 0 && !isLeft[route.To] }
		endless = slices.DeleteFunc(endless, func(s Step) bool {
			return !leadsOn[s.Name] && (!s.alwaysRoutes() || slices.ContainsFunc(s.liveRoutes(), leaves))
		})
	}
	if !slices.ContainsFunc(endless, isSure) {
		return nil
	}
	return endless
}
