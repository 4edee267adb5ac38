package team

import (
	"slices"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

// extend lays a file over the team that it extends.
func (m *Mistakes) extend(base, child *yamlfile.Node) *yamlfile.Node {
	base = m.remove(base.Without("name", "about"), child)
	return base.With(child.Without("extends", "remove").Items...).With(
		mergeWords(base.Get("words"), child.Get("words")),
		mergeByName(base.Get("roles"), child.Get("roles")),
		mergeByName(base.Get("steps"), child.Get("steps")),
	)
}

func mergeWords(base, child *yamlfile.Node) *yamlfile.Node {
	if child.Shape == yamlfile.Blank {
		return base
	}
	for _, word := range child.Items {
		base = base.With(word.Holding(yamlfile.List, slices.Concat(base.Get(word.Key).Elements(), word.Elements())))
	}
	return base
}

func mergeByName(base, child *yamlfile.Node) *yamlfile.Node {
	entries := slices.Clone(base.Items)
	for _, entry := range child.Items {
		if i := slices.IndexFunc(entries, isNamed(entry.Get("name").Text)); i >= 0 {
			entries[i] = over(entries[i], entry)
		} else {
			entries = append(entries, entry)
		}
	}
	return child.Holding(yamlfile.List, entries)
}

// over lays a role or a step over the one that it inherits from. Its own words hold for a small model too.
func over(base, entry *yamlfile.Node) *yamlfile.Node {
	if entry.Has("prompt") || entry.Has("constraints") {
		base = base.Without("terse")
	}
	return base.With(entry.Items...)
}

func isNamed(name string) func(*yamlfile.Node) bool {
	return func(entry *yamlfile.Node) bool { return entry.Get("name").Text == name }
}

func namesOf(entries []*yamlfile.Node) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Get("name").Text
	}
	return names
}

// remove takes out what child lists. A role takes its steps with it, and a role's last step takes the role.
func (m *Mistakes) remove(base, child *yamlfile.Node) *yamlfile.Node {
	roles, steps := slices.Clone(base.Get("roles").Items), slices.Clone(base.Get("steps").Items)
	known := namesOf(slices.Concat(roles, steps))
	for _, name := range child.Get("remove").Elements() {
		m.oneOf(name, errUnknownRoleOrStep, name.Text, known)
		roles = slices.DeleteFunc(roles, isNamed(name.Text))
		for i := range steps {
			steps[i] = replaced(steps[i], "speakers", name.Text, nil)
		}
		for _, step := range steps {
			role := step.Get("role").Text
			if step.Get("name").Text != name.Text && role != name.Text {
				continue
			}
			steps = bypass(steps, step.Get("name").Text)
			if !slices.ContainsFunc(slices.Concat(steps, child.Get("steps").Items), func(other *yamlfile.Node) bool { return other.Get("role").Text == role }) {
				roles = slices.DeleteFunc(roles, isNamed(role))
			}
			for i := range roles {
				roles[i] = replaced(roles[i], "sees", step.Get("name").Text, nil)
			}
		}
	}
	return base.With(base.Get("roles").Holding(yamlfile.List, roles), base.Get("steps").Holding(yamlfile.List, steps))
}

// bypass drops a step. Those that needed it need what it needed.
func bypass(steps []*yamlfile.Node, name string) (kept []*yamlfile.Node) {
	gone := find(steps, isNamed(name))
	for _, step := range steps {
		if step == gone {
			continue
		}
		step = replaced(step, "needs", name, gone.Get("needs").Elements())
		step = replaced(step, "before", name, nil)
		step = replaced(step, "sees", name, nil)
		if step.Get("for_each").Get("step").Text == name {
			step = step.Without("for_each")
		}
		routes := slices.DeleteFunc(slices.Clone(step.Get("routes").Items), func(route *yamlfile.Node) bool { return route.Get("to").Text == name })
		kept = append(kept, step.With(step.Get("routes").Holding(yamlfile.List, routes)))
	}
	return kept
}

// replaced puts others in the place of a name in one of an entry's lists.
func replaced(entry *yamlfile.Node, key, name string, others []*yamlfile.Node) *yamlfile.Node {
	items := entry.Get(key).Elements()
	if entry.Get(key).Element(name).Text != name {
		return entry
	}
	var kept []*yamlfile.Node
	for _, item := range slices.Concat(items, others) {
		if item.Text != name && !slices.ContainsFunc(kept, func(other *yamlfile.Node) bool { return other.Text == item.Text }) {
			kept = append(kept, item)
		}
	}
	return entry.With(entry.Get(key).Holding(yamlfile.List, kept))
}

// copyLikes gives each role with `like` the keys that it leaves out.
func (m *Mistakes) copyLikes(root *yamlfile.Node) *yamlfile.Node {
	written := root.Get("roles").Items
	roles := slices.Clone(written)
	for i, role := range written {
		for chain := []string{role.Get("name").Text}; role.Get("like").Text != ""; {
			like := role.Get("like")
			if !m.oneOf(like, errUnknownRole, like.Text, namesOf(written)) {
				break
			} else if slices.Contains(chain, like.Text) {
				m.add(like, locale.Errorf("role %q is in the end like itself; take out one `like`", like.Text))
				break
			}
			chain, role = append(chain, like.Text), find(written, isNamed(like.Text))
			roles[i] = roles[i].With(over(role, roles[i]).Items...)
		}
	}
	return root.With(root.Get("roles").Holding(yamlfile.List, roles))
}
