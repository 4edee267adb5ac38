package team

import (
	"slices"
	"strings"
)

// lanes are the lines that run down beside the steps. Each holds the step that it leads to, or "".
type lanes []string

// take returns the lane that leads to a step, opening one if there is none.
func (l *lanes) take(step string) int {
	if i := slices.Index(*l, step); i >= 0 {
		return i
	}
	if !slices.Contains(*l, "") {
		*l = append(*l, "")
	}
	i := slices.Index(*l, "")
	(*l)[i] = step
	return i
}

// row draws the lanes, with a mark in the one at column.
func (l *lanes) row(column int, mark string) string {
	var row strings.Builder
	for i, step := range *l {
		switch {
		case i == column:
			row.WriteString(mark + " ")
		case step == "":
			row.WriteString("  ")
		default:
			row.WriteString("│ ")
		}
	}
	return row.String()
}

// leave leads from the step at column to those that follow it. It returns the row that shows this, or "" for a straight line.
func (l *lanes) leave(column int, next []string) string {
	above := slices.Clone(*l)
	(*l)[column] = ""
	joined := []int{column}
	for _, step := range next {
		if (*l)[column] == "" && !slices.Contains(*l, step) {
			(*l)[column] = step
		}
		joined = append(joined, l.take(step))
	}
	left, right := slices.Min(joined), slices.Max(joined)
	if left == right {
		return ""
	}
	var row strings.Builder
	for i, step := range *l {
		up, down := i < len(above) && above[i] != "", step != ""
		switch {
		case slices.Contains(joined, i):
			row.WriteRune(junction(up, down, i == left, i == right))
		case down:
			row.WriteRune('│')
		case left < i && i < right:
			row.WriteRune('─')
		default:
			row.WriteRune(' ')
		}
		if left <= i && i < right {
			row.WriteRune('─')
		} else {
			row.WriteRune(' ')
		}
	}
	return row.String()
}

func junction(up, down, leftmost, rightmost bool) rune {
	shapes := []rune("├┼┤")
	if !up {
		shapes = []rune("╭┬╮")
	} else if !down {
		shapes = []rune("╰┴╯")
	}
	if leftmost {
		return shapes[0]
	} else if rightmost {
		return shapes[2]
	}
	return shapes[1]
}

// followers leaves out each need that another need already implies, so that only real branches are drawn.
func (t *Team) followers() map[string][]string {
	next := map[string][]string{}
	for _, step := range t.Steps {
		for _, need := range step.Needs {
			if !slices.ContainsFunc(step.Needs, func(other string) bool { return t.Follows(t.Step(other), need) }) {
				next[need] = append(next[need], step.Name)
			}
		}
	}
	return next
}
