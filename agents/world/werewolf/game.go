package werewolf

import (
	"math/rand/v2"
	"slices"

	"teamtui/agents/world"
)

const (
	fewestSeats = 6
	mostSeats   = 8
	// lastRound ends a game in which the guard always guesses right and every vote is tied.
	lastRound = 10
)

// card is a dealt role.
type card string

const (
	werewolf card = "werewolf"
	villager card = "villager"
	seer     card = "seer"
	witch    card = "witch"
	guard    card = "guard"
)

var allCards = []card{werewolf, villager, seer, witch, guard}

func deal(seats []string, dice *rand.Rand) map[string]card {
	deck := [mostSeats]card{werewolf, werewolf, villager, villager, seer, witch, guard, villager}
	cards := map[string]card{}
	for i, drawn := range dice.Perm(len(seats)) {
		cards[seats[i]] = deck[drawn]
	}
	return cards
}

// stage says which moves the game waits for.
type stage string

const (
	hunting  stage = "hunting"  // a wolf's, the seer's and the guard's
	witching stage = "witching" // that of a witch who must first hear of the prey
	talking  stage = "talking"
	voting   stage = "voting"
	parting  stage = "parting" // last words
	over     stage = "over"
)

// game is the stored state.
type game struct {
	Cards  map[string]card `json:"cards"`
	Rounds []round         `json:"rounds"`
	Stage  stage           `json:"stage"`
	Queue  []string        `json:"queue,omitempty"` // those yet to speak today
	seats  []string        // every list of seats keeps this order, since another could show a card
}

// round is a night and the day after it.
type round struct {
	Hunter   string `json:"hunter,omitempty"`
	Prey     string `json:"prey,omitempty"`
	Guarded  string `json:"guarded,omitempty"`
	Checked  string `json:"checked,omitempty"`
	Poisoned string `json:"poisoned,omitempty"`
	IsCured  bool   `json:"cured,omitempty"`

	HasDawned bool              `json:"dawned,omitempty"`
	Died      []string          `json:"died,omitempty"`
	Claims    map[string]card   `json:"claims,omitempty"`
	Votes     map[string]string `json:"votes,omitempty"` // "" is an abstention
	IsCounted bool              `json:"counted,omitempty"`
	Exiled    string            `json:"exiled,omitempty"`
}

func (g game) now() *round { return &g.Rounds[len(g.Rounds)-1] }

func (g game) where(holds func(seat string) bool) (seats []string) {
	for _, seat := range g.seats {
		if holds(seat) {
			seats = append(seats, seat)
		}
	}
	return seats
}

func (g game) holders(c card) []string {
	return g.where(func(seat string) bool { return g.Cards[seat] == c })
}

// holder is "" for a card that was not dealt.
func (g game) holder(c card) string {
	if seats := g.holders(c); len(seats) > 0 {
		return seats[0]
	}
	return ""
}

// leftIn is the number of the round in which a seat died, or 0.
func (g game) leftIn(seat string) int {
	return 1 + slices.IndexFunc(g.Rounds, func(r round) bool { return r.Exiled == seat || slices.Contains(r.Died, seat) })
}

func (g game) isAlive(seat string) bool { return seat != "" && g.leftIn(seat) == 0 }

func (g game) living() []string { return g.where(g.isAlive) }

func (g game) livingWith(cards ...card) []string {
	return g.where(func(seat string) bool { return g.isAlive(seat) && slices.Contains(cards, g.Cards[seat]) })
}

func (g game) livingBut(but string) []string {
	return g.where(func(seat string) bool { return g.isAlive(seat) && seat != but })
}

func (g game) hasCure() bool {
	return !slices.ContainsFunc(g.Rounds, func(r round) bool { return r.IsCured })
}

func (g game) hasPoison() bool {
	return !slices.ContainsFunc(g.Rounds, func(r round) bool { return r.Poisoned != "" })
}

// claimOf is the last card that a seat said it has.
func (g game) claimOf(seat string) card {
	for _, r := range slices.Backward(g.Rounds) {
		if claim := r.Claims[seat]; claim != "" {
			return claim
		}
	}
	return ""
}

func (g game) votersFor(r round, target string) []string {
	return g.where(func(seat string) bool {
		vote, hasVoted := r.Votes[seat]
		return hasVoted && vote == target
	})
}

// ending says how the game has ended, if it has. The village wins if both sides meet their goal at once.
func (g game) ending() (how world.Phrase, isOver bool) {
	switch {
	case len(g.livingWith(werewolf)) == 0:
		return noWolves, true
	case len(g.livingWith(villager)) == 0:
		return noVillagers, true
	case len(g.livingWith(seer, witch, guard)) == 0:
		return noPowers, true
	}
	return outlasted, len(g.Rounds) == lastRound && g.now().IsCounted
}

// hasWon is for a game that is over. The dead win with their side.
func (g game) hasWon(seat string) bool {
	return (g.Cards[seat] == werewolf) == (len(g.livingWith(werewolf)) > 0)
}
