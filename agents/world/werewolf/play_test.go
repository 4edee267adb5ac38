package werewolf

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
)

// match is a game that a test plays.
type match struct {
	*testing.T
	request world.Request
	frame   world.Frame
}

func seatsFor(n int) (seats []string) {
	for i := range n {
		seats = append(seats, fmt.Sprint("player", i+1))
	}
	return seats
}

// begin deals by the request's seed, unless it is given cards.
func begin(t *testing.T, request world.Request, cards ...card) *match {
	if len(cards) > 0 {
		dealt := game{Cards: map[string]card{}}
		request.Seats = seatsFor(len(cards))
		for i, seat := range request.Seats {
			dealt.Cards[seat] = cards[i]
		}
		request.State = world.JSON(dealt)
	}
	m := &match{T: t, request: request, frame: world.Frame{State: request.State}}
	m.answer(nil)
	return m
}

// answer plays one frame. A nil move is the default.
func (m *match) answer(choose func(world.Ask) json.RawMessage) {
	m.request.State, m.request.Actions = m.frame.State, map[string]json.RawMessage{}
	for _, ask := range m.frame.Ask {
		if m.request.Actions[ask.Seat] = choose(ask); m.request.Actions[ask.Seat] == nil {
			m.request.Actions[ask.Seat] = ask.Default
		}
	}
	var err error
	if m.frame, err = play(m.request); err != nil {
		m.Fatal(err)
	}
}

func (m *match) game() game {
	g := game{seats: m.request.Seats}
	if err := json.Unmarshal(m.frame.State, &g); err != nil {
		m.Fatal(err)
	}
	return g
}

func (m *match) rulesOf(ask world.Ask) action.Rules {
	rules, err := action.Parse(ask.Action)
	if err != nil {
		m.Fatal(err)
	}
	return rules
}

func targetsOf(ask world.Ask) []string { return newPlayer(builtin.Turn{Action: ask.Action}).targets }

// until plays on to a stage. "1>3" has player1 name player3 whenever it can, and all else is by default.
func (m *match) until(end stage, aims string) {
	for {
		m.answer(func(ask world.Ask) json.RawMessage {
			for aim := range strings.FieldsSeq(aims) {
				from, to, _ := strings.Cut(aim, ">")
				for _, target := range targetsOf(ask) {
					if "player"+from == ask.Seat && strings.TrimPrefix(target, "player") == to {
						return world.JSON(map[string]string{"target": target})
					}
				}
			}
			return nil
		})
		if now := m.game().Stage; now == end || now == over {
			return
		}
	}
}

func (m *match) wasTold(text string) {
	m.Helper()
	if told := string(world.JSON(m.frame.Tell)); !strings.Contains(told, text) {
		m.Errorf("%q is not in %s", text, told)
	}
}

var seven = []card{werewolf, werewolf, villager, villager, seer, witch, guard}

func TestNight(t *testing.T) {
	for aims, want := range map[string]string{
		"1>3":            "Day 1. player3 died",
		"1>3 7>3":        "Nobody died",
		"1>3 6>cure":     "Nobody died",
		"1>6 6>cure":     "Nobody died",
		"1>3 7>3 6>cure": "Nobody died",
		"1>3 7>2 6>2":    "player2, player3 died",
		"1>3 6>3":        "Day 1. player3 died",
	} {
		m := begin(t, world.Request{}, seven...)
		m.until(talking, aims)
		m.wasTold(want)
	}
}

func TestPowersRunOut(t *testing.T) {
	m := begin(t, world.Request{}, seven...)
	m.until(witching, "1>3 5>2 7>4")
	m.wasTold("player2 is a werewolf")
	m.until(talking, "6>cure")
	m.until(hunting, "")
	var asked []string
	for _, ask := range m.frame.Ask {
		asked = append(asked, ask.Seat+">"+strings.Join(targetsOf(ask), ","))
	}
	want := "2>3,4,5,6,7 5>1,3,4,6,7,nobody 7>1,2,3,5,6,7,nobody 6>1,2,3,4,5,7,nobody"
	if got := strings.ReplaceAll(strings.Join(asked, " "), "player", ""); got != want || m.frame.Pause != "Night 2" {
		t.Errorf("after the pause %q it asks %s", m.frame.Pause, got)
	}
}

func TestVotesAreCounted(t *testing.T) {
	for _, c := range []struct {
		aims, want string
		next       stage
	}{
		{"1>3 2>3 3>1 4>1 5>1 6>2 7>4", "player1 is exiled, by 3 of 7", parting},
		{"1>3 2>3 3>1 4>1 5>2", "A tie: nobody is exiled", hunting},
		{"4>7", "player7 is exiled, by 1 of 7", parting},
		{"", "No votes", hunting},
	} {
		for seed := range int64(7) { // whoever speaks last, and so votes early
			m := begin(t, world.Request{Seed: seed}, seven...)
			m.until(talking, "6>cure")
			m.until(c.next, c.aims)
			m.wasTold(c.want)
		}
	}
}

