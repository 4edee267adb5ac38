package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/settings"
	"teamtui/themes"
	"teamtui/ui/keymap"
	"teamtui/ui/window"
)

// CheckPreferences says what is wrong with the user's keys, theme and way of being notified, if anything.
func CheckPreferences(s settings.Settings) error {
	_, keysErr := readKeys(s)
	_, themeErr := themes.Load(s.Theme)
	return errors.Join(keysErr, inConfig(s, "theme", themeErr), inConfig(s, "notify", window.CheckNotify(s.Notify)))
}

func inConfig(s settings.Settings, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", s.Dirs.ConfigFile(), name, err)
}

// readKeys gives the usual keys with any error.
func readKeys(s settings.Settings) (keymap.Map, error) {
	if len(s.Keys) == 0 {
		return keymap.Default(), nil
	}
	keys, err := keymap.New(s.Keys, places(bindings()))
	if err != nil {
		return keymap.Default(), inConfig(s, "keys", err)
	}
	return keys, nil
}

// places gives, for each scope that the human can be in, the actions that apply there.
func places(all []binding) []keymap.Place {
	actions := map[*scope][]string{}
	var scopes []*scope
	for _, b := range all {
		if actions[b.scope] == nil && b.scope != anywhere && b.scope != outsideCommands {
			scopes = append(scopes, b.scope)
		}
		actions[b.scope] = append(actions[b.scope], strings.Fields(b.on)...)
	}
	places := make([]keymap.Place, len(scopes))
	for i, here := range scopes {
		places[i].Typing = here.takesText
		for _, s := range here.stack() {
			places[i].Actions = append(places[i].Actions, actions[s]...)
		}
	}
	// Habit must not accept the work, so accept also shares no key with what decides other gates and questions.
	for _, other := range slices.Concat(actions[atGate], yesActions()) {
		places = append(places, keymap.Place{Actions: []string{"accept", other}})
	}
	return places
}
