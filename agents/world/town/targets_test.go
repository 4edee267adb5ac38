package town

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
)

const wholeDay = "25 residents for a whole day"

// seconds is how long the frames take at one second a call, with eight calls at once.
func seconds(frames []world.Frame) (total int) {
	for _, frame := range frames {
		total += (len(frame.Ask) + 7) / 8
	}
	return total
}

func TestADayOf25TakesUnderTenMinutes(t *testing.T) {
	chatter := func(builtin.Turn) map[string]any {
		return map[string]any{"plan": "7 Green", "say": "Picnic, whale, tunnel, circus, buoy.", "thought": "Hm."}
	}
	for name, mover := range map[string]func(builtin.Turn) map[string]any{"scripted": player, "one talkative crowd": chatter} {
		g := sitDown(t, world.Request{Text: wholeDay})
		g.finish(mover)
		t.Logf("%s: %d frames of %d KB in all, %d calls, %d s", name, len(g.frames), len(world.JSON(g.frames))>>10, g.state().Moves, seconds(g.frames))
		if 2*seconds(g.frames) > 600 || g.state().Conversations < 25 {
			t.Errorf("%s: %d s even before every answer is asked for twice, and %d conversations", name, seconds(g.frames), g.state().Conversations)
		}
	}
}

// largestTown has as many residents and secrets as a file may, and each line tells five.
func largestTown(days int) (world.Request, func(builtin.Turn) map[string]any) {
	file := "places: [P0, P1, P2]\nresidents:\n"
	secrets := func(seat string) string { return strings.ReplaceAll("a@x, b@x, c@x, d@x, e@x", "@", seat[1:]) }
	for i := range 50 {
		file += fmt.Sprintf("  - {name: R%d, home: P0, profile: x, secrets: [%s]}\n", i, secrets(fmt.Sprint("R", i)))
	}
	return world.Request{Text: fmt.Sprint(days, " days"), Files: []world.File{{Path: "t.yaml", Text: file}}},
		func(turn builtin.Turn) map[string]any { return map[string]any{"say": secrets(turn.Seat)} }
}

func TestTheStateOfTheLargestTownStopsGrowing(t *testing.T) {
	request, mover := largestTown(1)
	g := sitDown(t, request)
	wantAll(t, g.finish(mover), "Only the first 1000 tellings")
	if size := len(g.frame.State); size > 80<<10 {
		t.Errorf("it has %d KB", size>>10)
	}
}

func BenchmarkAWeekOfTheLargestTown(b *testing.B) {
	request, mover := largestTown(7)
	for b.Loop() {
		sitDown(b, request).finish(mover)
	}
}

