package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/exec/patch"
	"teamtui/internal/locale"
)

var errEntangled = locale.Errorf("the team's change cannot be told apart from your uncommitted work on it; commit that file yourself")

// result is what the steps so far make of a path.
type result struct {
	version
	entangled bool   // a step did not fit, and version means nothing
	origin    string // the path that it was renamed from, at first
}

// carry plays the writes onto the files of HEAD or of the index, which may differ from those that the team saw.
func (k *work) carry(ctx context.Context, base versions) map[string]result {
	results, later := map[string]result{}, maps.Clone(k.byPath)
	for path := range k.byPath {
		results[path] = result{version: base[path]}
	}
	for _, write := range k.writes {
		for _, s := range write {
			// The file was then as base has it, so base has settled all that came before.
			if have := base[s.Path]; have.blob == s.old.blob && (results[s.Path].blob != have.blob || results[s.Path].entangled) {
				results[s.Path] = result{version: version{modeAfterUndo(s, have, results[s.Path].version), have.blob}}
			}
		}
		nexts := make([]result, len(write))
		for i, s := range write {
			later[s.Path] = later[s.Path][1:]
			nexts[i] = k.carryStep(ctx, s, later[s.Path], base[s.Path], results)
		}
		for i, s := range write {
			results[s.Path] = nexts[i]
		}
	}
	return results
}

// modeAfterUndo keeps a mode that the team gave, if the file still has it.
func modeAfterUndo(s *step, have, sofar version) string {
	if have.exists() && sofar.exists() && s.old.mode == sofar.mode {
		return sofar.mode
	}
	return have.mode
}

func (k *work) carryStep(ctx context.Context, s *step, later []*step, base version, results map[string]result) result {
	sofar := results[s.Path]
	if s.Deleted {
		return result{}
	}
	if s.Created && sofar.exists() && sofar.blob != s.next.blob {
		if text, isText := k.text(ctx, sofar.version); isText && text == "" { // as git add --intent-to-add leaves it
			sofar = result{}
		}
	}
	old, from := s.old, sofar
	switch {
	case s.source == nil:
	case k.hasRename(ctx, s, base, results[s.source.Path]):
		old, from = s.source.old, result{version: base}
		sofar = from
	case !s.Created || !sofar.exists():
		old, from = s.source.old, results[s.source.Path]
		from.origin = cmp.Or(from.origin, s.source.Path)
	}
	mode := k.modeOnto(s, old, from.version)
	if base.blob == s.next.blob && (from.entangled || from.blob != old.blob) {
		return result{version: version{k.modeOnto(s, s.old, base), base.blob}, origin: from.origin}
	}
	if !from.entangled {
		if len(later) > 0 && s.source == nil && !s.Created && k.lacks(ctx, later[0].old, s.old, s.next) {
			return result{version: version{mode, from.blob}, origin: from.origin} // the human undid it before the next step
		}
		if blob, ok := k.merge(ctx, old, from.version, s.next); ok {
			return result{version: version{mode, blob}, origin: from.origin}
		}
	}
	if !sofar.entangled && sofar.blob == base.blob && k.isSuperseded(ctx, s, later, base) {
		return sofar
	}
	return result{version: s.next, entangled: true, origin: from.origin}
}

// hasRename reports whether base has the renamed file under its new name already. The old name may hold another file by now.
func (k *work) hasRename(ctx context.Context, s *step, base version, source result) bool {
	if !base.exists() || base.blob == s.old.blob || source.blob == s.source.old.blob && !source.entangled {
		return false
	}
	if source.entangled {
		source = result{}
	}
	texts, ok := k.allText(ctx, s.source.old, base, source.version)
	return ok && distance(texts[0], texts[1]) < distance(texts[0], texts[2])
}

// modeOnto is the mode that a step from old gives to a file that has another history.
func (k *work) modeOnto(s *step, old, onto version) string {
	switch {
	case s.next.mode != "" && (s.next.mode != old.mode || !onto.exists()):
		return s.next.mode
	case onto.exists() && (onto.isFile() || !s.next.isFile()):
		return onto.mode
	case s.AfterMode == 0 && patch.IsScript(s.After) && k.hasModes:
		return executableMode
	}
	return plainMode
}

