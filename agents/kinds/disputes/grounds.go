package disputes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

// isFounded reports whether a dispute names a test, and quotes the human or the error of a test that cannot run.
func isFounded(s *engine.State, step team.Step, route team.Route, handoff record.Handoff) bool {
	if route.Evidence != team.OfDispute {
		return false
	}
	text := cmp.Or(s.Team.Sections(step, handoff.Prose)[route.When.Heading], handoff.Prose)
	until := cmp.Or(handoff.ID, s.Seq)
	failed := failedChecks(s, until)
	isNamed := func(name string) bool { return reply.Names(text, name) }
	names := testNames(s, failed)
	quotes := func(text string, sources []string) bool {
		return slices.ContainsFunc(sources, func(source string) bool { return reply.QuotesWordsOf(text, source) })
	}
	return slices.ContainsFunc(names, isNamed) && (quotes(text, humansWords(s, until)) || quotes(withoutNames(text, names), errorsOfBroken(failed)))
}

// withoutNames keeps the name of a test, which its output has too, from counting as a quote of its error.
func withoutNames(text string, names []string) string {
	for _, name := range slices.SortedFunc(slices.Values(names), func(a, b string) int { return len(b) - len(a) }) {
		if len(name) > 1 {
			text = strings.ReplaceAll(text, name, "…")
		}
	}
	return text
}

// askForGrounds says once what a dispute needs, to a role that would otherwise have done nothing.
func askForGrounds(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	route, p := step.RouteNeeding(team.OfDispute), s.Steps[step.Name]
	if p.Reminded || s.Job.Direct != "" || slices.ContainsFunc(draft.Changes, changesFile) || slices.ContainsFunc(draft.Commands, isSetUp) {
		return
	}
	if s.Team.Holds(*route.When, step, draft.Prose) && !isFounded(s, step, route, draft) {
		var tests []string
		for _, run := range failedChecks(s, s.Seq) {
			tests = append(tests, run.Outcome.Verdict.Named(verdict.Failed)...)
		}
		form.IsWork, form.Missing = true, append(form.Missing, brief.DisputeLacksGrounds(tests))
	}
}

func changesFile(change patch.Change) bool { return !change.Old().HasContentOf(change.New()) }
func isSetUp(command reply.Command) bool   { return !command.Check }

// failedChecks lists the job's checks that had failed at a moment.
func failedChecks(s *engine.State, until int) []*record.Run {
	runs := s.FinalRuns(s.Job.ID, func(run *record.Run) bool { return run.Kind == record.CheckRun && run.ID <= until })
	return slices.DeleteFunc(runs, func(run *record.Run) bool { return run.Outcome.Succeeded() })
}

var (
	nameParts = lazy.Regexp(`::| [›>] |/`)
	testCase  = lazy.Regexp(`\[.*\]$| \(.*\)$`)
)

// testNames lists what a role may call a failing test, or a file of tests that a role keeps.
func testNames(s *engine.State, failed []*record.Run) (names []string) {
	files := slices.DeleteFunc(s.Watched(), func(path string) bool { return s.Files[path].Keeper == "" })
	for _, run := range failed {
		for _, test := range run.Outcome.Verdict.Tests {
			if test.Status != verdict.Failed {
				continue
			}
			files = append(files, test.File)
			parts := nameParts().Split(testCase().ReplaceAllString(test.Name, ""), -1)
			for i, part := range parts {
				if i == len(parts)-1 || strings.HasPrefix(part, "Test") { // in Go, the function of a subtest
					names = append(names, part)
				}
			}
		}
	}
	for _, file := range files {
		name := path.Base(file)
		names = append(names, name, strings.TrimSuffix(name, path.Ext(name)))
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSuffix(name, "s"), "test") })
}

// humansWords lists the requests and messages up to a moment. Those of earlier jobs hold until they are taken back.
func humansWords(s *engine.State, until int) []string {
	words := []string{s.Job.Request}
	for _, file := range s.Job.Attached {
		words = append(words, file.Content)
	}
	for _, entry := range s.Entries {
		if entry.Kind == engine.HumanEntry && entry.ID <= until {
			words = append(words, entry.Text)
		}
	}
	return words
}

// errorsOfBroken lists the output of the checks in which a test did not get as far as the code. The request says nothing of those.
func errorsOfBroken(failed []*record.Run) (errors []string) {
	for _, run := range failed {
		tests := run.Outcome.Verdict.Tests
		broken := slices.DeleteFunc(slices.Clone(tests), func(test verdict.Test) bool { return test.Cause != verdict.SetUp })
		for _, test := range broken {
			errors = append(errors, test.Message)
		}
		if len(broken) > 0 || len(tests) == 0 {
			errors = append(errors, run.Outcome.Text)
		}
	}
	return errors
}
