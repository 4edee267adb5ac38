package team

import "slices"

// AlwaysFits reports whether the route is taken whatever its step hands on, and however often.
func (r Route) AlwaysFits() bool { return r.When == nil && r.On == "" && r.UntilRound == 0 }

// LoopOf lists, in the order of the flow, the steps that go round with a step, itself included.
// It is empty unless the team comes back to that step without the human.
func (t *Team) LoopOf(step Step) []Step {
	after, before := map[string][]string{}, map[string][]string{}
	link := func(from, to string) { after[from], before[to] = append(after[from], to), append(before[to], from) }
	for _, other := range t.Steps {
		if other.Kind == Acceptance {
			continue
		}
		for _, need := range other.Needs {
			link(need, other.Name)
		}
		for _, route := range other.Routes {
			link(other.Name, route.To)
		}
	}
	later, earlier := reachedFrom(step.Name, after), reachedFrom(step.Name, before)
	return slices.DeleteFunc(slices.Clone(t.Steps), func(other Step) bool { return !later[other.Name] || !earlier[other.Name] })
}

func reachedFrom(start string, links map[string][]string) map[string]bool {
	reached := map[string]bool{}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range links[queue[0]] {
			if !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	return reached
}

// RoundsOf gives the number of rounds after which a step's loop ends by itself, or 0, and the step that ends each.
func (t *Team) RoundsOf(step Step) (rounds int, closer string) {
	for _, other := range t.Steps {
		for _, route := range other.Routes {
			if route.UntilRound > 0 && t.isAtOrAfter(step, route.To) && t.isAtOrAfter(other, step.Name) {
				return route.UntilRound, other.Name
			}
		}
	}
	return 0, ""
}

func (t *Team) isAtOrAfter(step Step, other string) bool {
	return step.Name == other || t.Follows(step, other)
}

// OnlyTalks reports whether the team has no checks step, and hands on nothing but text.
func (t *Team) OnlyTalks() bool {
	return !slices.ContainsFunc(t.Steps, func(step Step) bool { return step.Kind == Checks || step.Stages() })
}