// merge gives the blob that the change from old to next makes of onto.
func (k *work) merge(ctx context.Context, old, onto, next version) (string, bool) {
	switch {
	case onto.exists() != old.exists() || onto.isFile() != old.isFile():
		return next.blob, onto.blob == next.blob
	case onto.blob == old.blob || onto.blob == next.blob:
		return next.blob, true
	case old.blob == next.blob && old.isFile() == next.isFile():
		return onto.blob, true
	}
	texts, ok := k.allText(ctx, old, onto, next)
	if !ok {
		return "", false
	}
	before, ours, after := texts[0], texts[1], texts[2]
	merged, ok := patch.MergeStrictly(before, ours, after)
	// Among repeated lines, a change that is there already can fit a second time. That leads away from its result.
	if !ok || distance(merged, after) > distance(ours, after) || movesUncommitted(before, ours, after, merged) {
		return "", false
	}
	return k.storeText(ctx, merged), true
}

func distance(from, to string) (bytes int) {
	for _, edit := range udiff.Lines(from, to) {
		bytes += edit.End - edit.Start + len(edit.New)
	}
	return bytes
}

// movesUncommitted reports a line of the human's that is in merged because the team moved it.
func movesUncommitted(before, committed, after, merged string) bool {
	count := func(text string) map[string]int {
		counts := map[string]int{}
		for line := range strings.Lines(text) {
			counts[strings.TrimSpace(line)]++
		}
		return counts
	}
	was, has, is := count(before), count(committed), count(after)
	for line := range count(merged) {
		if line != "" && has[line] == 0 && is[line] <= was[line] {
			return true
		}
	}
	return false
}

// lacks reports whether a file has nothing of the change from old to next, and has old's lines in its place.
func (k *work) lacks(ctx context.Context, file, old, next version) bool {
	if old.blob == next.blob || file.blob == next.blob {
		return false
	} else if file.blob == old.blob {
		return true
	}
	texts, ok := k.allText(ctx, file, old, next)
	if !ok || !file.exists() || !old.exists() {
		return false
	}
	reverted, ok := patch.MergeStrictly(texts[2], texts[0], texts[1])
	return ok && reverted == texts[0]
}

// isSuperseded reports whether base has what became of a step: it agrees with
// some later state of the file wherever the step, or what followed, made a difference.
func (k *work) isSuperseded(ctx context.Context, s *step, later []*step, base version) bool {
	states := []version{s.next}
	for _, next := range later {
		states = append(states, next.old, next.next)
	}
	if s.Created { // for an edit this would not tell the human's commit of it from another branch
		states = append(states, *k.onDisk[s.Path])
	}
	return base.exists() && slices.ContainsFunc(states, func(state version) bool {
		if state.blob == base.blob || !state.exists() {
			return state.exists()
		}
		texts, ok := k.allText(ctx, state, base, s.old, s.next)
		if !ok {
			return false
		}
		toOld, toNext := udiff.Lines(texts[0], texts[2]), udiff.Lines(texts[0], texts[3])
		return !slices.ContainsFunc(udiff.Lines(texts[0], texts[1]), func(edit udiff.Edit) bool {
			return patch.Collides(edit, toOld) && !slices.Contains(toNext, edit)
		})
	})
}

// isUndone reports whether the file on disk has nothing of what the team's work makes of HEAD's.
func (k *work) isUndone(ctx context.Context, path string, head version, r result) bool {
	disk := *k.onDisk[path]
	switch {
	case disk.exists() != r.exists():
		return true
	case r.entangled:
		last := k.byPath[path][len(k.byPath[path])-1]
		return disk.blob == head.blob || k.lacks(ctx, disk, last.old, last.next)
	case r.blob == head.blob:
		return disk.mode == head.mode
	}
	return k.lacks(ctx, disk, head, r.version)
}
