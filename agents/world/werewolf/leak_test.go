package werewolf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/world"
)

// twin is one of two games that agree in all that one seat may know at the start.
type twin struct {
	pair, side int
	observer   string
	request    world.Request
	cards      []card
	tamper     func(*world.Frame, game, world.Request)
}

func twins(pair int) (a, b twin) {
	dice := rand.New(rand.NewPCG(uint64(pair), 2))
	a = twin{pair: pair, request: varied(pair)}
	seats := a.request.Seats
	a.observer = cmp.Or(a.request.Human, seats[dice.IntN(len(seats))])
	dealt := deal(seats, dice)
	var hidden []int
	for i, seat := range seats {
		a.cards = append(a.cards, dealt[seat])
		if isPartner := dealt[seat] == werewolf && dealt[a.observer] == werewolf; seat != a.observer && !isPartner {
			hidden = append(hidden, i)
		}
	}
	b = a
	for b.side, b.cards = 1, slices.Clone(a.cards); slices.Equal(a.cards, b.cards); {
		for to, from := range dice.Perm(len(hidden)) {
			b.cards[hidden[to]] = a.cards[hidden[from]]
		}
	}
	return a, b
}

func (tw twin) roll(about ...any) int {
	return int(rand.NewPCG(uint64(tw.pair), uint64(crc32.ChecksumIEEE(fmt.Append(nil, about...)))).Uint64() >> 33)
}

// move is the same in both games if the observer makes or sees it. Others' secret moves differ, but often with the same deaths.
func (tw twin) move(g game, ask world.Ask) json.RawMessage {
	n, own, targets := len(g.Rounds), g.Cards[ask.Seat], targetsOf(ask)
	favourite := func(about ...any) string {
		return slices.MinFunc(targets, func(a, b string) int { return tw.roll(n, a, about) - tw.roll(n, b, about) })
	}
	side := tw.side
	if ask.Seat == tw.observer {
		side = 0
	}
	made := move{Say: fmt.Sprint("words ", tw.roll(n, ask.Seat))}
	switch chance := tw.roll(n, own, side) % 8; {
	case g.now().HasDawned:
		if made.Claim = language(tw.request.Language).name(allCards[tw.roll(n, ask.Seat)%4]); len(targets) > 0 {
			made.Target = favourite(ask.Seat)
		}
	case own == werewolf && !g.isAlive(tw.observer) && chance < 4:
		made.Target = favourite(own, side)
	case own == werewolf, own == guard && chance < 3:
		made.Target = favourite("prey")
	case own == witch && chance < 5 && g.hasCure() && g.isAlive(ask.Seat):
		made.Target = targets[0]
	case own == witch && chance < 6:
		made.Target = favourite("prey")
	case own == witch:
		made.Target = targets[len(targets)-1]
	default:
		made.Target = favourite(own, side)
	}
	return world.JSON(made)
}

// mayKnow states the rules on secrets again, apart from the code under test.
func (tw twin) mayKnow(g game) string {
	var facts strings.Builder
	isAlive, hasCure, own := true, true, g.Cards[tw.observer]
	for _, r := range g.Rounds {
		switch {
		case !isAlive:
		case own == werewolf, own == witch && hasCure:
			facts.WriteString(r.Prey)
		case own == seer && r.Checked != "":
			fmt.Fprint(&facts, g.Cards[r.Checked] == werewolf)
		}
		if r.HasDawned {
			fmt.Fprint(&facts, r.Died, r.IsCounted, r.Exiled)
		}
		isAlive, hasCure = isAlive && r.Exiled != tw.observer && !slices.Contains(r.Died, tw.observer), hasCure && !r.IsCured
	}
	return facts.String()
}

// shown is all that reaches the observer. A human also sees the table and the pauses, and could time the frames.
func (tw twin) shown(frame world.Frame) (all []byte) {
	for _, tell := range frame.Tell {
		if tell.To.Has(tw.observer) {
			all = append(all, world.JSON(tell)...)
		}
	}
	for _, ask := range frame.Ask {
		if ask.Seat == tw.observer {
			all = append(all, world.JSON(ask)...)
		}
	}
	if tw.request.Human != "" {
		all = fmt.Appendf(all, "%v pause %q, %d asks\n", frame.View.For(tw.observer), frame.Pause, len(frame.Ask))
	}
	return all
}

