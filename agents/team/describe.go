package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/locale"

	"github.com/charmbracelet/x/ansi"
)

// Describe lists the teams for a terminal: each with its origin and what it is for, or its first mistake.
func (f Folders) Describe() string { return f.describe(func(*Team) bool { return true }) }

// DescribeWorlds lists those that have a world.
func (f Folders) DescribeWorlds() string {
	return f.describe(func(t *Team) bool { return t != nil && t.StepOfKind(World).Name != "" })
}

// describe gives isListed nil for a team that is broken.
func (f Folders) describe(isListed func(*Team) bool) string {
	var teams page
	sources := f.Sources()
	for _, source := range sources {
		team, err := f.Load(source)
		if !isListed(team) {
			continue
		}
		about := ""
		if first := Named(sources, source.Name); first != source {
			about = locale.F("hidden by the %s team of that name; rename %s", locale.Name(string(first.Origin)), source.Path)
		} else if mistakes, broken := errors.AsType[Mistakes](err); broken {
			about = locale.F("broken: %s", locale.Explain(mistakes[0]))
		} else {
			about = team.Purpose()
		}
		teams.add(source.Name, locale.Name(string(source.Origin)), about)
	}
	return teams.fitted(PageWidth)
}

// Purpose says in a line what the team is for.
func (t *Team) Purpose() string { return cmp.Or(locale.T(t.About), t.Summary()) }

// Summary counts the roles and steps.
func (t *Team) Summary() string {
	return locale.Count(len(t.Roles), "role") + locale.T(", ") + locale.Count(len(t.Steps), "step")
}

// Describe shows the roles and draws the flow, in lines of at most width cells.
func (t *Team) Describe(width int) string {
	var title, roles page
	title.add(t.Name + locale.T(": ") + t.Purpose())
	for _, role := range t.Roles {
		roles.add("  "+role.Name, strings.TrimSuffix(locale.T(role.Title)+locale.T(": ")+locale.T(role.Goal), locale.T(": ")))
		for _, fact := range slices.Concat(labelled(locale.T("like:"), t.Role(role.Like).Name), labelled(locale.T("model:"), role.Model), labelled(locale.T("effort:"), role.Effort),
			labelled(locale.T("tools:"), names(role.Tools)), labelled(locale.T("sees only:"), names(role.Sees))) {
			roles.add("", fact)
		}
	}
	flow, legend := t.flow()
	heading := locale.T("Flow")
	if t.Rounds > 0 {
		heading = locale.F("Flow (%s in all, then you take over)", locale.Count(t.Rounds, "round"))
	}
	key := ""
	for _, entry := range legend {
		if ansi.StringWidth(key[strings.LastIndexByte(key, '\n')+1:]+entry)+2 > width {
			key += "\n"
		}
		key += "  " + entry
	}
	return fmt.Sprintf("%s\n%s\n%s\n%s\n%s\n%s\n", title.fitted(width), locale.T("Roles"), roles.fitted(width), heading, flow.fitted(width), key)
}

func names(all []string) string { return locale.Name(strings.Join(all, ", ")) }

// labelled is one fact, or none if there is nothing to tell.
func labelled(label, text string) []string {
	if text != "" {
		return []string{strings.Replace(label+" ", "： ", "：", 1) + text}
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
		flow = append(flow, pageRow{[]string{"  " + strings.TrimRight(open.row(column, mark), " "), locale.Typed(step.Name), t.work(step)}, below})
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
		return "◆", locale.T("you")
	case s.OnDemand:
		return "○", locale.T("on demand")
	case s.When != nil:
		return "◇", locale.T("on a condition")
	case s.ForEach != nil:
		return "≡", locale.T("fan-out")
	case s.Kind == World:
		return "▣", locale.T("a world")
	case s.Role == "":
		return "■", locale.T("checks")
	}
	return "●", locale.T("a turn")
}

func (t *Team) work(step Step) string {
	who := locale.T(t.Role(step.Role).Title)
	switch {
	case step.Kind == Checks:
		return locale.T("The checks run")
	case step.Kind == World:
		return locale.F("The seats play in %s", cmp.Or(step.World.Name, step.World.Run))
	case step.Kind == Trial:
		return locale.T("The checks run on each candidate, in a copy")
	case step.Kind == Pick:
		return locale.T("You pick a candidate")
	case step.Kind == Acceptance:
		return locale.T("You accept the work, or send it back")
	case step.Kind == Reflection:
		return locale.F("%s proposes lessons", who)
	case step.Apart:
		return locale.F("%s writes a candidate", who)
	case step.Stages():
		var products []string
		for _, product := range step.Produces {
			products = append(products, locale.Name(product))
		}
		return locale.F("%s writes %s", who, strings.Join(products, locale.T(" and ")))
	case len(step.Headings) > 0:
		return locale.F("%s writes %s", who, names(step.Headings))
	}
	return locale.F("%s replies", who)
}

func (t *Team) facts(step Step) (facts []string) {
	if step.When != nil {
		facts = append(facts, locale.F("only if %s in %s", step.When.phrase(), locale.Name(step.When.Step)))
	}
	if each := step.ForEach; each != nil {
		facts = append(facts, locale.F("one turn for each of %s in %s, %d at once", locale.Name(each.Heading), locale.Name(each.Step), cmp.Or(each.Parallel, DefaultParallel)))
	}
	facts = slices.Concat(facts, step.worldFacts(), labelled(locale.T("sees"), names(step.Sees)), labelled(locale.T("saved as"), step.Saves), labelled(locale.T("votes under"), locale.Name(step.Votes)))
	for _, route := range step.Routes {
		var cases []string
		if route.On != "" {
			cases = append(cases, locale.F("on %s", locale.Name(string(route.On))))
		}
		if route.When != nil {
			cases = append(cases, locale.F("if %s", route.When.phrase()))
		}
		if route.UntilRound > 0 {
			cases = append(cases, locale.F("until round %d", route.UntilRound))
		}
		if route.Evidence != "" {
			cases = append(cases, locale.T("with evidence"))
		}
		fact := fmt.Sprintf("↳ %s → %s", cmp.Or(strings.Join(cases, locale.T(", ")), locale.T("then")), locale.Name(route.To))
		if rounds := t.Step(route.To).Rounds; rounds > 0 && route.UntilRound == 0 {
			fact += locale.F(", at most %s", locale.Count(rounds, "round"))
		}
		facts = append(facts, fact)
	}
	return facts
}

func (c Condition) phrase() string {
	switch {
	case c.EndsWith != "":
		return locale.F("the last word is %s", locale.Name(c.EndsWith))
	case c.Is != "":
		return locale.F("%s is %s", locale.Name(c.Heading), locale.Name(c.Is))
	}
	return locale.F("%s is filled in", locale.Name(c.Heading))
}
