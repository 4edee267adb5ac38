package town

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/world/town/plan"
	"teamtui/internal/phrase"
)

// report says who told whom, in markdown, with the facts that went furthest first.
func (d *day) report() string {
	type section struct {
		text    string
		knowers int
	}
	var spread []section
	var kept []string
	facts := d.facts()
	for number, f := range facts {
		origin := d.say(wordsSecretOf, plain(d.names(f.Sources)))
		if number >= len(facts)-len(d.Whispered) {
			origin = d.say(wordsWhisperedTo, plain(d.names(f.Sources)))
		}
		tellings, knowers := d.tellingsOf(number), len(d.knowers(number, f))
		switch {
		case len(tellings) > 0:
			spread = append(spread, section{phrase.Paragraphs("**"+plain(f.Text)+"**", d.say(wordsReach, origin, knowers, len(d.seats)), phrase.Bullets(tellings)), knowers})
		case d.clue(f).IsBlank():
			kept = append(kept, d.say(wordsKept, origin, plain(f.Text))+d.say(wordsUntraceable))
		default:
			kept = append(kept, d.say(wordsKept, origin, plain(f.Text)))
		}
	}
	slices.SortStableFunc(spread, func(a, b section) int { return cmp.Compare(b.knowers, a.knowers) })
	parts := []string{d.say(wordsSummary, plain(d.town.Name), d.extentWords(), d.Conversations, d.Moves)}
	if len(facts) == 0 {
		return phrase.Paragraphs(append(parts, d.say(wordsNoFacts))...)
	}
	if len(spread) > 0 {
		parts = append(parts, d.say(wordsWhoToldWhom))
	}
	for _, s := range spread {
		parts = append(parts, s.text)
	}
	if len(kept) > 0 {
		parts = append(parts, d.say(wordsNotPassedOn), phrase.Bullets(kept))
	}
	if len(d.Tellings) == mostTellings {
		parts = append(parts, d.say(wordsTooManyTellings, mostTellings))
	}
	return phrase.Paragraphs(append(parts, d.say(wordsMethod))...)
}

func (d *day) tellingsOf(number int) (lines []string) {
	for _, t := range d.Tellings {
		if t.Fact != number {
			continue
		}
		line := d.say(wordsTelling, d.seats[t.From], d.names(t.To), d.time(t.Day, t.At), d.town.Places[t.Place].Name)
		if t.Quote != "" {
			line += d.say(wordsQuote, t.Quote)
		}
		lines = append(lines, plain(line))
	}
	return lines
}

func (d *day) extentWords() string {
	extent := d.say(wordsExtent, len(d.seats), plan.Clock(d.From), plan.Clock(d.Until))
	if d.Days > 1 {
		extent += d.say(wordsForDays, d.Days)
	}
	return extent
}

// plain keeps a line from being read as markdown.
func plain(line string) string {
	var escaped strings.Builder
	for _, r := range line {
		if strings.ContainsRune("\\`*_[]<>#|~&", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
