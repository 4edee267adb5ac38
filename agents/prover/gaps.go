package prover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"teamtui/agents/record"
	"teamtui/exec/breaks"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

const (
	// A check that takes longer runs only the tests near the change.
	slowCheck   = 5 * time.Second
	maxUnrun    = 200
	maxSurvived = 20
)

// findGaps lists the changed lines that no test runs, and the breaks that none catches.
func findGaps(ctx context.Context, l *lab) (gaps []record.Gap, isCutShort bool) {
	sources, _ := patch.Split(l.changes, func(change patch.Change) bool { return l.needsTests(change.Path) && len(breaks.Lines(change)) > 0 })
	if len(sources) == 0 {
		return nil, false
	}
	var benches []*bench
	for i := range l.plan.Checks {
		benches = append(benches, l.bench(i, l.near(i)))
	}
	slices.SortStableFunc(benches, func(a, b *bench) int { return cmp.Compare(a.Elapsed, b.Elapsed) })
	// A slower check is tried only on what the quicker ones miss. One that cannot be tried may be the very one that covers a line.
	mayCover := func(covers func(*bench) bool) bool {
		return slices.ContainsFunc(benches, func(b *bench) bool {
			canTell := b.check(ctx) && b.isSealed
			isCutShort = isCutShort || !canTell
			return !canTell || covers(b)
		})
	}
	isGap := map[place]bool{}
	for _, change := range sources {
		for _, gap := range unrunIn(change, mayCover) {
			isGap[place{gap.Path, gap.Line}], gaps = true, append(gaps, gap)
		}
	}
	if len(gaps) > 0 {
		l.say("no test runs %s", phrase.Count(len(gaps), "changed line"))
	}
	survived, hasMore := survivors(ctx, benches[0], mayCover, isGap)
	isCutShort = isCutShort || hasMore || len(gaps) > maxUnrun
	gaps = append(gaps[:min(len(gaps), maxUnrun)], survived...)
	slices.SortFunc(gaps, func(a, b record.Gap) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return gaps, isCutShort
}

func (l *lab) needsTests(path string) bool {
	return project.IsSource(path) && !slices.Contains(l.plan.Borrowed, path)
}

type place struct {
	path string
	line int
}

// anyBench reports whether something holds for one of the checks.
type anyBench func(func(*bench) bool) bool

func unrunIn(change patch.Change, mayCover anyBench) (gaps []record.Gap) {
	lines, isInTest := strings.Split(change.After, "\n"), testLines(change)
	for _, line := range breaks.Lines(change) {
		mayRun := func(b *bench) bool { return !slices.Contains(b.unrun[change.Path], line) }
		if !isInTest[line] && !mayCover(mayRun) {
			gaps = append(gaps, record.Gap{Path: change.Path, Line: line, Code: phrase.Clip(strings.TrimSpace(lines[line-1]), maxLineShown)})
		}
	}
	return gaps
}

// survivors gives at most one for each line.
func survivors(ctx context.Context, quickest *bench, mayCover anyBench, isGap map[place]bool) (gaps []record.Gap, isCutShort bool) {
	l := quickest.lab
	if !l.site.Seals() {
		return nil, true
	}
	faults := slices.DeleteFunc(slices.Clone(l.ownFaults()), func(f fault) bool { return !f.Telling || !l.needsTests(f.Path) })
	isSettled := func(f fault) bool { return isGap[place{f.Path, f.Line}] }
	for i, f := range faults {
		if isSettled(f) {
			continue
		}
		if ctx.Err() != nil || len(gaps) == maxSurvived {
			return gaps, true
		}
		quickest.tryAhead(ctx, faults[i:], isSettled)
		mayCatch := func(b *bench) bool {
			if slices.Contains(b.unrun[f.Path], f.Line) {
				return false
			}
			v, ok := b.onFault(ctx, f)
			return !ok || !b.isAsBefore(v, b.only)
		}
		if !mayCover(mayCatch) {
			l.say("no test notices when %v", f)
			isGap[place{f.Path, f.Line}], gaps = true, append(gaps, f.gap())
		}
	}
	return gaps, ctx.Err() != nil
}

// near narrows a slow check to the tests that the job wrote, and those beside a changed file or named after one.
func (l *lab) near(check int) (tests []verdict.Test) {
	c, isNear := l.plan.Checks[check], map[string]bool{}
	if c.Elapsed < slowCheck {
		return nil
	}
	for _, test := range c.Verdict.Tests {
		if _, isKnown := isNear[test.File]; !isKnown {
			isNear[test.File] = slices.Contains(l.plan.Tests, test.File) || slices.ContainsFunc(l.changes, func(change patch.Change) bool {
				return isNamedAfter(test.File, change.Path) || test.File != "" && path.Dir(test.File) == path.Dir(change.Path)
			})
		}
		if isNear[test.File] {
			tests = append(tests, test)
		}
	}
	return tests
}
