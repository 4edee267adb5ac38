package minecraft

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/agents/world/minecraft/game"
	"teamtui/internal/locale"
)

type options struct {
	rounds  int
	limit   time.Duration // of a try
	goal    string        // an item that ends the game, or ""
	address string        // of the user's own game, or ""
}

func parseOptions(data json.RawMessage) (o options, err error) {
	var given map[string]any
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return o, locale.Errorf("the options of the world minecraft are no mapping; write them as `{rounds: 16}`")
	}
	rounds, seconds := 16, 120
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch text := strings.TrimSpace(fmt.Sprint(given[name])); name {
		case "rounds":
			rounds, err = numberUpTo(200, name, text)
		case "seconds":
			seconds, err = numberUpTo(1800, name, text)
		case "goal":
			o.goal = itemName(text)
		case "join":
			o.address, err = game.ParseAddress(text)
		default:
			err = locale.Errorf("the world minecraft has no option %q; it has rounds, goal, seconds and join", name)
		}
		if err != nil {
			return o, err
		}
	}
	o.rounds, o.limit = rounds, time.Duration(seconds)*time.Second
	return o, nil
}

func numberUpTo(most int, name, text string) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 || number > most {
		return 0, locale.Errorf("the option `%s` is %q; give a whole number from 1 to %d", name, text, most)
	}
	return number, nil
}

// itemName takes "Oak Log" and "minecraft:oak_log" for oak_log.
func itemName(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n_-`", r) })
	return strings.TrimPrefix(strings.Join(words, "_"), "minecraft:")
}