func BenchmarkADayOf25(b *testing.B) {
	g := sitDown(b, world.Request{Text: wholeDay})
	requests := []world.Request{{Text: wholeDay}}
	for g.frame.Result == nil {
		g.answer(player)
		requests = append(requests, g.request)
		g.next()
	}
	for b.Loop() {
		town := new(openTown)
		for _, request := range requests {
			if _, err := town.Play(b.Context(), request); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// canaryTown has a secret and a profile for each resident, which no other text holds.
func canaryTown(t *rapid.T) world.Request {
	file := "places: [P0, P1, P2]\nresidents:\n"
	residents := rapid.IntRange(2, 7).Draw(t, "residents")
	for i := range residents {
		file += fmt.Sprintf("  - {name: R%d, home: P%d, profile: profile%dx, secrets: [secret%dx]}\n", i, i%3, i, i)
	}
	return world.Request{Seed: rapid.Int64().Draw(t, "seed"), Files: []world.File{{Path: "t.yaml", Text: file}},
		Human: rapid.SampledFrom([]string{"", "R0"}).Draw(t, "human"),
		Text:  rapid.SampledFrom([]string{"8-10", "8-14", "two days, 9-11"}).Draw(t, "extent")}
}

func TestNoResidentTakesOver40CallsADay(t *testing.T) {
	highest := 0
	rapid.Check(t, func(t *rapid.T) {
		request := canaryTown(t)
		request.Human = ""
		g, asks := sitDown(t, request), map[string]int{}
		nagged := rapid.SampledFrom(append([]string{""}, g.request.Seats...)).Draw(t, "nagged")
		for g.frame.Result == nil {
			for _, ask := range g.frame.Ask {
				key := fmt.Sprint(ask.Seat, " on day ", g.state().Day)
				asks[key]++
				if highest = max(highest, asks[key]); 2*asks[key] > 40 { // each may be garbled, and asked for again
					t.Fatalf("%s was asked %d times", key, asks[key])
				}
			}
			g.answer(func(turn builtin.Turn) map[string]any {
				return map[string]any{"plan": rapid.SampledFrom([]string{"", "P0", "P1"}).Draw(t, "plan"), "say": "secret" + turn.Seat[1:] + "x"}
			})
			if nagged != "" {
				g.whisper(nagged, "hurry up")
			}
			g.next()
		}
	})
	if highest != mostAsks {
		t.Errorf("the limit was never reached, so never tried: %d", highest)
	}
}

var canary = regexp.MustCompile(`(?:secret|profile|whisper|speech|doing|thought)\d+x`)

// Every text that a resident is given or makes has a canary. The test keeps its own account of who may have which.
func TestNobodyKnowsWhatTheyWereNotTold(t *testing.T) {
	tellings := 0
	rapid.Check(t, func(t *rapid.T) {
		g := sitDown(t, canaryTown(t))
		seats, made := g.request.Seats, 0
		has := map[string][]string{}
		for i, seat := range seats {
			has[seat] = []string{fmt.Sprintf("secret%dx", i), fmt.Sprintf("profile%dx", i)}
		}
		fresh := func(seat, kind string) string {
			made++
			has[seat] = append(has[seat], fmt.Sprintf("%s%dx", kind, made))
			return has[seat][len(has[seat])-1]
		}
		for g.frame.Result == nil {
			before, spoken := g.state(), map[int]string{}
			g.answer(func(turn builtin.Turn) map[string]any {
				move := map[string]any{"thought": fresh(turn.Seat, "thought"),
					"plan": fmt.Sprintf("%d P%d %s", rapid.IntRange(8, 14).Draw(t, "hour"), rapid.IntRange(0, 2).Draw(t, "place"), fresh(turn.Seat, "doing"))}
				if asksTo(turn, "say") { // a secret that they may only have guessed, and something that they have
					spoken[slices.Index(seats, turn.Seat)] = fmt.Sprintf("secret%dx %s %s", rapid.IntRange(0, 6).Draw(t, "guess"), fresh(turn.Seat, "speech"), rapid.SampledFrom(has[turn.Seat]).Draw(t, "gossip"))
					move["say"] = spoken[slices.Index(seats, turn.Seat)]
				}
				return move
			})
			if to := rapid.IntRange(1, 30).Draw(t, "whisper"); to < len(seats) {
				g.whisper(seats[to], fresh(seats[to], "whisper"))
			}
			g.next()
			tellings += checkTellings(t, g, before, spoken, has)
			perceive(t, g, before, spoken, has)
			checkFrame(t, g, has)
		}
	})
	if tellings == 0 {
		t.Error("nothing was ever traced")
	}
}

// checkTellings has each new one be of a line that was just spoken, by one who had the fact, to those beside them.
func checkTellings(t *rapid.T, g *table, before state, spoken map[int]string, has map[string][]string) int {
	after, seats := g.state(), g.request.Seats
	for _, told := range after.Tellings[len(before.Tellings):] {
		fact := fmt.Sprintf("secret%dx", told.Fact)
		if told.Fact >= len(seats) {
			fact = after.Whispered[told.Fact-len(seats)].Text
		}
		if !strings.Contains(spoken[told.From], fact) || !slices.Contains(has[seats[told.From]], fact) {
			t.Fatalf("%s did not know or did not say %s: %+v", seats[told.From], fact, told)
		}
		for _, hearer := range told.To {
			if !slices.Contains((&day{state: &before}).circleOf(told.From).Members, hearer) {
				t.Fatalf("%s was not in hearing: %+v", seats[hearer], told)
			}
		}
	}
	return len(after.Tellings) - len(before.Tellings)
}

// perceive gives residents the speech of their circle, and what is being done where they are.
func perceive(t *rapid.T, g *table, before state, spoken map[int]string, has map[string][]string) {
	seats, after := g.request.Seats, g.state()
	for speaker, line := range spoken {
		for _, hearer := range (&day{state: &before}).circleOf(speaker).Members {
			if before.Residents[hearer].Place != before.Residents[speaker].Place {
				t.Fatalf("%s talks with %s in another place", seats[speaker], seats[hearer])
			}
			has[seats[hearer]] = append(has[seats[hearer]], canary.FindAllString(line, -1)...)
		}
	}
	for i, r := range after.Residents {
		for _, other := range after.Residents {
			if other.Place == r.Place && other.Doing != "" && !slices.Contains(has[seats[i]], other.Doing) {
				has[seats[i]] = append(has[seats[i]], other.Doing)
			}
		}
	}
}

func checkFrame(t *rapid.T, g *table, has map[string][]string) {
	for _, seat := range g.request.Seats {
		given := g.unread[seat]
		for _, ask := range g.frame.Ask {
			if ask.Seat == seat {
				given += string(world.JSON(ask))
			}
		}
		if views := g.frame.View.For(seat); len(views) > 0 && g.frame.Result == nil {
			given += drawn(views[0])
		}
		for _, found := range canary.FindAllString(given, -1) {
			if !slices.Contains(has[seat], found) {
				t.Fatalf("%s was given %s in:\n%s", seat, found, given)
			}
		}
	}
}
