package checks

import (
	"cmp"
	"fmt"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/project"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

// judged is a check with its result, and the run that this rests on, if any.
type judged struct {
	check
	record.CheckResult
	run *record.Run
}

func (j judged) tests() []verdict.Test {
	if j.run == nil {
		return nil
	}
	return j.run.Outcome.Verdict.Tests
}

// judgeAll leaves out a suite that turns out to have no tests, before or after the change. That says nothing about the work.
func judgeAll(s *engine.State) (all []judged) {
	ranNoTests := func(run *record.Run) bool { return run != nil && run.Outcome.Verdict.Status == verdict.NoTests }
	for _, c := range stateOf(s).Checks {
		if run := s.Run(c.Run); c.claims() || !ranNoTests(run) || !ranNoTests(baselineOf(s, run)) {
			all = append(all, judged{c, resultOf(s, c), run})
		}
	}
	requireWritten(s, all)
	return all
}

func resultOf(s *engine.State, c check) record.CheckResult {
	run := s.Run(c.Run)
	if run == nil {
		return record.CheckResult{Command: c.Command, Result: record.NotRun, OfFinding: c.OfFinding}
	}
	o := run.Outcome
	r := record.CheckResult{Command: c.Command, Result: record.Failed, Detail: o.Summary(), Output: o.Text, OfFinding: c.OfFinding}
	if c.OfFinding {
		resultOfFinding(s, o, &r)
		return r
	}
	r.Skipped = slices.DeleteFunc(slices.Clone(o.Verdict.Tests), func(test verdict.Test) bool { return test.Status != verdict.Skipped })
	rewritten := slices.DeleteFunc(slices.Clone(o.Changed), func(path string) bool { return !project.IsSource(path) })
	switch {
	case len(o.Touched) > 0:
		r.Result, r.Detail = record.Void, "the check changed an approved test"
	case o.Ending != "" && o.Ending != record.TimedOut:
		r.Result = record.NotRun
	case len(rewritten) > 0 && o.Succeeded() && !c.Suite: // the repository's own tests may generate or format code
		r.Result, r.Detail = record.Void, "the check itself changed "+phrase.Listed(rewritten)
	case o.RanOn != s.Fingerprint:
		r.Result, r.Detail = record.Stale, "files changed after it ran"
	case o.Verdict.Status == verdict.NoTests && c.claims():
		r.Result = record.NoTests
	case o.Ending == "" && !c.isLent():
		compare(s, c, run, &r)
	case o.Succeeded():
		r.Result = record.Passed
	}
	return r
}

// compare tells a run's new failures from those that come and go, and a suite's from those that were there before.
func compare(s *engine.State, c check, run *record.Run, r *record.CheckResult) {
	now, baseline := run.Outcome.Verdict, baselineOf(s, run)
	var steady []verdict.Test
	r.Flaky, steady = flakyIn(s, run)
	switch now.Tests = steady; {
	case run.Outcome.Succeeded():
		r.Result = record.Passed
	case c.Suite && baseline != nil && baseline.Outcome.Verdict.Status == verdict.Failed && !c.claims():
		// A check for the request gets no such excuse: a test that failed before may be the very one that it is about.
		r.Result, r.Detail = againstBaseline(baseline.Outcome.Verdict, now, len(r.Flaky) > 0)
	case len(r.Flaky) > 0 && !now.Partial && len(now.Named(verdict.Failed)) == 0:
		r.Result = record.NoNewFailures
	case c.Suite && baseline != nil && len(now.Named(verdict.Failed)) > 0:
		_, r.Detail = againstBaseline(baseline.Outcome.Verdict, now, false)
	}
	if len(r.Flaky) > 0 && r.Result.OK() {
		if r.Detail = "flaky, having both failed and passed on these files: " + phrase.Listed(r.Flaky); c.claims() {
			r.Result, r.Detail = record.Flaky, "both failed and passed on these files: "+phrase.Listed(r.Flaky)
			r.Output = s.Run(run.Again).Outcome.Text // which shows the failure
		}
	}
	if c.Suite && baseline != nil && (r.Result.OK() || now.Status == verdict.NoTests) {
		noteGone(s, baseline.Outcome.Verdict, run.Outcome.Verdict, r)
	}
}

// flakyIn parts a run's tests into those that did otherwise in the run before it, on the same files, and the rest.
func flakyIn(s *engine.State, run *record.Run) (flaky []string, steady []verdict.Test) {
	first := s.Run(run.Again)
	if first == nil || first.Outcome.RanOn != run.Outcome.RanOn {
		return nil, run.Outcome.Verdict.Tests
	}
	before := statuses(first.Outcome.Verdict)
	for _, test := range run.Outcome.Verdict.Tests {
		was := before[test.Name]
		if was == verdict.Failed && test.Status == verdict.Passed || was == verdict.Passed && test.Status == verdict.Failed {
			flaky = append(flaky, test.Name)
		} else {
			steady = append(steady, test)
		}
	}
	if len(flaky) == 0 && run.Outcome.Succeeded() { // what failed has no name now, such as a build
		flaky = first.Outcome.Verdict.Named(verdict.Failed)
	}
	return flaky, steady
}

func statuses(v verdict.Verdict) map[string]verdict.Status {
	byName := make(map[string]verdict.Status, len(v.Tests))
	for _, test := range v.Tests {
		byName[test.Name] = test.Status
	}
	return byName
}

func againstBaseline(before, now verdict.Verdict, hasFlaky bool) (result record.Result, detail string) {
	old, fresh, sure := verdict.Compare(before, now)
	both := fmt.Sprintf("%s failed before the change too: %s", phrase.Count(len(old), "test"), phrase.Listed(old))
	// A script has one name for whatever goes wrong in it.
	isOpaque := slices.ContainsFunc(now.Tests, func(test verdict.Test) bool { return test.Script && test.Status == verdict.Failed })
	switch {
	case len(fresh) > 0 && len(old) > 0:
		return record.Failed, "new failures: " + phrase.Listed(fresh) + "; " + both
	case len(fresh) > 0:
		return record.Failed, "new failures: " + phrase.Listed(fresh)
	case !isOpaque && (sure || hasFlaky && !now.Partial):
		return record.NoNewFailures, both
	}
	return record.FailedBefore, "it failed before the change too, so a new failure could be hiding"
}

// requireWritten fails a passed check unless every test that its author wrote has run, in it or in another.
func requireWritten(s *engine.State, all []judged) {
	passed, isOpaque, excused := map[string]bool{}, false, excusedSkips(s, all)
	for _, j := range all {
		if j.claims() && !j.Result.OK() {
			return // its tests are missing for a reason that is reported already
		}
		today := statuses(verdict.Verdict{Tests: j.tests()})
		for _, test := range writtenIn(j.run) {
			key := placeOf(test)
			hasPassed := func(name string) bool { return today[name] == verdict.Passed || excused[name] }
			passed[key] = passed[key] || len(test.Results) > 0 && !slices.ContainsFunc(test.Results, func(name string) bool { return !hasPassed(name) })
			passed[test.File] = passed[test.File] || len(test.Results) > 0
		}
		isOpaque = isOpaque || j.claims() && slices.ContainsFunc(j.tests(), func(test verdict.Test) bool { return test.Script })
	}
	for i, j := range all {
		var missing []string
		for _, test := range writtenIn(j.run) {
			file := s.Files[test.File]
			isAuthors := j.claims() && file.Handoff > j.Job && cmp.Or(file.Keeper, file.Role) == j.Role
			// A script may run a file's tests without a word of them.
			if isAuthors && !passed[placeOf(test)] && (passed[test.File] || !isOpaque) {
				missing = append(missing, test.Name)
			}
		}
		if len(missing) == 0 && j.claims() {
			missing = skippedInNewFiles(s, j, excused)
		}
		if len(missing) > 0 {
			all[i].Result, all[i].Detail = record.NoTests, "written, but skipped or not run: "+phrase.Listed(missing)
			return
		}
	}
}

// excusedSkips names the skipped tests that another check has passed, or that were skipped before the job too, as a row of a table may be.
func excusedSkips(s *engine.State, all []judged) map[string]bool {
	excused := map[string]bool{}
	if !slices.ContainsFunc(all, func(j judged) bool { return len(j.Skipped) > 0 }) {
		return excused
	}
	for _, j := range all {
		if j.run == nil {
			continue
		}
		names := j.run.Outcome.Verdict.Named(verdict.Passed)
		if baseline := baselineOf(s, j.run); baseline != nil {
			names = append(names, baseline.Outcome.Verdict.Named(verdict.Skipped)...)
		}
		for _, name := range names {
			excused[name] = true
		}
	}
	return excused
}

// skippedInNewFiles also finds a test whose name is made at run time.
func skippedInNewFiles(s *engine.State, j judged, excused map[string]bool) (names []string) {
	for _, test := range j.Skipped {
		if file := s.Files[test.File]; file.Created && file.Handoff > j.Job && cmp.Or(file.Keeper, file.Role) == j.Role && !excused[test.Name] {
			names = append(names, test.Name)
		}
	}
	return names
}

func placeOf(test record.WrittenTest) string {
	return fmt.Sprint(test.File, ":", test.Line, " ", test.Name)
}

func writtenIn(run *record.Run) []record.WrittenTest {
	if run == nil {
		return nil
	}
	return run.Outcome.Written
}