func TestVictory(t *testing.T) {
	for _, c := range []struct {
		firstNight, day, secondNight string
		want                         world.Phrase
		winner                       string
	}{
		{"1>3", "1>4", "", noVillagers, "player2"},
		{"1>5 6>7", "1>6", "", noPowers, "player1"},
		{"1>3 6>1", "4>2", "", noWolves, "player3"},
		{"1>3", "4>1", "2>4 6>2", noWolves, "player4"}, // both sides at once
	} {
		m := begin(t, world.Request{}, seven...)
		m.until(talking, c.firstNight)
		if m.until(hunting, c.day); c.secondNight != "" {
			m.until(talking, c.secondNight)
		}
		m.wasTold(c.want[0])
		result := m.frame.Result
		for seat, score := range result.Scores {
			if isAlly := (result.Parts[seat] == "werewolf") == (result.Parts[c.winner] == "werewolf"); isAlly != (score == 1) || len(result.Scores) != 7 {
				t.Errorf("%s: %v", c.want[0], result.Scores)
			}
		}
	}
}

func TestAGameWithoutDeathsEnds(t *testing.T) {
	m := begin(t, world.Request{}, seven...)
	for n := range lastRound {
		m.until(talking, fmt.Sprintf("1>%d 2>%[1]d 7>%[1]d", 3+n%2))
		m.until(hunting, "")
	}
	m.wasTold(outlasted[0])
}

func varied(seed int) world.Request {
	request := world.Request{Seed: int64(seed), Seats: seatsFor(6 + seed%3), Language: []string{"en", "zh"}[seed/3%2]}
	if seed/6%2 == 1 {
		request.Human = request.Seats[seed/12%len(request.Seats)]
	}
	return request
}

func TestRandomGamesKeepTheirLimits(t *testing.T) {
	for seed := range 120 {
		m, dice := begin(t, varied(seed)), rand.New(rand.NewPCG(uint64(seed), 1))
		calls, frames := 0, 0
		for m.frame.Result == nil {
			m.checkFrame()
			isFirstRound := len(m.game().Rounds) == 1
			if isFirstRound {
				frames++
			}
			m.answer(func(ask world.Ask) json.RawMessage {
				if isFirstRound && ask.Seat != m.request.Human {
					calls++
				}
				rules := m.rulesOf(ask)
				if err := rules.Check(ask.Default); err != nil {
					t.Fatal(err)
				}
				return rules.Random(dice, func() string { return "so\nit %s goes" })
			})
		}
		m.checkFrame()
		if calls > 18 || frames > 11 {
			t.Errorf("seed %d: round 1 took %d calls, %d in sequence", seed, calls, frames)
		}
		if lessons := string(world.JSON(m.frame.Lessons)); len(m.frame.Lessons) == 0 || strings.Contains(lessons, "player") {
			t.Errorf("seed %d: lessons %s", seed, lessons)
		}
	}
}

func (m *match) checkFrame() {
	if data := string(world.JSON(m.frame)); strings.Contains(data, "%!") || strings.Contains(data, "…") {
		m.Fatalf("a world.Phrase is malformed or cut: %s", data)
	}
	for i, height := range []int{20, 9, 5} {
		rows := m.frame.View.For(m.request.Human)[i].Rows
		if len(rows) != height || slices.ContainsFunc(rows, func(row world.Row) bool { return ansi.StringWidth(row.Text()) != tableWidth }) {
			m.Fatalf("the table is out of shape: %s", world.JSON(rows))
		}
	}
}

func TestTheScriptedPlayerPlaysLegallyAndBluffs(t *testing.T) {
	bluffs := map[string]int{}
	for seed := range 36 {
		m, told := begin(t, varied(seed)), map[string]string{}
		news := map[string]string{}
		for m.frame.Result == nil {
			for _, tell := range m.frame.Tell {
				for _, seat := range m.game().where(tell.To.Has) {
					news[seat] += tell.Text + "\n"
				}
			}
			m.answer(func(ask world.Ask) json.RawMessage {
				prompt := news[ask.Seat] + ask.Prompt + "\n"
				told[ask.Seat], news[ask.Seat] = told[ask.Seat]+prompt, ""
				move := scriptedMove(builtin.Turn{Seat: ask.Seat, Told: told[ask.Seat], Prompt: prompt, Action: ask.Action})
				if err := m.rulesOf(ask).Check(world.JSON(move)); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				if move["claim"] != nil && m.game().Cards[ask.Seat] == werewolf {
					bluffs[m.request.Language]++
				}
				return world.JSON(move)
			})
		}
	}
	if len(bluffs) != 2 {
		t.Errorf("bluffs by language: %v", bluffs)
	}
}

func TestExperience(t *testing.T) {
	for options, isOn := range map[string]bool{`{}`: true, `null`: true, `{"experience": false}`: false} {
		m := begin(t, world.Request{Options: json.RawMessage(options)}, seven...)
		recalls := m.frame.Ask[0].Recall
		m.until(talking, "1>3 6>1")
		m.until(over, "4>2")
		want := world.Lesson{
			Situation: world.Situation{Part: "werewolf", Text: "attack in night 1"},
			Advice:    "Night 1: attacked one with no claim (really villager). We lost.",
		}
		if isOn && (*recalls != want.Situation || m.frame.Lessons[0] != want) || !isOn && (recalls != nil || m.frame.Lessons != nil) {
			t.Errorf("%s: recalls %v and learns %v", options, recalls, m.frame.Lessons)
		}
	}
}

func TestBadTeams(t *testing.T) {
	for want, request := range map[string]world.Request{
		"the team has 5":     {Seats: seatsFor(5)},
		"the team has 9":     {Seats: seatsFor(9)},
		`"nobody" is a move`: {Seats: append(seatsFor(6), "nobody")},
		"only option":        {Seats: seatsFor(7), Options: json.RawMessage(`{"lessons": false}`)},
		"true or false":      {Seats: seatsFor(7), Options: json.RawMessage(`{"experience": "off"}`)},
	} {
		if _, err := play(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
