package prover

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/exec/breaks"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/verdict"
)

// After this many breaks that it has not noticed, it pays to find which lines a criterion's tests run.
const missesBeforeProbing = 3

// search is that for one criterion's proof.
type search struct {
	Criterion
	benches     []*bench
	passesOnOld bool // so the job has kept what it tests
	seen        *record.Sighting
	why         string // once it is given up

	changes  []patch.Change
	faults   []fault // still to try
	misses   int
	survived []fault // the subtle ones with which its tests passed

	isProbed bool
	unrun    map[string][]int // by its own tests, for the files in which that can be told
}

func (s *search) isOpen() bool { return s.seen == nil && s.why == "" }

// sight looks for one failure of each criterion's tests.
func sight(ctx context.Context, l *lab) (sightings []record.Sighting, unproven map[string]string) {
	searches := begin(ctx, l)
	tryOldCode(ctx, l, searches)
	for _, s := range searches {
		if s.isOpen() {
			s.chooseFaults(l)
		}
	}
	for ctx.Err() == nil && slices.ContainsFunc(searches, (*search).isOpen) {
		for _, s := range searches {
			if s.isOpen() {
				s.tryNext(ctx, l, searches)
			}
		}
	}
	unproven = map[string]string{}
	for _, s := range searches {
		switch {
		case s.seen != nil:
			sightings = append(sightings, *s.seen)
		case s.why != "":
			unproven[s.ID] = s.why
		default:
			unproven[s.ID] = record.OutOfTime
		}
	}
	return sightings, unproven
}

// begin gives each check one bench, with the tests of all its criteria, so that one trial can prove several.
func begin(ctx context.Context, l *lab) (searches []*search) {
	only := map[int][]verdict.Test{}
	for _, criterion := range l.plan.Criteria {
		for check, tests := range criterion.Tests {
			only[check] = append(only[check], tests...)
		}
	}
	for _, criterion := range l.plan.Criteria {
		s := &search{Criterion: criterion}
		for _, check := range slices.Sorted(maps.Keys(criterion.Tests)) {
			if b := l.bench(check, only[check]); b.check(ctx) {
				s.benches = append(s.benches, b)
			} else if whole := l.bench(check, nil); whole.check(ctx) { // its tests may rest on each other
				s.benches = append(s.benches, whole)
			}
		}
		if len(s.benches) == 0 && ctx.Err() == nil {
			s.why = record.NotRepeatable
		}
		searches = append(searches, s)
	}
	return searches
}

func tryOldCode(ctx context.Context, l *lab, searches []*search) {
	results := map[*bench]verdict.Verdict{}
	for _, s := range searches {
		s.passesOnOld = len(l.changes) == 0 && len(l.plan.Old) == 0
		for _, b := range s.benches {
			if len(l.plan.Old) == 0 || s.seen != nil {
				break
			}
			v, ok := results[b]
			if !ok {
				if v, ok = b.onOldCode(ctx); !ok {
					continue
				}
				results[b] = v
			}
			s.look(l, b, v, nil)
			s.passesOnOld = s.passesOnOld || b.isAsBefore(v, s.Tests[b.index])
		}
		if s.seen == nil && s.passesOnOld {
			l.say("%s passes on the old code too", s.ID)
		}
	}
	isReproduced := slices.ContainsFunc(searches, func(s *search) bool { return !s.IsInherited && s.seen != nil })
	// Where the job adds something too, that alone may keep all its tests from building on the old code.
	addsNothing := !slices.ContainsFunc(searches, func(s *search) bool { return !s.IsBug && !s.IsKept && !s.IsInherited })
	for _, s := range searches {
		isBug := s.IsBug || l.plan.IsBugFix && !isReproduced && !s.IsKept
		if s.isOpen() && s.passesOnOld && isBug && !s.IsInherited {
			s.why = record.BugNotShown
		} else if s.isOpen() && s.IsBug && !s.IsInherited && addsNothing && len(l.plan.Old) > 0 && ctx.Err() == nil {
			s.why = record.BugNotRun
		}
	}
}

// look takes a failure of one of the criterion's tests as its proof, if its cause counts.
func (s *search) look(l *lab, b *bench, v verdict.Verdict, broken *fault) {
	for _, test := range v.Tests {
		counts := test.Cause == verdict.Assertion || test.Cause == verdict.Crash && broken == nil
		if s.seen != nil || test.Status != verdict.Failed || !counts {
			continue
		}
		if !slices.ContainsFunc(s.Tests[b.index], func(own verdict.Test) bool { return own.Name == test.Name }) {
			continue
		}
		s.seen = &record.Sighting{Criterion: s.ID, Test: test.Name}
		if broken == nil {
			l.say("✓ %s: %s fails on the old code", s.ID, test.Name)
		} else {
			s.seen.Break = new(broken.gap())
			l.say("✓ %s: %s fails when %v", s.ID, test.Name, broken)
		}
	}
}

