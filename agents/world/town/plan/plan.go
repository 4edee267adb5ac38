// Package plan reads a resident's day as a person or a model writes it, in English or Chinese:
// "8 Bakery baking; 10:30 Green; home at 6pm". Times are minutes since midnight.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	// Hour is in minutes, like every time here.
	Hour = 60
	// Stay is the place of a step that names none.
	Stay = -1

	mostSteps    = 24
	longestDoing = 40
)

// Step says where to be from a time on.
type Step struct {
	At    int    `json:"t"`
	Place int    `json:"p"`
	Doing string `json:"d,omitempty"`
}

// Reader reads the plans of one resident.
type Reader struct {
	Places *Places
	Home   int
	// From and Until are the day's hours, by which "2" is two in the afternoon. Now is the time of a first step that gives none.
	From, Until, Now int
}

var (
	clauseEnd = lazy.Regexp(`[,、。]|\.\s`)
	numbering = lazy.Regexp(`^\s*(?:\d+[.)]\s+|[-*•]\s*)`)
	// joints are what is left around an activity once its time and place are cut out.
	joints = lazy.Regexp(`(?i)^(?:[\s\pP|>→]|(?:at|to|then|and|from)\b|然后)+|(?:[\s,.:(|、。–—-]|\b(?:at|from))+$`)
	// wayThere is what stands before a place.
	wayThere = lazy.Regexp(`(?i)(?:\s|\b(?:go|walk|head|back|at|in|on|to|the)\b|前往|在|去|到|回)+$`)
)

// Read gives the steps in order of time. It leaves out those that name neither a time nor a place.
func (r Reader) Read(text string) (steps []Step) {
	next := r.Now
	for _, entry := range entries(text) {
		at, rest, hasTime := cutTime(entry, r.From, r.Until)
		place, rest := r.Places.cut(rest, r.Home)
		if !hasTime && place == Stay || len(steps) == mostSteps {
			continue
		}
		if !hasTime {
			at = next
		}
		next = at + Hour
		doing := phrase.OneLine(joints().ReplaceAllString(rest, ""))
		steps = append(steps, Step{at, place, phrase.Clip(doing, longestDoing)})
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.At, b.At) })
	return steps
}

// entries cuts at line ends and semicolons, and at a comma or a full stop between two times.
func entries(text string) (all []string) {
	for line := range strings.FieldsFuncSeq(width.Fold.String(text), func(r rune) bool { return r == '\n' || r == ';' }) {
		entry, hasTime := "", false
		for _, clause := range clauseEnd().Split(numbering().ReplaceAllString(line, ""), -1) {
			_, _, isTimed := cutTime(clause, 0, 0)
			if isTimed && hasTime {
				all, entry = append(all, entry), ""
			}
			entry, hasTime = entry+" "+clause, hasTime || isTimed
		}
		all = append(all, entry)
	}
	return all
}

// Change lays new steps over a plan. The old steps go on from an hour after the last new one.
func Change(old, steps []Step) []Step {
	if len(steps) == 0 {
		return old
	}
	before := slices.DeleteFunc(slices.Clone(old), func(step Step) bool { return step.At >= steps[0].At })
	after := slices.DeleteFunc(slices.Clone(old), func(step Step) bool { return step.At < steps[len(steps)-1].At+Hour })
	changed := slices.Concat(before, steps, after)
	return changed[:min(len(changed), 2*mostSteps)]
}

// Within keeps the steps of a span of time. The one that is under way at its start begins there.
func Within(steps []Step, from, until int) (kept []Step) {
	for _, step := range steps {
		step.At = max(step.At, from)
		if last := len(kept) - 1; last >= 0 && kept[last].At == step.At {
			if step.Place == Stay {
				step.Place = kept[last].Place
			}
			kept = kept[:last]
		}
		if step.At < until {
			kept = append(kept, step)
		}
	}
	return kept
}

// Write gives a plan as Read takes it.
func (p *Places) Write(steps []Step) string {
	written := make([]string, len(steps))
	for i, step := range steps {
		place := ""
		if step.Place != Stay {
			place = p.names[step.Place]
		}
		written[i] = phrase.OneLine(fmt.Sprintf("%s %s %s", Clock(step.At), place, step.Doing))
	}
	return strings.Join(written, "; ")
}
