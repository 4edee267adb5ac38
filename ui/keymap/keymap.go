// Package keymap owns the names of the screen's actions and the keys that they have, by default
// and after the user's changes. Keys are spelled as Bubble Tea reports them.
package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/internal/locale"
)

// Map holds the keys of each action.
type Map struct{ keys, typing map[string][]string }

// Place is a state of the screen, with the actions that can apply in it at once.
type Place struct {
	Actions []string
	Typing  bool // printable keys are text there
}

// Default returns the keys as they are with no changes.
func Default() Map { return newMap(defaults()) }

func newMap(keys map[string][]string) Map {
	m := Map{keys, map[string][]string{}}
	for action, all := range keys {
		m.typing[action] = slices.DeleteFunc(slices.Clone(all), func(key string) bool {
			return isPrintable(key) && (action != "help" || key != "?") // no message begins with it
		})
	}
	return m
}

// Keys lists an action's keys. While the human is typing, it has none that is printable.
func (m Map) Keys(action string, typing bool) []string {
	if typing {
		return m.typing[action]
	}
	return m.keys[action]
}

// New applies the user's changes: for an action's name, a key, a list of keys or "none".
func New(changes map[string]any, places []Place) (Map, error) {
	keys, changed := defaults(), []string{}
	for _, written := range slices.Sorted(maps.Keys(changes)) {
		action := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(written)))
		if _, known := keys[action]; !known {
			return Map{}, locale.Errorf("there is no action %q; the actions are %s", written, strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
		}
		if slices.Contains(changed, action) {
			return Map{}, locale.Errorf("%s is given twice; give its keys once, as a list", action)
		}
		var err error
		if keys[action], err = parseAll(changes[written]); err != nil {
			return Map{}, fmt.Errorf("%s: %w", action, err)
		}
		changed = append(changed, action)
	}
	giveWay(keys, changed)
	m := newMap(keys)
	for _, action := range changed {
		if err := m.check(action, places); err != nil {
			return Map{}, err
		}
	}
	return m, nil
}

// giveWay keeps a newer action off the keys that the user has chosen for others.
func giveWay(keys map[string][]string, changed []string) {
	isFree := func(key string) bool {
		return !slices.ContainsFunc(changed, func(action string) bool { return slices.Contains(keys[action], key) })
	}
	for action, spares := range spareKeys() {
		all := slices.Concat(keys[action], spares)
		if i := slices.IndexFunc(all, isFree); i >= 0 && !slices.Contains(changed, action) {
			keys[action] = all[i : i+1]
		}
	}
}

func parseAll(value any) ([]string, error) {
	list, isList := value.([]any)
	if word, isWord := value.(string); isWord && strings.EqualFold(strings.TrimSpace(word), "none") {
		return nil, nil
	} else if !isList {
		list = []any{value}
	}
	var keys []string
	for _, item := range list {
		switch item.(type) {
		case nil, []any, map[string]any:
			return nil, locale.Errorf(`give a key, a list of keys or none, and put a sign such as "#" in quotes`)
		}
		key, err := parse(fmt.Sprint(item))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// check refuses keys that would leave an action out of reach, or take another's.
// Actions that share a key by default take turns with it, and so may share any.
func (m Map) check(action string, places []Place) error {
	if len(m.keys[action]) == 0 && isVital(action) {
		return locale.Errorf("%s needs a key, as there is no other way to it", action)
	}
	usual := defaults()
	for _, place := range places {
		if !slices.Contains(place.Actions, action) {
			continue
		}
		keys := m.Keys(action, place.Typing)
		if len(keys) == 0 && len(m.keys[action]) > 0 {
			return locale.Errorf("%s also applies while you type, and there %q is text; give it a key such as alt+x or f2 as well", action, m.keys[action][0])
		}
		for _, other := range place.Actions {
			key := shared(keys, m.Keys(other, place.Typing))
			switch {
			case key == "" || other == action || shared(usual[action], usual[other]) != "":
			case action == "accept" || other == "accept":
				return locale.Errorf("%s would be the key of both %s and %s; accept needs a key of its own, so that habit cannot accept the work", key, action, other)
			default:
				return locale.Errorf("%s would be the key of both %s and %s; give one of them another key, or none", key, action, other)
			}
		}
	}
	return nil
}

// shared returns a key that both lists hold, or "".
func shared(some, others []string) string {
	if i := slices.IndexFunc(some, func(key string) bool { return slices.Contains(others, key) }); i >= 0 {
		return some[i]
	}
	return ""
}
