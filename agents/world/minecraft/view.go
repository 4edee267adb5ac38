package minecraft

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/world"
)

// column is a part of a view, with its heading as the first row.
type column []world.Row

const gap = 2

// draw gives a large view, a middling one and a small one.
func draw(s state, rounds int, known sources, w words) world.Views {
	var got []string // the latest first, since a small view shows only a list's start
	for _, past := range slices.Backward(s.Past) {
		if past.IsDone {
			got = append(got, past.Item)
		}
	}
	items, tree := inventoryRows(s.Sight.Inventory, got), skillTree(known, got)
	above := func(width, height int) column { return headed(w.say(aboveHeading), mapRows(s.Above, width, height)) }
	side := func(width, height int) column { return headed(w.say(sideHeading), mapRows(s.Side, width, height)) }
	list := func(heading world.Phrase, rows column, height int) column {
		if len(rows) > height {
			rows = append(slices.Clone(rows[:height-1]), world.Row{{Text: w.say(moreRows, len(rows)-height+1), Style: world.Muted}})
		}
		return headed(w.say(heading), rows)
	}
	view := func(widths []int, columns ...column) world.View {
		return world.View{To: world.All(), Rows: append([]world.Row{status(s, rounds, w)}, beside(widths, columns)...)}
	}
	large := view([]int{21, 21, 19, 25}, above(21, 17), side(21, 17), list(inventoryHeading, items, 17), list(skillsHeading, tree, 17))
	large.Rows = append(large.Rows, world.Row{{Text: w.say(legend), Style: world.Muted}})
	narrow := []int{13, 13, 19, 23}
	return world.Views{
		large,
		view(narrow, above(13, 13), side(13, 13), list(inventoryHeading, items, 13), list(skillsHeading, tree, 13)),
		view(narrow, above(13, 7), side(13, 7), list(inventoryHeading, items, 7), list(skillsHeading, tree, 7)),
	}
}

func status(s state, rounds int, w words) world.Row {
	round := len(s.Past)
	if s.Asked != "" {
		round++
	}
	row := world.Row{{Text: w.say(roundHeading, round, rounds), Style: world.Title}}
	if s.Task.Item != "" {
		row = append(row, world.Span{Text: "  " + s.Task.String(), Style: world.Accent}, world.Span{Text: "  " + w.say(tryHeading, s.Task.Tries+1, mostTries)})
	}
	at := s.Sight.Position
	return append(row, world.Span{Text: fmt.Sprintf("  x %d  y %d  z %d", at[0], at[1], at[2]), Style: world.Muted})
}

func headed(heading string, rows column) column {
	return append(column{{{Text: heading, Style: world.Title}}}, rows...)
}

// beside sets columns side by side, each cut to its width.
func beside(widths []int, columns []column) (rows []world.Row) {
	for y := 0; slices.ContainsFunc(columns, func(c column) bool { return y < len(c) }); y++ {
		var row world.Row
		owed := -gap
		for i, c := range columns {
			if owed += gap; y >= len(c) {
				owed += widths[i]
				continue
			}
			cell, left := c[y].Cut(widths[i])
			row, owed = row.Add(world.Blank(owed)).Add(cell...), left
		}
		if y == 0 { // a pane centres the view, which would shift as the last column fills
			row = row.Add(world.Blank(owed))
		}
		rows = append(rows, row)
	}
	return rows
}

func inventoryRows(inventory map[string]int, first []string) (rows column) {
	left := maps.Clone(inventory)
	for _, item := range slices.Concat(first, slices.Sorted(maps.Keys(inventory))) {
		if count := left[item]; count > 0 {
			rows = append(rows, world.Row{{Text: stack(item, count)}})
			delete(left, item)
		}
	}
	return rows
}

// skillTree shows under each skill those that it calls, each in one place. Those for what this game has got stand out.
func skillTree(known sources, got []string) (rows column) {
	var order []string
	for _, item := range got {
		order = append(order, skillFor(item))
	}
	names, isCalled := slices.Sorted(maps.Keys(known)), map[string]bool{}
	for _, name := range names {
		for _, other := range known.calls(name) {
			isCalled[other] = true
		}
	}
	tops := slices.DeleteFunc(slices.Concat(order, names), func(name string) bool { return isCalled[name] || known[name] == "" })
	isShown := map[string]bool{}
	var add func(name, branch, indent string)
	add = func(name, branch, indent string) {
		style := world.Muted
		if slices.Contains(order, name) {
			style = world.Success
		}
		rows = append(rows, world.Row{{Text: branch, Style: world.Muted}, {Text: strings.TrimPrefix(name, skillPrefix), Style: style}})
		below := slices.DeleteFunc(known.calls(name), func(other string) bool { return isShown[other] })
		for _, other := range below {
			isShown[other] = true
		}
		for i, other := range below {
			if i < len(below)-1 {
				add(other, indent+"├", indent+"│")
			} else {
				add(other, indent+"└", indent+" ")
			}
		}
	}
	for _, name := range slices.Concat(tops, names) { // skills that call each other have no top
		if !isShown[name] {
			isShown[name] = true
			add(name, "", "")
		}
	}
	return rows
}