func (s *search) chooseFaults(l *lab) {
	if !l.site.Seals() {
		s.why = record.NoSandbox
		return
	}
	s.benches = slices.DeleteFunc(s.benches, func(b *bench) bool { return !b.isSealed })
	if len(s.benches) == 0 {
		s.why = record.NeedsGrants
		return
	}
	var text string
	var tests []verdict.Test
	for _, b := range s.benches {
		text, tests = text+l.textOf(b.index, s.Tests[b.index]), append(tests, s.Tests[b.index]...)
	}
	s.changes, s.faults = l.changes, slices.Clone(l.ownFaults())
	changesCode := slices.ContainsFunc(l.changes, func(change patch.Change) bool { return project.IsCode(change.Path) })
	// Moving code, or mending an import, leaves no changed line to break.
	onlyRewires := len(s.faults) == 0 && slices.ContainsFunc(l.changes, func(change patch.Change) bool { return change.From != "" || len(breaks.Lines(change)) > 0 })
	var more []patch.Change
	if s.IsInherited {
		more = asTheyAre(l.site, l.plan.Earlier)
	}
	if s.IsKept || !changesCode || onlyRewires {
		more = patch.Stacked(more, l.namedIn(text, tests))
	}
	if len(more) > 0 {
		s.changes = patch.Stacked(l.changes, more)
		s.faults = l.faultsOf(s.changes)
	}
	isUnreadProse := func(f fault) bool { return !project.IsCode(f.Path) && !strings.Contains(text, path.Base(f.Path)) }
	s.faults = slices.DeleteFunc(s.faults, isUnreadProse)
	if len(more) == 0 && len(s.benches) == 1 {
		s.dropUnrun(s.benches[0].unrun)
	}
}

func (s *search) dropUnrun(unrun map[string][]int) {
	s.faults = slices.DeleteFunc(s.faults, func(f fault) bool { return slices.Contains(unrun[f.Path], f.Line) })
}

// tryNext tries one break, for all the searches that have it before them.
func (s *search) tryNext(ctx context.Context, l *lab, all []*search) {
	isBluntNext := len(s.faults) > 0 && s.faults[0].Blunt && s.passesOnOld && len(s.survived) > 0
	isWorthProbing := s.misses == missesBeforeProbing && len(s.faults) > missesBeforeProbing
	if !s.isProbed && len(s.benches) == 1 && (isWorthProbing || isBluntNext) {
		s.unrun, _ = s.benches[0].probe(ctx, s.changes, s.Tests[s.benches[0].index])
		s.isProbed = true
		s.dropUnrun(s.unrun)
	}
	for len(s.faults) > 0 && s.isTooBlunt(l, s.faults[0]) {
		s.faults = s.faults[1:]
	}
	if len(s.faults) == 0 {
		s.why = s.whyNone()
		return
	}
	f, survives := s.faults[0], true
	s.misses++
	for _, b := range s.benches {
		v, _ := b.onFault(ctx, f)
		if !f.Blunt && slices.ContainsFunc(v.Tests, func(test verdict.Test) bool { return test.Cause == verdict.Assertion }) {
			l.checked[place{f.Path, f.Line}] = true
		}
		survives = survives && b.isAsBefore(v, s.Tests[b.index])
		for _, other := range all {
			mayUse := other == s || !f.Blunt // else its own subtler breaks come first
			if mayUse && other.isOpen() && slices.Contains(other.benches, b) && slices.ContainsFunc(other.faults, f.is) {
				other.look(l, b, v, &f)
			}
		}
	}
	if survives && !f.Blunt {
		s.survived = append(s.survived, f)
	}
	if s.faults = s.faults[1:]; s.seen == nil && ctx.Err() == nil {
		l.say("%s: no assertion fails when %v", s.ID, f)
	}
}

// isTooBlunt reports a break that nearly any test notices. That says little of tests which have let a subtler one through,
// on a line whose value no other test checks or, if they passed before the change too, on any line that they run.
func (s *search) isTooBlunt(l *lab, f fault) bool {
	return f.Blunt && slices.ContainsFunc(s.survived, func(subtle fault) bool {
		unrun, isKnown := s.unrun[subtle.Path]
		isSameLine := subtle.Path == f.Path && subtle.Line == f.Line
		if s.passesOnOld {
			return isSameLine || isKnown && !slices.Contains(unrun, subtle.Line)
		}
		return isSameLine && subtle.Telling && !l.checked[place{f.Path, f.Line}]
	})
}

func (f fault) is(other fault) bool {
	return f.Line == other.Line && f.Path == other.Path && f.Broken == other.Broken
}

func (s *search) whyNone() string {
	switch {
	case s.misses == 0:
		return record.NothingToBreak
	case s.passesOnOld:
		return record.NeverFails
	}
	return record.NoBreakNoticed
}
