// Package townmap draws places as a grid of plots, with who is in each.
package townmap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/world"
	"teamtui/internal/visible"
)

// Widths of a plot with its left wall, in cells.
const (
	roomy     = 23
	narrowest = 15
)

// Map is what one onlooker can see.
type Map struct {
	Heading world.Row
	Plots   []Plot
}

// Plot is a place.
type Plot struct {
	Name   string
	People []Person
}

// Person is a resident as seen from outside.
type Person struct {
	Name, Doing string
	Style       world.Style
}

// Draw fills at most so many cells. Every place keeps its spot if there is room for all; otherwise the empty ones are left out.
// A crowded plot gives names alone, and then a count of the rest.
func (m Map) Draw(width, height int) []world.Row {
	room := height - 2 // less the heading and the last wall
	plots, least := m.Plots, 2
	columns, fits := columnsFor(len(plots), width, room/(least+1))
	if !fits {
		plots, least = slices.DeleteFunc(slices.Clone(plots), func(plot Plot) bool { return len(plot.People) == 0 }), 1
		columns, _ = columnsFor(len(plots), width, room/(least+1))
	}
	shown := min(len(plots), columns*(room/(least+1)))
	streets := slices.Collect(slices.Chunk(plots[:shown], columns))
	inner := (width-1)/columns - 1
	rows := []world.Row{clip(m.Heading, width)}
	for i, lines := range heights(streets, least, room-len(streets)) {
		corners := []string{"├", "┼", "┤"}
		if i == 0 {
			corners = []string{"╭", "┬", "╮"}
		}
		street := append(slices.Clone(streets[i]), make([]Plot, columns-len(streets[i]))...)
		rows = append(rows, wall(street, inner, corners))
		rows = append(rows, interiors(street, inner, lines)...)
	}
	last := make([]Plot, columns)
	if hidden := crowd(plots[shown:]); hidden > 0 {
		last[columns-1].Name = fmt.Sprintf("+%d", hidden)
	}
	return append(rows, wall(last, inner, []string{"╰", "┴", "╯"}))
}

func columnsFor(plots, width, streets int) (columns int, fits bool) {
	needed := (plots + streets - 1) / streets
	return max(min(max(width/roomy, needed), width/narrowest, plots), 1), needed <= width/narrowest
}

func crowd(plots []Plot) (people int) {
	for _, plot := range plots {
		people += len(plot.People)
	}
	return people
}

// heights gives each street a line for each person of its fullest plot, and takes from the tallest until all fit.
func heights(streets [][]Plot, least, room int) []int {
	lines := make([]int, len(streets))
	for i, street := range streets {
		lines[i] = least
		for _, plot := range street {
			lines[i] = max(lines[i], len(plot.People))
		}
		room -= lines[i]
	}
	for ; room < 0; room++ {
		lines[slices.Index(lines, slices.Max(lines))]--
	}
	return lines
}

func wall(street []Plot, inner int, corners []string) (row world.Row) {
	for i, plot := range street {
		row = row.Add(muted(corners[min(i, 1)]))
		name := ""
		if plot.Name != "" {
			name = " " + ansi.Truncate(visible.Line(plot.Name), inner-2, "…") + " "
		}
		style := world.Muted
		if len(plot.People) > 0 {
			style = world.Title
		}
		row = row.Add(world.Span{Text: name, Style: style}, muted(strings.Repeat("─", inner-ansi.StringWidth(name))))
	}
	return row.Add(muted(corners[2]))
}

func interiors(street []Plot, inner, height int) []world.Row {
	rows := make([]world.Row, height)
	for _, plot := range street {
		lines := append(plot.lines(inner-1, height), make([]world.Row, height)...)
		for i := range rows {
			rows[i] = rows[i].Add(muted("│ ")).Add(lines[i]...).Add(world.Blank(inner - 1 - ansi.StringWidth(lines[i].Text())))
		}
	}
	for i := range rows {
		rows[i] = rows[i].Add(muted("│"))
	}
	return rows
}

func (p Plot) lines(width, height int) (lines []world.Row) {
	if len(p.People) <= height {
		for _, person := range p.People {
			lines = append(lines, clip(world.Row{{Text: person.Name, Style: person.Style}, {Text: " " + person.Doing, Style: world.Muted}}, width))
		}
		return lines
	}
	var line world.Row
	for i, person := range p.People {
		name := ansi.Truncate(visible.Line(person.Name), width-len(" +99"), "…")
		isLastLine, needed := len(lines) == height-1, ansi.StringWidth(line.Text()+name)
		if isLastLine && i < len(p.People)-1 {
			needed += len(" +99")
		}
		if needed > width && len(line) > 0 {
			if isLastLine {
				line = line.Add(muted(fmt.Sprintf("+%d", len(p.People)-i)))
				break
			}
			lines, line = append(lines, clip(line, width)), nil
		}
		line = line.Add(world.Span{Text: name + " ", Style: person.Style})
	}
	return append(lines, clip(line, width))
}

func clip(row world.Row, width int) world.Row {
	var shown world.Row
	for i, span := range row {
		if span.Text = visible.Line(span.Text); i == len(row)-1 {
			span.Text = strings.TrimRight(span.Text, " ")
		}
		shown = shown.Add(span)
	}
	shown, _ = shown.Cut(width)
	return shown
}

func muted(text string) world.Span { return world.Span{Text: text, Style: world.Muted} }
