package prover

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"teamtui/agents"
	"teamtui/agents/record"
	"teamtui/exec/verdict"
)

// More would leave the machine nothing for the review's commands.
const maxAtOnce = 4

// tryAhead tries the first few faults at once, each in a copy of its own, so that onFault knows their results.
// It is for gaps alone: if trials disturb each other, a failure can hide a gap, but must not prove a criterion.
func (b *bench) tryAhead(ctx context.Context, faults []fault, isSettled func(fault) bool) {
	isKnown := func(f fault) bool {
		_, isTried := b.tried[f.gap()]
		return isTried || slices.Contains(b.unrun[f.Path], f.Line)
	}
	if !b.check(ctx) || b.way != (way{isSealed: true}) || b.keepsBuild || b.usual > slowTrial || isKnown(faults[0]) {
		return
	}
	var group sync.WaitGroup
	var mutex sync.Mutex
	found := map[record.Gap]verdict.Verdict{}
	room := min(maxAtOnce, runtime.NumCPU())
	for _, f := range faults {
		if room == 0 {
			break
		} else if isKnown(f) || isSettled(f) {
			continue
		}
		room--
		trial := agents.Trial{Work: b.Work, Only: b.only, Sealed: true, Timeout: b.limit(breakLeeway), Before: b.lab.prelude([]string{f.Path})}
		trial.Work.Run.Copy, trial.Work.Layer = fmt.Sprint(b.Work.Run.Copy, "-", room), b.lab.layerWith(f)
		group.Go(func() {
			defer b.lab.site.ForgetCopy(trial.Work.Run.Copy)
			if v, err := b.lab.site.Try(ctx, trial); err == nil {
				mutex.Lock()
				defer mutex.Unlock()
				found[f.gap()] = v
			}
		})
	}
	group.Wait()
	maps.Copy(b.tried, found)
}
