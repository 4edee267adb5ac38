package team

import (
	"slices"

	"teamtui/internal/locale"
)

// extend lays a file over the team that it extends.
func (m *Mistakes) extend(base, child *node) *node {
	base = m.remove(base.without("name", "about"), child)
	return base.with(child.without("extends", "remove").items...).with(
		mergeWords(base.get("words"), child.get("words")),
		mergeByName(base.get("roles"), child.get("roles")),
		mergeByName(base.get("steps"), child.get("steps")),
	)
}

func mergeWords(base, child *node) *node {
	if child.shape == blank {
		return base
	}
	for _, word := range child.items {
		base = base.with(word.holding(list, slices.Concat(base.get(word.key).elements(), word.elements())))
	}
	return base
}

func mergeByName(base, child *node) *node {
	entries := slices.Clone(base.items)
	for _, entry := range child.items {
		if i := slices.IndexFunc(entries, isNamed(entry.name())); i >= 0 {
			entries[i] = entries[i].with(entry.items...)
		} else {
			entries = append(entries, entry)
		}
	}
	return child.holding(list, entries)
}

func isNamed(name string) func(*node) bool {
	return func(entry *node) bool { return entry.name() == name }
}

func namesOf(entries []*node) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.name()
	}
	return names
}

// remove takes out what child lists. A role takes its steps with it, and a role's last step takes the role.
func (m *Mistakes) remove(base, child *node) *node {
	roles, steps := slices.Clone(base.get("roles").items), base.get("steps").items
	known := namesOf(slices.Concat(roles, steps))
	for _, name := range child.get("remove").elements() {
		m.oneOf(name, errUnknownRoleOrStep, name.text, known)
		roles = slices.DeleteFunc(roles, isNamed(name.text))
		for _, step := range steps {
			role := step.get("role").text
			if step.name() != name.text && role != name.text {
				continue
			}
			steps = bypass(steps, step.name())
			if !slices.ContainsFunc(slices.Concat(steps, child.get("steps").items), func(other *node) bool { return other.get("role").text == role }) {
				roles = slices.DeleteFunc(roles, isNamed(role))
			}
			for i := range roles {
				roles[i] = replaced(roles[i], "sees", step.name(), nil)
			}
		}
	}
	return base.with(base.get("roles").holding(list, roles), base.get("steps").holding(list, steps))
}

// bypass drops a step. Those that needed it need what it needed.
func bypass(steps []*node, name string) (kept []*node) {
	gone := find(steps, isNamed(name))
	for _, step := range steps {
		if step == gone {
			continue
		}
		step = replaced(step, "needs", name, gone.get("needs").elements())
		step = replaced(step, "before", name, nil)
		step = replaced(step, "sees", name, nil)
		if step.get("for_each").get("step").text == name {
			step = step.without("for_each")
		}
		routes := slices.DeleteFunc(slices.Clone(step.get("routes").items), func(route *node) bool { return route.get("to").text == name })
		kept = append(kept, step.with(step.get("routes").holding(list, routes)))
	}
	return kept
}

// replaced puts others in the place of a name in one of an entry's lists.
func replaced(entry *node, key, name string, others []*node) *node {
	items := entry.get(key).elements()
	if entry.get(key).element(name).text != name {
		return entry
	}
	var kept []*node
	for _, item := range slices.Concat(items, others) {
		if item.text != name && !slices.ContainsFunc(kept, func(other *node) bool { return other.text == item.text }) {
			kept = append(kept, item)
		}
	}
	return entry.with(entry.get(key).holding(list, kept))
}

// copyLikes gives each role with `like` the keys that it leaves out.
func (m *Mistakes) copyLikes(root *node) *node {
	written := root.get("roles").items
	roles := slices.Clone(written)
	for i, role := range written {
		for chain := []string{role.name()}; role.get("like").text != ""; {
			like := role.get("like")
			if !m.oneOf(like, errUnknownRole, like.text, namesOf(written)) {
				break
			} else if slices.Contains(chain, like.text) {
				m.add(like, locale.Errorf("role %q is in the end like itself; take out one `like`", like.text))
				break
			}
			chain, role = append(chain, like.text), find(written, isNamed(like.text))
			roles[i] = roles[i].with(role.with(roles[i].items...).items...)
		}
	}
	return root.with(root.get("roles").holding(list, roles))
}
