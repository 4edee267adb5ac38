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
		b := l.bench(i, l.near(i))
		if !b.check(ctx) || !b.isSealed {
			return nil, true // its tests may be the very ones that cover a line
		}
		benches = append(benches, b)
	}
	slices.SortStableFunc(benches, func(a, b *bench) int { return cmp.Compare(a.usual, b.usual) })
	isGap := map[place]bool{}
	for _, change := range sources {
		for _, gap := range unrunIn(change, benches) {
			isGap[place{gap.Path, gap.Line}], gaps = true, append(gaps, gap)
		}
	}
	if len(gaps) > 0 {
		l.say("no test runs %s", phrase.Count(len(gaps), "changed line"))
	}
	survived, isCutShort := survivors(ctx, l, benches, isGap)
	isCutShort = isCutShort || len(gaps) > maxUnrun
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

func unrunIn(change patch.Change, benches []*bench) (gaps []record.Gap) {
	lines, isInTest := strings.Split(change.After, "\n"), testLines(change)
	for _, line := range benches[0].unrun[change.Path] {
		mayRun := func(b *bench) bool { return !slices.Contains(b.unrun[change.Path], line) }
		if !isInTest[line] && !slices.ContainsFunc(benches, mayRun) {
			gaps = append(gaps, record.Gap{Path: change.Path, Line: line, Code: phrase.Clip(strings.TrimSpace(lines[line-1]), maxLineShown)})
		}
	}
	return gaps
}

// survivors gives at most one for each line.
func survivors(ctx context.Context, l *lab, benches []*bench, isGap map[place]bool) (gaps []record.Gap, isCutShort bool) {
	for _, f := range l.ownFaults() {
		if !f.Telling || !l.needsTests(f.Path) || isGap[place{f.Path, f.Line}] {
			continue
		}
		if ctx.Err() != nil || len(gaps) == maxSurvived {
			return gaps, true
		}
		mayCatch := func(b *bench) bool {
			if slices.Contains(b.unrun[f.Path], f.Line) {
				return false
			}
			v, ok := b.onFault(ctx, f)
			return !ok || !b.isAsBefore(v, b.only)
		}
		if !slices.ContainsFunc(benches, mayCatch) {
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
