package town

import (
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/town/trace"
	"teamtui/internal/phrase"
)

// What is followed is stored again with every frame, so it is bounded.
const (
	mostWhispers   = 50
	mostTellings   = 1000
	mostQuotes     = 100
	longestWhisper = 300
	longestQuote   = 120
)

// fact is a secret of the town's file, or a whisper.
type fact struct {
	Text    string `json:"text"`
	Sources []int  `json:"sources"` // who has it from no other resident
	words   []string
}

// telling is a line by which some residents first heard a fact.
type telling struct {
	Fact  int    `json:"f"`
	From  int    `json:"by"`
	To    []int  `json:"to"`
	Day   int    `json:"day"`
	At    int    `json:"t"`
	Place int    `json:"p"`
	Quote string `json:"q,omitempty"`
}

// withFact adds a source to the fact with that text, which is new if there is none.
func withFact(facts []fact, text string, words []string, source int) []fact {
	i := slices.IndexFunc(facts, func(f fact) bool { return f.Text == text })
	if i < 0 {
		return append(facts, fact{text, []int{source}, words})
	}
	if !slices.Contains(facts[i].Sources, source) {
		facts[i].Sources = append(facts[i].Sources, source)
	}
	return facts
}

// facts lists the secrets and then the whispers. A telling refers to one by that order.
func (d *day) facts() (facts []fact) {
	for i, member := range d.cast {
		for _, secret := range member.Secrets {
			facts = withFact(facts, secret.Text, secret.Words, i)
		}
	}
	return append(facts, d.Whispered...)
}

func (d *day) hearWhispers(whispers []world.Whisper) {
	for _, w := range whispers {
		i := slices.Index(d.seats, w.To)
		if i < 0 || i == d.human {
			continue
		}
		r := &d.Residents[i]
		r.NewsAt = d.Now + 1 // so it is news even to those whom they have just met
		r.Weight += newsMatters
		r.stir(whisper)
		d.Whispered = withFact(d.Whispered, phrase.Clip(phrase.OneLine(w.Text), longestWhisper), nil, i)
		d.Whispered = d.Whispered[:min(len(d.Whispered), mostWhispers)]
	}
}

func (d *day) knowers(number int, f fact) []int {
	knowers := slices.Clone(f.Sources)
	for _, t := range d.Tellings {
		if t.Fact == number {
			knowers = append(knowers, t.To...)
		}
	}
	slices.Sort(knowers)
	return slices.Compact(knowers)
}

func (s *source) clue(f fact) trace.Clue {
	key := strings.Join(append([]string{f.Text}, f.words...), "\n")
	clue, isKnown := s.clues[key]
	if !isKnown {
		if clue = trace.Words(f.words); clue.IsBlank() {
			names := s.town.PlaceNames()
			for _, r := range s.town.Residents {
				names = append(names, r.Name)
			}
			clue = trace.Gist(f.Text, names)
		}
		s.clues[key] = clue
	}
	return clue
}

// follow records the facts that a line passes from a speaker who knows them to hearers who did not, and reports whether there were any.
func (d *day) follow(speaker int, hearers []int, said string) (isNews bool) {
	line := trace.Hear(said)
	for number, f := range d.facts() {
		if !d.clue(f).IsIn(line) {
			continue
		}
		knowers := d.knowers(number, f)
		learners := slices.DeleteFunc(slices.Clone(hearers), func(i int) bool { return slices.Contains(knowers, i) })
		if !slices.Contains(knowers, speaker) || len(learners) == 0 || len(d.Tellings) == mostTellings {
			continue
		}
		isNews = true
		told := telling{Fact: number, From: speaker, To: learners, Day: d.Day, At: d.Now, Place: d.Residents[speaker].Place}
		if len(d.Tellings) < mostQuotes {
			told.Quote = phrase.Clip(said, longestQuote)
		}
		d.Tellings = append(d.Tellings, told)
		for _, i := range learners {
			d.Residents[i].NewsAt = max(d.Residents[i].NewsAt, d.Now)
			d.Residents[i].stir(news)
		}
	}
	return isNews
}