// stretches gives what the observer may know, with all that it is shown until that changes.
func (tw twin) stretches(t *testing.T) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		var known, shown, unread string
		for m := begin(t, tw.request, tw.cards...); ; {
			g, frame := m.game(), m.frame
			if tw.tamper != nil {
				frame.Ask = slices.Clone(frame.Ask)
				tw.tamper(&frame, g, m.request)
			}
			unread += string(tw.shown(frame))
			// A model sees no frames, so what it is told while the witch thinks counts with the dawn.
			if g.Stage != witching || tw.request.Human != "" || g.Cards[tw.observer] == witch {
				if now := tw.mayKnow(g); now != known || g.Stage == over {
					if !yield(known, shown) || g.Stage == over {
						return
					}
					known, shown = now, ""
				}
				shown, unread = shown+unread, ""
			}
			m.answer(func(ask world.Ask) json.RawMessage { return tw.move(g, ask) })
		}
	}
}

// compare follows a pair until what the observer may know differs.
func compare(t *testing.T, pair int, tamper func(*world.Frame, game, world.Request)) (stretches int, leak string) {
	a, b := twins(pair)
	a.tamper, b.tamper = tamper, tamper
	next, stop := iter.Pull2(b.stretches(t))
	defer stop()
	for known, shown := range a.stretches(t) {
		twinKnown, twinShown, goesOn := next()
		if !goesOn || known != twinKnown {
			break
		}
		if stretches++; shown != twinShown {
			return stretches, fmt.Sprintf("%s, dealt %v or %v, is shown\n%s\nor\n%s", a.observer, a.cards, b.cards, shown, twinShown)
		}
	}
	return stretches, ""
}

const pairs = 1000

func TestNoLeakInAThousandPairsOfDeals(t *testing.T) {
	t.Parallel()
	long := 0
	for pair := range pairs {
		stretches, leak := compare(t, pair, nil)
		if leak != "" {
			t.Fatalf("pair %d: %s", pair, leak)
		}
		if stretches > 3 {
			long++
		}
	}
	if t.Logf("%d pairs agree for more than three stretches", long); long < pairs/5 {
		t.Error("too few pairs get past the first round to show anything")
	}
}

func TestThePairsShowPlantedLeaks(t *testing.T) {
	t.Parallel()
	for name, tamper := range map[string]func(*world.Frame, game, world.Request){
		"a night is shorter without the witch": func(f *world.Frame, g game, _ world.Request) {
			if g.Stage == witching && !g.isAlive(g.holder(witch)) {
				f.Ask = nil
			}
		},
		"a pause shows that the cure is gone": func(f *world.Frame, g game, _ world.Request) {
			if f.Pause != "" && !g.hasCure() {
				f.Pause += "."
			}
		},
		"a dead wolf hears the pack": func(f *world.Frame, g game, _ world.Request) {
			for i, tell := range f.Tell {
				if strings.Contains(tell.Text, "the wolves attack") && !tell.To.All {
					f.Tell[i].To = world.To(g.holders(werewolf)...)
				}
			}
		},
		"the prey is listed before the poisoned": func(f *world.Frame, g game, _ world.Request) {
			if now := g.now(); len(now.Died) == 2 && now.Died[0] != now.Prey {
				f.Tell = append(f.Tell, world.Tell{To: world.All(), Text: "reversed"})
			}
		},
		"a schema leaves out the wolves": func(f *world.Frame, g game, _ world.Request) {
			for i := range f.Ask {
				f.Ask[i].Action = world.JSON(g.livingWith(villager, seer, witch, guard))
			}
		},
		"lessons are recalled by the wolves left": func(f *world.Frame, g game, _ world.Request) {
			for i := range f.Ask {
				f.Ask[i].Recall = &world.Situation{Text: fmt.Sprint(len(g.livingWith(werewolf)))}
			}
		},
		"a dead human gets the watcher's table": func(f *world.Frame, g game, request world.Request) {
			if request.Human != "" && !g.isAlive(request.Human) {
				f.View = (&moderator{game: g}).views()
				f.View[0].To = world.All()
			}
		},
	} {
		leak := ""
		for pair := 0; pair < pairs && leak == ""; pair++ {
			_, leak = compare(t, pair, tamper)
		}
		if leak == "" {
			t.Errorf("not caught: %s", name)
		}
	}
}
