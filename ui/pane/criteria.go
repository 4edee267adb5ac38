package pane

import (
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/exec/verdict"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const testsShown = 3 // under a criterion; the list of the evidence has all

func inkOf(look *paint.Look, result record.Result) paint.Ink {
	switch {
	case result.OK():
		return look.Success
	case result.Mark() == record.Failed.Mark():
		return look.Danger
	}
	return look.Warning
}

func markOfCriterion(look *paint.Look, criterion record.CriterionResult) string {
	id := visible.Line(locale.Name(criterion.ID))
	if criterion.Criterion == record.WholeRequest {
		id = locale.T("Request:")
	}
	return inkOf(look, criterion.Result).Of(criterion.Result.Mark()) + " " + paint.Bold.Of(id) + " "
}

// testsOf lists each once, however many checks ran it. A run in which it did not pass counts most.
func testsOf(criterion record.CriterionResult) (tests []record.Test) {
	place := map[string]int{}
	for _, test := range criterion.Tests {
		if i, isListed := place[test.Name]; !isListed {
			place[test.Name], tests = len(tests), append(tests, test)
		} else if test.Status != verdict.Passed {
			tests[i] = test
		}
	}
	return tests
}

func markOfTest(look *paint.Look, status verdict.Status) string {
	switch status {
	case verdict.Passed:
		return look.Success.Of("✓ ")
	case verdict.Failed:
		return look.Danger.Of("✗ ")
	case verdict.Skipped:
		return look.Warning.Of("○ ")
	}
	return look.Warning.Of("? ")
}

func (s *sheet) criteria(e record.Evidence) {
	if len(e.Criteria) > 0 {
		s.heading(locale.T("Criteria"))
	}
	for _, criterion := range e.Criteria {
		s.add(s.criterion(criterion, e.Checks))
		cells := slices.DeleteFunc(slices.Clone(criterion.Checks), func(i int) bool { return !e.Checks[i].Command.Cell })
		for _, i := range cells {
			s.add(indented{s.assertions(e.Checks[i]), "  "})
		}
		if len(cells) == 0 {
			s.add(indented{s.tests(criterion), "  "})
		}
		s.add(indented{scroll.Block(func(width int) []string { return proofOf(s.look, criterion, width) }), "  "})
	}
	if s.listKey != "" && slices.ContainsFunc(e.Criteria, func(c record.CriterionResult) bool { return c.Result == record.ToJudge }) {
		s.aside(locale.F("%s opens the list in which you tick what you have judged.", s.listKey))
	}
}

func (s *sheet) criterion(criterion record.CriterionResult, all []record.CheckResult) scroll.Section {
	mark := markOfCriterion(s.look, criterion)
	checks := make([]string, len(criterion.Checks))
	for i, check := range criterion.Checks {
		if checks[i] = locale.F("check %d", check+1); all[check].Command.Cell {
			checks[i] = locale.Count(record.Assertions(all[check].Command.Script), "assertion")
		}
	}
	tag := paint.Join(s.look.Muted.Of(" · "), inkOf(s.look, criterion.Result).Of(locale.T(string(criterion.Result))), s.look.Muted.Of(strings.Join(checks, locale.T(", "))))
	return scroll.Block(func(width int) []string {
		width = min(width, readingWidth) - s.look.Width(mark)
		return s.look.Hang(mark, endWith(s.look, s.look.Prose(wording.Criterion(criterion.Criterion), width), tag, width))
	})
}

// endWith sets a tag at the right end of the last line or, where there is no room, below it.
func endWith(look *paint.Look, lines []string, tag string, width int) []string {
	if last := len(lines) - 1; last >= 0 && look.Width(lines[last]+tag)+2 <= width {
		lines[last] = look.Spread(lines[last], tag, width)
		return lines
	}
	return append(lines, wrapColoured(paint.Spaces(width-look.Width(tag))+tag, width)...)
}

// tests names a few of a criterion's, those that say the most first, and counts the rest.
func (s *sheet) tests(criterion record.CriterionResult) scroll.Section {
	rank := func(test record.Test) int {
		switch {
		case test.Status != verdict.Passed:
			return 0
		case criterion.Seen != nil && criterion.Seen.Test == test.Name:
			return 1
		}
		return 2
	}
	tests := slices.SortedStableFunc(slices.Values(testsOf(criterion)), func(a, b record.Test) int { return rank(a) - rank(b) })
	shown := tests
	if len(tests) > testsShown+1 { // a count takes a line too
		shown = tests[:testsShown]
	}
	return scroll.Block(func(width int) (lines []string) {
		for _, test := range shown {
			lines = append(lines, markOfTest(s.look, test.Status)+s.look.CutStart(visible.Line(test.Name), width-2))
		}
		if rest := len(tests) - len(shown); rest > 0 {
			lines = append(lines, s.look.Muted.Of(s.look.Cut("… "+locale.F("and %d more", rest), width)))
		}
		return lines
	})
}

// proofOf says how one of a criterion's tests was seen to fail, or what is missing.
func proofOf(look *paint.Look, criterion record.CriterionResult, width int) []string {
	var lines []string
	if seen := criterion.Seen; seen != nil {
		how := howSeen(*seen)
		if len(testsOf(criterion)) > 1 {
			how += locale.T(": ") + seen.Test
		}
		lines = look.Muted.Wrap(how, width)
	}
	return append(lines, inkOf(look, criterion.Result).Wrap(locale.Stored(criterion.Detail), width)...)
}

func howSeen(seen record.Sighting) string {
	if seen.Break == nil {
		return locale.T("seen to fail on the old code")
	}
	return locale.F("seen to fail with %s broken", seen.Break.Place())
}
