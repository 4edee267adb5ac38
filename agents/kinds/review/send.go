package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

var (
	findingsSent = notice.Define("findings_sent", "You sent %v to be fixed.")
	gapsSent     = notice.Define("gaps_sent", "You sent %v to be tested.")
)

// choice is what the human sends, and the findings that they leave.
type choice struct {
	findings, setAside []record.Finding
	gaps               []record.Gap
}

func choose(s *engine.State, names []string) (c choice, err error) {
	if len(names) == 0 {
		names = []string{orders.AllFindings, orders.AllGaps}
	}
	known := []string{orders.AllFindings, orders.AllGaps}
	has := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	for _, finding := range showReview(s).Findings {
		if known = append(known, finding.ID); has(names, finding.ID) || has(names, orders.AllFindings) {
			c.findings = append(c.findings, finding)
		} else {
			c.setAside = append(c.setAside, finding)
		}
	}
	for _, gap := range s.Evidence().Gaps {
		if known = append(known, gap.Place()); has(names, gap.Place()) || has(names, orders.AllGaps) {
			c.gaps = append(c.gaps, gap)
		}
	}
	for _, name := range names {
		if !has(known, name) {
			return c, fmt.Errorf("%q is no finding or gap; name some of %s", name, phrase.Listed(slices.Compact(known)))
		}
	}
	if len(c.findings)+len(c.gaps) == 0 {
		return c, errors.New("there is no such finding or gap to send")
	}
	return c, nil
}

func send(st *engine.Stepper, order orders.Send) error {
	gate, err := st.OpenGate(order.Gate)
	if err != nil {
		return err
	} else if gate.Kind != engine.AcceptanceGate {
		return errors.New("findings and gaps are sent at acceptance")
	}
	c, err := choose(st.State, order.Names)
	if err != nil {
		return err
	}
	acceptance := st.Team.Step(gate.Step)
	fixer := st.Team.Step(cmp.Or(st.Job.Direct, acceptance.Target(team.Failed)))
	tester := st.Team.Step(cmp.Or(st.Team.StepOfKind(team.Checks).Target(team.NoTests), fixer.Name))
	if len(c.findings) > 0 && fixer.Name == "" || len(c.gaps) > 0 && tester.Name == "" {
		return errors.New("this team has no step to send the work back to; write to one @role instead")
	}
	st.Drop(acceptance)
	st.GoOn()
	if len(c.findings) > 0 {
		st.Notify(fixer, findingsSent.With(notice.Count(len(c.findings), "finding")))
		st.ShowSaid(fixer, strings.Join(inShort(c.findings), "\n"))
		keepAsChecks(st, c.findings)
		st.Emit(engine.RerunRequested{Step: fixer.Name, Why: brief.FixFindings(c.findings)})
	}
	if len(c.gaps) > 0 {
		var lines []string
		for _, gap := range c.gaps {
			lines = append(lines, gap.Place()+" "+gap.Code)
		}
		st.Notify(tester, gapsSent.With(notice.Count(len(c.gaps), "gap")))
		st.ShowSaid(tester, strings.Join(slices.Compact(lines), "\n"))
		st.Emit(engine.RerunRequested{Step: tester.Name, Why: brief.TestGaps(c.gaps)})
	}
	if len(c.setAside) > 0 {
		var roles []string
		for _, step := range reviewers(st.Team) {
			roles = append(roles, step.Role)
		}
		st.Emit(engine.Queued{Roles: roles, Text: brief.FindingsSetAside(inShort(c.setAside))})
	}
	return nil
}

func inShort(findings []record.Finding) (lines []string) {
	for _, finding := range findings {
		lines = append(lines, phrase.OneLine(finding.ID+" "+finding.Place()+" "+finding.Text))
	}
	return lines
}
