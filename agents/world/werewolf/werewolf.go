// Package werewolf is the game of that name, for six to eight seats.
//
// game.go has the state and what follows from it, night.go and day.go move it on, and sight.go says who knows what.
// Every game ends, whatever is played. The first round takes at most 18 moves, in at most 11 frames.
package werewolf

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

func init() {
	builtin.Register(builtin.Entry{
		Name:   "werewolf",
		Open:   func(builtin.Host) builtin.World { return builtin.Pure(play) },
		Player: scriptedMove,
	})
}

const longestRequest = 200 // every seat reads it at every call

type options struct {
	Experience bool `json:"experience"`
}

// moderator answers one request.
type moderator struct {
	game
	language
	options
	request world.Request
	moves   map[string]move
	frame   world.Frame
}

// move has every field that an ask may want.
type move struct {
	Say    string `json:"say"`
	Claim  string `json:"claim"`
	Target string `json:"target"`
}

func play(request world.Request) (world.Frame, error) {
	m, err := newModerator(request)
	if err != nil {
		return world.Frame{}, err
	}
	switch m.Stage {
	case "":
		m.welcome()
		m.nightfall()
	case hunting:
		m.afterHunt()
	case witching:
		m.afterWitch()
	case talking:
		m.afterSpeech()
	case voting:
		m.afterVote()
	case parting:
		m.speak(m.now().Exiled)
		m.nightfall()
	case over:
		m.finish()
	}
	m.frame.State, m.frame.View = world.JSON(m.game), m.views()
	return m.frame, nil
}

func newModerator(request world.Request) (*moderator, error) {
	m := &moderator{request: request, language: language(request.Language), options: options{Experience: true}, moves: map[string]move{}}
	if n := len(request.Seats); n < fewestSeats || n > mostSeats {
		return nil, locale.Errorf("werewolf is for 6 to 8 players, and the team has %d; change `seats` in its file", n)
	}
	for _, word := range []string{m.say(nobody), m.say(cure)} {
		if slices.Contains(request.Seats, word) {
			return nil, locale.Errorf("%q is a move in werewolf, so no seat can have that name; rename the role", word)
		}
	}
	if len(request.Options) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(request.Options))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&m.options) != nil {
			return nil, locale.Errorf("werewolf's only option is `experience`, which is true or false; change `options` in the team's file")
		}
	}
	for seat, data := range request.Actions {
		var made move
		if err := json.Unmarshal(data, &made); err != nil {
			return nil, err
		}
		m.moves[seat] = made
	}
	m.seats = request.Seats
	if request.IsFirst() {
		m.Cards = deal(m.seats, m.dice(0))
		return m, nil
	}
	return m, json.Unmarshal(request.State, &m.game)
}

// dice has a stream for the deal, 0, one for each day, and its negative for the night, so that nothing public is drawn with a secret.
func (m *moderator) dice(stream int) *rand.Rand {
	const apart = 1 << 32 // from the streams of others who have the seed, such as random play, whose moves must not follow the deal
	return rand.New(rand.NewPCG(uint64(m.request.Seed), uint64(int64(stream)+apart)))
}

func (m *moderator) welcome() {
	var counts []string
	for _, c := range allCards {
		if n := len(m.holders(c)); n > 0 {
			counts = append(counts, m.say(cardCount, m.name(c), n))
		}
	}
	text := m.say(rules, m.list(counts), lastRound)
	m.frame.Tell = append(m.frame.Tell, world.Tell{To: world.All(), Text: text, Importance: world.Unforgettable})
	if wish := []rune(phrase.OneLine(m.request.Text)); len(wish) > 0 {
		m.announce(hostSays, string(wish[:min(len(wish), longestRequest)]))
	}
	for _, seat := range m.seats {
		m.confide([]string{seat}, yourCard, seat, m.name(m.Cards[seat]), m.say(m.Cards[seat].power()))
	}
	m.confide(m.holders(werewolf), thePack, m.list(m.holders(werewolf)))
}

// announce tells everyone an outcome, which outlasts talk in a full memory.
func (m *moderator) announce(p world.Phrase, args ...any) {
	m.frame.Tell = append(m.frame.Tell, world.Tell{To: world.All(), Text: m.say(p, args...), Importance: 7})
}

// confide tells a secret, which only a watcher hears if there are no seats.
func (m *moderator) confide(seats []string, p world.Phrase, args ...any) {
	m.frame.Tell = append(m.frame.Tell, world.Tell{To: world.To(seats...), Text: m.say(p, args...), Importance: world.Unforgettable})
}
