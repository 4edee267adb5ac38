package town

import (
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/town/plan"
)

func (d *day) say(w world.Phrase, args ...any) string { return w.In(d.Language, args...) }

func (d *day) tell(to world.Audience, importance int, w world.Phrase, args ...any) {
	d.frame.Tell = append(d.frame.Tell, world.Tell{To: to, Text: d.say(w, args...), Importance: importance})
}

func (d *day) seatsOf(residents []int) (seats []string) {
	for _, i := range residents {
		seats = append(seats, d.seats[i])
	}
	return seats
}

func (d *day) audience(residents ...int) world.Audience { return world.To(d.seatsOf(residents)...) }

func (d *day) list(items []string) string { return strings.Join(items, d.say(wordsComma)) }

func (d *day) names(residents []int) string { return d.list(d.seatsOf(residents)) }

func (d *day) time(day, at int) string {
	if d.Days > 1 {
		return d.say(wordsDayAndTime, day, plan.Clock(at))
	}
	return plan.Clock(at)
}

// introduce tells everyone the town and its rules, and each resident who they are.
func (d *day) introduce() {
	var places []string
	for _, place := range d.town.Places {
		places = append(places, d.described(place.Name, place.About))
	}
	d.tell(world.All(), world.Unforgettable, wordsTown, d.town.Name, d.town.About, d.list(places))
	d.tell(world.All(), world.Unforgettable, wordsRules)
	for i, member := range d.cast {
		lines := []string{d.say(wordsIdentity, member.Name, member.Profile, d.town.Places[member.Home].Name)}
		var known []string
		for _, other := range member.Knows {
			if resident := d.town.Residents[other.Resident]; slices.ContainsFunc(d.seats, func(seat string) bool { return strings.EqualFold(seat, resident.Seat) }) {
				known = append(known, d.described(resident.Seat, other.How))
			}
		}
		if len(known) > 0 {
			lines[0] += d.say(wordsKnows, d.list(known))
		}
		for _, secret := range member.Secrets {
			lines = append(lines, d.say(wordsSecret, secret.Text))
		}
		d.tell(d.audience(i), world.Unforgettable, wordsAsGiven, strings.Join(lines, "\n"))
	}
}

func (d *day) described(name, about string) string {
	if about == "" {
		return name
	}
	return d.say(wordsDescribed, name, about)
}
