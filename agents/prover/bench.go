package prover

import (
	"context"
	"os"
	"slices"
	"time"

	"teamtui/agents"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/exec/probes"
	"teamtui/exec/verdict"
)

const (
	// A trial that takes this much longer than the sound code's hangs. On the old code that is a proof, so it waits longer.
	hangFactor  = 4
	breakLeeway = 2 * time.Second
	oldLeeway   = 10 * time.Second
	firstLeeway = 2 * time.Minute // a fresh copy may have to build everything
	slowTrial   = 2 * time.Second // beyond which it pays to keep a build
)

// bench runs some tests of one check again and again.
type bench struct {
	lab *lab
	Check
	index int
	only  []verdict.Test
	way

	isChecked, isSound bool          // on the sound code
	keepsBuild         bool          // from one trial to the next
	usual              time.Duration // of a trial
	unrun              map[string][]int
	tried              map[record.Gap]verdict.Verdict
}

// way is what a bench's tests are run with.
type way struct {
	isSealed     bool // else they need what they were granted, and may not run broken code
	needsEarlier bool // they rest on what the checks before them leave behind
}

// ways puts the cheapest first.
func (b *bench) ways() []way {
	ways := []way{{isSealed: true}}
	if b.index > 0 {
		ways = append(ways, way{isSealed: true, needsEarlier: true})
	}
	if b.Reaches && len(b.lab.plan.Servers) == 0 { // or they would reach the server that has the sound code
		ways = append(ways, way{})
	}
	return ways
}

// check finds a way in which the tests pass on the sound code, and reports whether there is one.
func (b *bench) check(ctx context.Context) bool {
	if b.isChecked {
		return b.isSound
	}
	for _, b.way = range b.ways() {
		if b.isSealed {
			b.unrun, b.isSound = b.probe(ctx, b.lab.changes, b.only)
		}
		if b.isSound = b.isSound || b.passes(ctx); b.isSound {
			break
		}
	}
	if fresh := b.usual; b.isSound && b.isSealed && fresh > slowTrial {
		b.keepsBuild, b.lab.built = true, b
		if b.keepsBuild = b.passes(ctx) && b.usual < fresh/2; !b.keepsBuild {
			b.usual = fresh
		}
	}
	b.isChecked = ctx.Err() == nil
	return b.isSound
}

func (b *bench) passes(ctx context.Context) bool {
	v, ok := b.try(ctx, agents.Trial{Only: b.only, Timeout: firstLeeway + hangFactor*b.Elapsed}, nil, true)
	return ok && b.isAsBefore(v, b.only)
}

// isAsBefore reports whether the tests that passed in the check have passed again.
func (b *bench) isAsBefore(v verdict.Verdict, only []verdict.Test) bool {
	if only == nil {
		only = b.Verdict.Tests
	}
	passed := map[string]bool{}
	for _, name := range v.Named(verdict.Passed) {
		passed[name] = true
	}
	return !slices.ContainsFunc(only, func(test verdict.Test) bool { return test.Status == verdict.Passed && !passed[test.Name] })
}

// probe gives the changed lines that some of the tests do not run. It reports false where it cannot tell.
func (b *bench) probe(ctx context.Context, changes []patch.Change, only []verdict.Test) (unrun map[string][]int, ok bool) {
	folder, err := os.MkdirTemp("", "teamtui-probes-")
	if err != nil {
		return nil, false
	}
	defer os.RemoveAll(folder)
	inserted := probes.Insert(changes, folder)
	if len(inserted.Files) == 0 {
		return nil, false
	}
	v, ok := b.try(ctx, agents.Trial{Only: only, Folder: folder, Timeout: firstLeeway + hangFactor*b.Elapsed}, b.lab.layerOf(inserted.Files), !b.isChecked)
	if !ok || !b.isAsBefore(v, only) {
		return nil, false
	}
	return inserted.Unrun(), true
}

func (b *bench) onOldCode(ctx context.Context) (verdict.Verdict, bool) {
	b.lab.built = nil // a build of the new code could stand in for files that the old code lacks
	defer func() { b.lab.built = nil }()
	return b.try(ctx, agents.Trial{Only: b.only, Timeout: b.limit(oldLeeway)}, b.lab.plan.Old, false)
}

func (b *bench) onFault(ctx context.Context, f fault) (verdict.Verdict, bool) {
	if v, isTried := b.tried[f.gap()]; isTried {
		return v, true
	}
	v, ok := b.try(ctx, agents.Trial{Only: b.only, Timeout: b.limit(breakLeeway)}, b.lab.layerWith(f), false)
	if ok {
		b.tried[f.gap()] = v
	}
	return v, ok
}

func (b *bench) limit(leeway time.Duration) time.Duration {
	if b.keepsBuild && b.lab.built != b {
		leeway += firstLeeway
	}
	return leeway + hangFactor*max(b.usual, b.Elapsed)
}

// try reports false if the trial could not be run to its end. One that isUsual sets how long the others may take.
func (b *bench) try(ctx context.Context, trial agents.Trial, layer []patch.Change, isUsual bool) (verdict.Verdict, bool) {
	l := b.lab
	if !b.keepsBuild || l.built != b {
		l.site.ForgetCopy(b.Work.Run.Copy)
		l.altered = nil
	}
	l.built, l.altered = b, slices.Compact(slices.Sorted(slices.Values(append(l.altered, patch.Paths(layer)...))))
	trial.Sealed, trial.Before = b.isSealed, l.prelude(l.altered)
	for _, earlier := range l.plan.Checks[:b.index] {
		if b.needsEarlier {
			first := trial
			first.Work, first.Only, first.Timeout = earlier.Work, nil, trial.Timeout+hangFactor*earlier.Elapsed
			first.Work.Layer = layer
			_, _ = l.site.Try(ctx, first) // if it has left nothing, the check says so
		}
	}
	trial.Work = b.Work
	trial.Work.Layer = layer
	started := time.Now()
	v, err := l.site.Try(ctx, trial)
	if isUsual {
		b.usual = time.Since(started)
	}
	if err != nil && ctx.Err() == nil {
		l.say("could not run: %v", err)
	}
	return v, err == nil && ctx.Err() == nil
}

func (l *lab) layerWith(f fault) []patch.Change {
	return l.layerOf(map[string]string{f.Path: f.Apply(f.sound)})
}

func (l *lab) layerOf(files map[string]string) (layer []patch.Change) {
	for path, text := range files {
		before, exists := l.site.Read(path)
		layer = append(layer, patch.Change{Path: path, Before: before, After: text, Created: !exists})
	}
	return layer
}
