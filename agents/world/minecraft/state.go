package minecraft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/world/minecraft/game"
)

// state is a stored format.
type state struct {
	Sight game.Sight `json:"sight"` // without its maps, which Above and Side hold as they are drawn
	Above []string   `json:"above"`
	Side  []string   `json:"side"`
	Past  []task     `json:"past,omitempty"` // one for each round that is over
	Task  task       `json:"task,omitzero"`
	Asked string     `json:"asked,omitempty"` // the seat whose move comes next
}

// task is to hold at least so many of an item.
type task struct {
	Item     string `json:"item"`
	Count    int    `json:"count"`
	Tries    int    `json:"tries,omitempty"` // so far; none in a round whose task was refused
	IsDone   bool   `json:"done,omitempty"`
	IsReused bool   `json:"reused,omitempty"`
}

func (t task) String() string { return stack(t.Item, t.Count) }

func stack(item string, count int) string { return fmt.Sprintf("%s ×%d", item, count) }

func stacks(counts map[string]int) (list []string) {
	for _, item := range slices.Sorted(maps.Keys(counts)) {
		list = append(list, stack(item, counts[item]))
	}
	return list
}

func (s *state) see(sight game.Sight) {
	s.Above, s.Side = marks(sight.Above), marks(sight.Side)
	sight.Above, sight.Side = nil, nil
	s.Sight = sight
}

// describe words what a seat needs to know of the bot.
func describe(sight game.Sight, w words) string {
	blocks := slices.Sorted(maps.Keys(sight.Nearby))
	slices.SortStableFunc(blocks, func(a, b string) int { return sight.Nearby[a] - sight.Nearby[b] })
	for i, name := range blocks {
		blocks[i] = fmt.Sprint(name, " ", sight.Nearby[name])
	}
	const mostBlocks = 25
	at := sight.Position
	return w.say(sightLines, w.list(stacks(sight.Inventory)), at[0], at[1], at[2], strings.Join(blocks[:min(len(blocks), mostBlocks)], ", "))
}
