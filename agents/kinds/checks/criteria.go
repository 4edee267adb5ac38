package checks

import (
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/verdict"
)

// claim is a criterion with the tests that are offered for it.
type claim struct {
	reply.Criterion
	checks []int // indexes into the judged checks
	tests  []offered
	// isShared marks one whose tests all stand for another criterion too.
	isShared bool
}

type offered struct {
	record.Test
	check   int
	isNamed bool // for this criterion, and not just run by its check
}

// claimsOf gives each criterion its own tests. Without criteria, the job's tests stand for the request.
func claimsOf(s *engine.State, all []judged) []claim {
	criteria, written := stateOf(s).Criteria, make([]map[string]record.WrittenTest, len(all))
	for i, j := range all {
		written[i] = map[string]record.WrittenTest{}
		for _, test := range writtenIn(j.run) {
			for _, name := range test.Results {
				written[i][name] = test
			}
		}
	}
	if len(criteria) == 0 {
		return claimForRequest(s, all, written)
	}
	testable := stateOf(s).testable()
	claims := make([]claim, len(criteria))
	for n, criterion := range criteria {
		c := claim{Criterion: criterion}
		for i, j := range all {
			ids := slices.DeleteFunc(slices.Clone(j.check.Command.Criteria), func(id string) bool { return !isAmong(testable, id) })
			mayCover := j.claims() && slices.Contains(j.Covers, criterion)
			isImplied := mayCover && j.Kept && len(j.Covers) == 1 && len(j.check.Command.Criteria) == 0
			isGiven := isImplied || slices.ContainsFunc(j.check.Command.Criteria, criterion.Is)
			if !isGiven && !mayCover {
				continue
			}
			tests := testsFor(criterion, stateOf(s).Lists[criterion.ID], j, written[i], isGiven && len(ids) <= 1)
			if isGiven || len(tests) > 0 {
				c.checks = append(c.checks, i)
			}
			for _, test := range tests {
				test.check = i
				c.tests = append(c.tests, test)
			}
		}
		claims[n] = c
	}
	return shareOut(claims)
}

func isAmong(criteria []reply.Criterion, id string) bool {
	return slices.ContainsFunc(criteria, func(criterion reply.Criterion) bool { return criterion.Is(id) })
}

// testsFor finds a criterion's tests in a check: by their names, their sources or the tester's list, and all if the check lends them.
func testsFor(criterion reply.Criterion, list string, j judged, written map[string]record.WrittenTest, lendsAll bool) (found []offered) {
	// Where the team wrote tests, the older ones beside them are not what it offers.
	isOffered := func(test verdict.Test) bool {
		_, isWritten := written[test.Name]
		return isWritten || len(written) == 0
	}
	isInName := func(test verdict.Test) bool {
		return isOffered(test) && !test.Script && criterion.IsMentionedIn(test.Name)
	}
	if slices.ContainsFunc(j.tests(), isInName) {
		list = "" // which is then mere prose, and any word of it may be the title of a test
	}
	listed := listedIn(list, j.tests())
	for _, test := range j.tests() {
		source := written[test.Name]
		// A table's source names the criteria of all its rows, and a list may name a whole file. So a test's own name comes first.
		isFree := test.Script || !isOffered(test) || len(reply.Mentioned(test.Name)) == 0
		isNamed := isInName(test) || isFree && (listed[test.Name] || slices.Contains(source.Criteria, criterion.ID))
		if isNamed || lendsAll && isOffered(test) {
			found = append(found, offered{Test: record.Test{Test: test, Line: source.Line}, isNamed: isNamed})
		}
	}
	return found
}

// listedIn finds the tests that some lines name or, failing that, whose group or file they name.
func listedIn(lines string, tests []verdict.Test) map[string]bool {
	listed := map[string]bool{}
	for depth := 1; depth <= 3 && len(listed) == 0 && lines != ""; depth++ {
		for _, test := range tests {
			if parts := partsOf(test.Name); depth <= len(parts) && holdsWord(lines, parts[len(parts)-depth]) {
				listed[test.Name] = true
			}
		}
	}
	return listed
}

// partsOf splits a test's name into its file, its groups and itself, without its parameters.
func partsOf(name string) []string {
	if strings.Contains(name, " > ") {
		return strings.Split(name, " > ")
	}
	name, _, _ = strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, " (")
	if strings.Contains(name, "::") {
		return strings.Split(name, "::")
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '/' })
	if last := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, "Test") }); last >= 0 && strings.Contains(name, parts[last]+"/") {
		_, subtest, _ := strings.Cut(name, parts[last]+"/")
		return []string{parts[last], parts[last] + "/" + subtest} // a subtest of Go's, whose own name may be any word
	}
	return parts
}

