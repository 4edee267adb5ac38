package team

import (
	"cmp"
	"slices"
	"strconv"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

const maxSpeakers = 40 // in a team

// speakersKeys are those that mean something for a step that several take in turn.
var speakersKeys = []string{"name", "role", "speakers", "rounds", "needs", "before", "sees", "prompt", "terse", "headings", "choices", "routes", "talks"}

// writeOut turns `speakers` and `like` into plain roles and steps, so that nothing else need know of them.
func (m *Mistakes) writeOut(root *yamlfile.Node) *yamlfile.Node {
	var models []string // the roles that speakers are copies of
	count := 0
	for i, step := range slices.Backward(root.Get("steps").Items) {
		speakers := step.Get("speakers")
		if len(speakers.Elements()) == 0 {
			continue
		}
		if count += len(speakers.Elements()); count > maxSpeakers {
			m.add(speakers, locale.Errorf("a team has at most %d speakers in all its steps; take some out", maxSpeakers))
			break
		}
		if _, err := strconv.Atoi(speakers.Text); err == nil {
			m.add(speakers, locale.Errorf("`speakers` takes their names, and not how many; write it as `[ann, bob]`"))
		}
		for _, field := range step.Items {
			if field.Shape != yamlfile.Blank && !slices.Contains(speakersKeys, field.Key) {
				m.add(field, locale.Errorf("a step with `speakers` only talks, and cannot have `%s`; give that to a step before or after it", field.Key))
			}
		}
		root, models = withSpeakers(root, i), append(models, step.Get("role").Text)
	}
	root = m.copyLikes(root)
	roles := slices.DeleteFunc(slices.Clone(root.Get("roles").Items), func(role *yamlfile.Node) bool {
		name := role.Get("name").Text
		return slices.Contains(models, name) && !slices.ContainsFunc(root.Get("steps").Items, casts(name))
	})
	return root.With(root.Get("roles").Holding(yamlfile.List, roles))
}

// withSpeakers gives each speaker of the step at an index a role and a step.
func withSpeakers(root *yamlfile.Node, index int) *yamlfile.Node {
	steps, roles := slices.Clone(root.Get("steps").Items), slices.Clone(root.Get("roles").Items)
	shared := steps[index]
	names := turnNames(shared, slices.Delete(slices.Clone(steps), index, index+1))
	steps = slices.Replace(steps, index, index+1, turnsOf(shared, names)...)
	for _, speaker := range shared.Get("speakers").Elements() {
		roles = withCopy(roles, speaker, shared.Get("role"))
	}
	if name := shared.Get("name").Text; !slices.ContainsFunc(steps, isNamed(name)) {
		for i := range steps {
			steps[i] = referringToTurns(steps[i], name, names)
		}
		for i := range roles {
			roles[i] = replaced(roles[i], "sees", name, names)
		}
	}
	return root.With(root.Get("roles").Holding(yamlfile.List, roles), root.Get("steps").Holding(yamlfile.List, steps))
}

// turnNames calls each speaker's step by the speaker's name, or STEP-SPEAKER where that would be ambiguous.
func turnNames(shared *yamlfile.Node, others []*yamlfile.Node) (names []*yamlfile.Node) {
	for _, speaker := range shared.Get("speakers").Elements() {
		name := speaker.Text
		if isNamed(name)(shared) || slices.ContainsFunc(others, func(other *yamlfile.Node) bool {
			return isNamed(name)(other) || other.Get("role").Text == name || other.Get("speakers").Element(name).Text == name
		}) {
			name = shared.Get("name").Text + "-" + name
		}
		names = append(names, textAt(speaker, "name", name))
	}
	return names
}

// turnsOf chains the speakers' steps. Each hears the others, and the last leads back to the first.
func turnsOf(shared *yamlfile.Node, names []*yamlfile.Node) []*yamlfile.Node {
	needs, sees := shared.Get("needs"), shared.Get("sees")
	heard := needs.Elements()
	if shared.Has("sees") {
		heard = sees.Elements()
	}
	var turns []*yamlfile.Node
	for i, speaker := range shared.Get("speakers").Elements() {
		turns = append(turns, shared.Without("speakers", "rounds", "routes").With(
			names[i], textAt(speaker, "role", speaker.Text), textAt(shared, "talks", "true"),
			needs.Holding(yamlfile.List, slices.Concat(needs.Elements(), names[max(i-1, 0):i])),
			sees.Holding(yamlfile.List, slices.Concat(heard, names[:i], names[i+1:])),
		))
	}
	routes, rounds := shared.Get("routes"), shared.Get("rounds")
	written := slices.Clone(routes.Items)
	if rounds.Text != "" && rounds.Text != "0" {
		// A route with a condition ends the talk early, and one without is for afterwards.
		at := slices.IndexFunc(written, func(route *yamlfile.Node) bool { return !route.Has("when") && !route.Has("on") })
		if at < 0 {
			at = len(written)
		}
		back := rounds.Holding(yamlfile.Mapping, []*yamlfile.Node{textAt(rounds, "to", names[0].Text), textAt(rounds, "until_round", rounds.Text)})
		written = slices.Insert(written, at, back)
	}
	turns[0] = turns[0].With(rounds) // which also bounds how often other steps can ask for more
	turns[len(turns)-1] = turns[len(turns)-1].With(routes.Holding(yamlfile.List, written))
	return turns
}

// withCopy makes a speaker's role like the model, adding it unless the file has it.
func withCopy(roles []*yamlfile.Node, speaker, model *yamlfile.Node) []*yamlfile.Node {
	if model.Text == "" || model.Text == speaker.Text {
		return roles
	}
	if !slices.ContainsFunc(roles, isNamed(speaker.Text)) {
		roles = append(roles, speaker.Holding(yamlfile.Mapping, []*yamlfile.Node{textAt(speaker, "name", speaker.Text)}))
	}
	i := slices.IndexFunc(roles, isNamed(speaker.Text))
	like := textAt(model, "like", cmp.Or(roles[i].Get("like").Text, model.Text))
	roles[i] = roles[i].With(like, roles[i].Get("title")) // a blank title is not inherited, so panes differ
	return roles
}

// referringToTurns puts the speakers' steps where a step names the one that they share.
func referringToTurns(step *yamlfile.Node, shared string, turns []*yamlfile.Node) *yamlfile.Node {
	first, last := turns[0].Text, turns[len(turns)-1].Text
	needs := step.Get("needs").Elements()
	for _, key := range []string{"when", "for_each"} {
		source := step.Get(key)
		isImplied := source.Shape == yamlfile.Mapping && !source.Has("step") && len(needs) == 1 && needs[0].Text == shared
		if isImplied || source.Get("step").Text == shared {
			step = step.With(source.With(textAt(source, "step", last)))
		}
	}
	for _, key := range []string{"needs", "sees", "before"} {
		step = replaced(step, key, shared, turns)
	}
	routes := slices.Clone(step.Get("routes").Items)
	for i, route := range routes {
		if to := route.Get("to"); to.Text == shared {
			routes[i] = route.With(textAt(to, "to", first))
			step = step.With(step.Get("routes").Holding(yamlfile.List, routes))
		}
	}
	return step
}

// textAt is a field as if it were written at a place.
func textAt(place *yamlfile.Node, key, text string) *yamlfile.Node {
	field := place.Holding(yamlfile.Scalar, nil)
	field.Key, field.Text = key, text
	return field
}
