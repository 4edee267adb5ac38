package town

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/world"
	"teamtui/agents/world/town/plan"
	"teamtui/agents/world/town/townfile"
)

const (
	betweenTalks  = 2 * plan.Hour // of the same two, unless one has news
	circleSize    = 3             // or one more, rather than leave someone out
	linesOfCircle = 6
	leastTurns    = 2
	earlyLines    = 5 // of mostLines; the rest come with the hours, so that something is left for the evening
)

// linesLeft is how often a resident may speak just now. The human costs no calls.
func (d *day) linesLeft(i int) int {
	if i == d.human {
		return mostLines
	}
	r := d.Residents[i]
	allowed := earlyLines + (mostLines-earlyLines)*(d.Now+tick-d.From)/(d.Until-d.From)
	return min(allowed-r.Lines, mostAsks-r.Asks)
}

func (d *day) haveTalkDue(a, b int) bool {
	at, haveMet := d.Residents[a].MetAt[b]
	return !haveMet || max(d.Residents[a].NewsAt, d.Residents[b].NewsAt) > at
}

func (d *day) knows(a, b int) bool {
	return slices.ContainsFunc(d.cast[a].Knows, func(known townfile.Acquaintance) bool { return d.town.Residents[known.Resident].Seat == d.cast[b].Seat })
}

// gather starts the conversations of every place. The human, and then whoever has the latest news, picks company first.
func (d *day) gather() {
	d.HaveMet = true
	for place := range d.town.Places {
		free := slices.DeleteFunc(d.presentAt(place), func(i int) bool { return d.linesLeft(i) < leastTurns })
		d.dice.Shuffle(len(free), func(a, b int) { free[a], free[b] = free[b], free[a] })
		slices.SortStableFunc(free, func(a, b int) int {
			return cmp.Or(trueFirst(a == d.human, b == d.human), cmp.Compare(d.Residents[b].NewsAt, d.Residents[a].NewsAt))
		})
		for len(free) > 1 {
			opener, others := free[0], free[1:]
			company := slices.DeleteFunc(slices.Clone(others), func(i int) bool { return !d.haveTalkDue(opener, i) })
			slices.SortStableFunc(company, func(a, b int) int { return trueFirst(d.knows(opener, a), d.knows(opener, b)) })
			if len(others) > circleSize {
				company = company[:min(len(company), circleSize-1)]
			}
			if len(company) > 0 {
				d.open(place, append([]int{opener}, company...))
			}
			free = slices.DeleteFunc(others, func(i int) bool { return slices.Contains(company, i) })
		}
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (d *day) open(place int, members []int) {
	c := circle{Members: members, Last: nobody}
	for round := range max(linesOfCircle/len(members), leastTurns) {
		for _, i := range members {
			if round < max(d.linesLeft(i)/2, leastTurns) { // which keeps some for the next meeting
				c.Turns = append(c.Turns, i)
			}
		}
	}
	for _, i := range members {
		r := &d.Residents[i]
		if r.MetAt == nil {
			r.MetAt = map[int]int{}
		}
		for _, other := range without(members, i) {
			r.MetAt[other] = d.Now
		}
	}
	d.Circles, d.needsMap = append(d.Circles, c), true
	d.Conversations++
	d.tell(d.audience(members...), sightMatters, wordsTalkBegins, plan.Clock(d.Now), d.town.Places[place].Name, d.names(members), d.say(wordsFallIntoTalk))
}

func without(residents []int, one int) []int {
	return slices.DeleteFunc(slices.Clone(residents), func(i int) bool { return i == one })
}

func (d *day) circleOf(i int) *circle {
	if found := slices.IndexFunc(d.Circles, func(c circle) bool { return slices.Contains(c.Members, i) }); found >= 0 {
		return &d.Circles[found]
	}
	return nil
}

// askSpeakers asks one in each circle, so all the town's conversations go on in the same frames.
func (d *day) askSpeakers() {
	for _, c := range d.Circles {
		i := c.Turns[0]
		r := &d.Residents[i]
		r.Lines++
		parts := []string{d.situation(i), d.say(wordsSpeakHuman, d.names(without(c.Members, i)), d.town.Places[0].Name)}
		if i != d.human {
			parts[1] = d.say(wordsSpeak, d.names(without(c.Members, i)))
			if !slices.Contains(c.Turns[1:], i) {
				parts = append(parts, d.say(wordsLastTurn))
			}
			parts = append(parts, d.nextStep(*r))
		}
		d.ask(i, speech, strings.Join(parts, " "), schemaOf().say, "say", "")
	}
}

// speak takes a turn. Whoever is silent has no more, and nobody answers themselves.
func (d *day) speak(i int, said string) {
	c := d.circleOf(i)
	if c.Turns = c.Turns[1:]; hasWords(said) {
		c.Last = i
		hearers, importance := without(c.Members, i), speechMatters
		if d.follow(i, hearers, said) {
			importance = newsMatters
		}
		for _, hearer := range hearers {
			d.Residents[hearer].Weight += importance
		}
		d.frame.Tell = append(d.frame.Tell, world.Tell{To: d.audience(c.Members...), From: d.seats[i], Text: said, Importance: importance})
	} else {
		c.Turns = without(c.Turns, i)
	}
	for len(c.Turns) > 0 && c.Turns[0] == c.Last {
		c.Turns = c.Turns[1:]
	}
	if len(c.Turns) == 0 {
		d.Circles, d.needsMap = slices.DeleteFunc(d.Circles, func(c circle) bool { return len(c.Turns) == 0 }), true
	}
}

// hasWords is false for "-", with which the human passes.
func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) || r == '?' || r == '？' })
}
