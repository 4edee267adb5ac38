package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/visible"
)

// PageWidth is what a description is made for where the terminal's width is not known.
const PageWidth = 80

const narrowestText = 24

// page is rows of cells. Columns line up in terminal cells, and the last one wraps.
type page []pageRow

type pageRow struct {
	cells []string
	under string // stands in the first column where the last wraps
}

func (p *page) add(cells ...string) { *p = append(*p, pageRow{cells: cells}) }

func (p *page) fitted(width int) string {
	var widths []int
	for _, row := range *p {
		for i, cell := range row.cells[:len(row.cells)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(visible.Line(cell)))
		}
	}
	margin := func(cells ...string) (text string) {
		for i, width := range widths {
			cell := ""
			if i < len(cells) {
				cell = visible.Line(cells[i])
			}
			text += cell + strings.Repeat(" ", width-ansi.StringWidth(cell)+2)
		}
		return text
	}
	var out strings.Builder
	for _, row := range *p {
		left, text := margin(row.cells...), visible.Line(strings.Join(strings.Fields(row.cells[len(widths)]), " "))
		for line := range strings.SplitSeq(ansi.Wrap(text, max(width-ansi.StringWidth(left), narrowestText), ""), "\n") {
			out.WriteString(strings.TrimRight(left+line, " ") + "\n")
			left = margin(row.under)
		}
	}
	return out.String()
}

// Describe lists the teams for a terminal: each with its origin and what it is for, or its first mistake.
func (f Folders) Describe() string {
	var teams page
	sources := f.Sources()
	for _, source := range sources {
		team, err := f.Load(source)
		about := ""
		if first := Named(sources, source.Name); first != source {
			about = fmt.Sprintf("hidden by the %s team of that name; rename %s", first.Origin, source.Path)
		} else if mistakes, broken := errors.AsType[Mistakes](err); broken {
			about = "broken: " + mistakes[0].String()
		} else {
			about = cmp.Or(team.About, team.Summary())
		}
		teams.add(source.Name, string(source.Origin), about)
	}
	return teams.fitted(PageWidth)
}

// Summary counts the roles and steps.
func (t *Team) Summary() string {
	return counted(len(t.Roles), "role") + ", " + counted(len(t.Steps), "step")
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// Describe shows the roles and draws the flow, in lines of at most width cells.
func (t *Team) Describe(width int) string {
	var title, roles page
	title.add(t.Name + ": " + cmp.Or(t.About, t.Summary()))
	for _, role := range t.Roles {
		roles.add("  "+role.Name, strings.TrimSuffix(role.Title+": "+role.Goal, ": "))
		for _, fact := range slices.Concat(labelled("like:", role.Like), labelled("model:", role.Model), labelled("tools:", role.Tools...), labelled("sees only:", role.Sees...)) {
			roles.add("", fact)
		}
	}
	flow, legend := t.flow()
	bound := ""
	if t.Rounds > 0 {
		bound = " (" + counted(t.Rounds, "round") + " in all, then you take over)"
	}
	key := ""
	for _, entry := range legend {
		if ansi.StringWidth(key[strings.LastIndexByte(key, '\n')+1:]+entry)+2 > width {
			key += "\n"
		}
		key += "  " + entry
	}
	return fmt.Sprintf("%s\nRoles\n%s\nFlow%s\n%s\n%s\n", title.fitted(width), roles.fitted(width), bound, flow.fitted(width), key)
}

// labelled is one fact, or none if there is nothing to tell.
func labelled(label string, values ...string) []string {
	if text := strings.Join(values, ", "); text != "" {
		return []string{label + " " + text}
	}
	return nil
}

func (t *Team) flow() (flow page, legend []string) {
	var open lanes
	next := t.followers()
	for _, step := range t.Steps {
		column := open.take(step.Name)
		mark, meaning := step.mark()
		legend = including(legend, mark+" "+meaning)
		below := "  " + strings.TrimRight(open.row(column, "│"), " ")
		if len(next[step.Name]) == 0 {
			below = "  " + strings.TrimRight(open.row(column, " "), " ")
		}
		flow = append(flow, pageRow{[]string{"  " + strings.TrimRight(open.row(column, mark), " "), step.Name, t.work(step)}, below})
		for _, fact := range t.facts(step) {
			flow = append(flow, pageRow{[]string{below, "", fact}, below})
		}
		if branches := open.leave(column, next[step.Name]); branches != "" {
			flow.add("  "+strings.TrimRight(branches, " "), "", "")
		} else if len(next[step.Name]) > 0 {
			flow.add(below, "", "")
		}
	}
	return flow, legend
}

func (s Step) mark() (mark, meaning string) {
	switch {
	case s.Kind == Acceptance || s.Kind == Pick:
		return "◆", "you"
	case s.OnDemand:
		return "○", "on demand"
	case s.When != nil:
		return "◇", "on a condition"
	case s.ForEach != nil:
		return "≡", "fan-out"
	case s.Role == "":
		return "■", "checks"
	}
	return "●", "a turn"
}

func (t *Team) work(step Step) string {
	who := t.Role(step.Role).Title
	switch {
	case step.Kind == Checks:
		return "The checks run"
	case step.Kind == Trial:
		return "The checks run on each candidate, in a copy"
	case step.Kind == Pick:
		return "You pick a candidate"
	case step.Kind == Acceptance:
		return "You accept the work, or send it back"
	case step.Kind == Reflection:
		return who + " proposes lessons"
	case step.Apart:
		return who + " writes a candidate"
	case step.Stages():
		return who + " writes " + strings.Join(step.Produces, " and ")
	case len(step.Headings) > 0:
		return who + " writes " + strings.Join(step.Headings, ", ")
	}
	return who + " replies"
}

func (t *Team) facts(step Step) (facts []string) {
	if step.When != nil {
		facts = append(facts, fmt.Sprintf("only if %s in %s", step.When.phrase(), step.When.Step))
	}
	if each := step.ForEach; each != nil {
		facts = append(facts, fmt.Sprintf("one turn for each of %s in %s, %d at once", each.Heading, each.Step, cmp.Or(each.Parallel, DefaultParallel)))
	}
	facts = slices.Concat(facts, labelled("sees", step.Sees...), labelled("saved as", step.Saves), labelled("votes under", step.Votes))
	for _, route := range step.Routes {
		cases := labelled("on", string(route.On))
		if route.When != nil {
			cases = append(cases, "if "+route.When.phrase())
		}
		fact := fmt.Sprintf("↳ %s → %s", cmp.Or(strings.Join(cases, ", "), "then"), route.To)
		if rounds := t.Step(route.To).Rounds; rounds > 0 {
			fact += ", at most " + counted(rounds, "round")
		}
		facts = append(facts, fact)
	}
	return facts
}

func (c Condition) phrase() string {
	switch {
	case c.EndsWith != "":
		return "the last word is " + c.EndsWith
	case c.Is != "":
		return c.Heading + " is " + c.Is
	}
	return c.Heading + " is filled in"
}
