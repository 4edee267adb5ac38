package town

import (
	"teamtui/agents/world"
	"teamtui/agents/world/town/townmap"
)

// mapSizes are in cells, largest first.
var mapSizes = [][2]int{{95, 26}, {76, 14}, {76, 9}}

// views draws the whole town, or what a seated human can see of it until the end.
func (d *day) views() (views world.Views) {
	audience, onlooker := world.To(), d.human
	if d.human != nobody {
		audience = d.audience(d.human)
	}
	if d.frame.Result != nil {
		audience, onlooker = world.All(), nobody
	}
	m := d.mapFor(onlooker)
	for _, size := range mapSizes {
		views = append(views, world.View{To: audience, Rows: m.Draw(size[0], size[1])})
	}
	return views
}

func (d *day) mapFor(onlooker int) townmap.Map {
	m := townmap.Map{Heading: world.Row{{Text: d.time(d.Day, d.Now), Style: world.Accent}, {Text: "  " + d.town.Name, Style: world.Title}}}
	for _, place := range d.town.Places {
		m.Plots = append(m.Plots, townmap.Plot{Name: place.Name})
	}
	for i, r := range d.Residents {
		if onlooker != nobody && r.Place != d.Residents[onlooker].Place {
			continue
		}
		person := townmap.Person{Name: d.seats[i], Doing: r.Doing}
		if d.circleOf(i) != nil {
			person.Name, person.Style = "»"+person.Name, world.Accent
		}
		if i == onlooker {
			person.Style = world.Success
		}
		m.Plots[r.Place].People = append(m.Plots[r.Place].People, person)
	}
	legend := d.say(wordsLegend, d.extentWords())
	if onlooker != nobody {
		legend = d.say(wordsLegendSeated, d.seats[onlooker])
	}
	m.Heading = append(m.Heading, world.Span{Text: "  " + legend, Style: world.Muted})
	return m
}