func holdsWord(text, word string) bool {
	isWord := func(r rune) bool {
		return r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	for rest := text; word != ""; {
		before, after, found := strings.Cut(rest, word)
		if !found {
			break
		}
		if strings.TrimRightFunc(before, isWord) == before && strings.TrimLeftFunc(after, isWord) == after {
			return true
		}
		rest = rest[len(before)+1:]
	}
	return false
}

// shareOut leaves each test to one criterion: that which names it, and of several that with the fewest tests. A tie leaves it to none.
func shareOut(claims []claim) []claim {
	type bid struct {
		claim, weakness int
		isTied          bool
	}
	const unnamed = 1 << 20
	best := map[string]bid{}
	for i, c := range claims {
		for _, test := range c.tests {
			own := bid{claim: i, weakness: len(c.tests)}
			if !test.isNamed {
				own.weakness += unnamed
			}
			switch other, exists := best[test.Name]; {
			case c.IsForHuman():
			case !exists || own.weakness < other.weakness:
				best[test.Name] = own
			case own.weakness == other.weakness && other.claim != i:
				best[test.Name] = bid{other.claim, other.weakness, true}
			}
		}
	}
	for i, c := range claims {
		had := len(c.tests)
		claims[i].tests = slices.DeleteFunc(c.tests, func(test offered) bool {
			winner := best[test.Name]
			return !c.IsForHuman() && (winner.claim != i || winner.isTied)
		})
		claims[i].isShared = had > 0 && len(claims[i].tests) == 0
	}
	return claims
}

// claimForRequest takes the tests of the job's own checks, and those that it added to a suite.
func claimForRequest(s *engine.State, all []judged, written []map[string]record.WrittenTest) []claim {
	c, changed := claim{Criterion: record.WholeRequest}, changedPaths(s)
	isReview, isListed := len(engine.View[record.UnderReview](s)) > 0, map[string]bool{}
	for i, j := range all {
		isOwn, had := j.claims() && j.Job == s.Job.ID, len(c.tests)
		for _, test := range j.tests() {
			source, isWritten := written[i][test.Name]
			isAdded := (source.IsNew || isReview) && slices.Contains(changed, source.File) && test.Status != verdict.Skipped
			if !isListed[test.Name] && (isAdded || isOwn && (isWritten || len(written[i]) == 0)) {
				isListed[test.Name] = true // a suite may run it again
				c.tests = append(c.tests, offered{Test: record.Test{Test: test, Line: source.Line}, check: i})
			}
		}
		if isOwn || len(c.tests) > had {
			c.checks = append(c.checks, i)
		}
	}
	if len(c.checks) == 0 {
		return nil
	}
	return []claim{c}
}

// standing is a criterion's result before any proof. Unproven without a detail means that only the proof is missing.
func (c claim) standing(all []judged) (result record.Result, detail string) {
	if c.IsForHuman() {
		return record.ToJudge, ""
	}
	if len(c.checks) == 0 {
		return record.NoCheck, ""
	}
	for _, i := range c.checks {
		// Another test's failure does not fail this criterion, though it fails the work.
		hasOwnResults := all[i].Result == record.Failed && !all[i].run.Outcome.Verdict.Partial && slices.ContainsFunc(c.tests, func(test offered) bool { return test.check == i })
		if !all[i].Result.OK() && all[i].Result != record.TestsGone && !hasOwnResults {
			return all[i].Result, ""
		}
	}
	has := func(status verdict.Status) bool {
		return slices.ContainsFunc(c.tests, func(test offered) bool { return test.Status == status })
	}
	switch {
	case all[c.checks[0]].isLent(): // a cell's assertions are about data, and there is no code under them to break
		return record.Passed, ""
	case has(verdict.Failed):
		return record.Failed, ""
	case len(c.tests) == 0 && !all[c.checks[0]].run.Outcome.Verdict.IsItemised():
		return record.Unproven, record.EarlierRelease
	case c.isShared:
		return record.NoCheck, "its tests stand for another criterion too"
	case !has(verdict.Passed):
		return record.NoCheck, "no test of its check is named or listed for it"
	}
	return record.Unproven, ""
}
