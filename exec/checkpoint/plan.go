package checkpoint

import (
	"maps"
	"os"
	"slices"

	"teamtui/exec/workspace"
)

// Plan is what playing spans comes to. A path is in one list at most, the last that applies.
type Plan struct {
	Span     Span     `json:"span"`               // from the files now to the wanted ones; reversed, it undoes the plan
	Restored []string `json:"restored,omitempty"` // files and links that are written or removed
	Merged   []string `json:"merged,omitempty"`   // changed by someone else too, and both changes survive
	Kept     []string `json:"kept,omitempty"`     // someone else's change stands in the way of a span's, and stays
	Lost     []string `json:"lost,omitempty"`     // changed by a span, but not held
}

type outcome int

const (
	restored outcome = iota
	merged
	kept
	lost
)

// Plan plays the spans in order onto today's files, and changes none of them.
// The paths in except stay as they are, with all below them.
func (s *Store) Plan(spans []Span, except ...[]string) (Plan, error) {
	var plan Plan
	err := s.use("work out the files to restore", func(o *objects, root *os.Root) error {
		from, now, _, err := s.take(o, root)
		if err != nil {
			return err
		}
		p := player{
			objects: o, files: maps.Clone(now), sizes: map[string]int{},
			except: map[string]bool{}, skipped: map[string]bool{}, outcomes: map[string]outcome{},
		}
		for path := range now {
			p.sizes[parentOf(path)]++
		}
		for _, path := range slices.Concat(except...) {
			p.except[path] = true
		}
		for _, span := range spans {
			if err := p.play(span); err != nil {
				return err
			}
		}
		lists := [...]*[]string{restored: &plan.Restored, merged: &plan.Merged, kept: &plan.Kept, lost: &plan.Lost}
		for _, path := range slices.Sorted(maps.Keys(p.outcomes)) {
			was, is := now[path], p.files[path]
			if outcome := p.outcomes[path]; outcome >= kept || was != is && (was.hasContent() || is.hasContent()) {
				*lists[outcome] = append(*lists[outcome], path)
			}
		}
		plan.Span.From = from
		plan.Span.To, err = o.saveTree(p.files, nil)
		return err
	})
	return plan, err
}

type player struct {
	*objects
	files    tree
	sizes    map[string]int // how many items each folder holds
	except   map[string]bool
	skipped  map[string]bool // each note serves once, since the same action can recur
	outcomes map[string]outcome
}

func (p *player) play(span Span) error {
	steps, err := p.steps(span)
	if err != nil {
		return err
	}
	// A folder can go only after what it holds, and must come before it.
	goesFirst := func(s step) bool { return s.clears() && !s.to.isFolder() }
	var order []step
	for _, s := range slices.Backward(steps) {
		if goesFirst(s) {
			order = append(order, s)
		}
	}
	order = append(order, slices.DeleteFunc(steps, goesFirst)...)
	for _, s := range order {
		before := p.files[s.path]
		if key := skipKey(span, s.path, before); !s.isUnheld() && !p.skipped[key] && p.skips.has(key) {
			p.skipped[key] = true
		} else if !p.isExcepted(s.path) {
			outcome, err := p.playStep(s)
			if err != nil {
				return err
			}
			p.outcomes[s.path] = max(p.outcomes[s.path], outcome)
		}
		after := p.files[s.path]
		if err := p.skips.set(skipKey(span.reversed(), s.path, after), before == after); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) isExcepted(path string) bool {
	return path != "" && (p.except[path] || p.isExcepted(parentOf(path)))
}

func (p *player) isBelowUnheld(path string) bool {
	parent := parentOf(path)
	return parent != "" && (p.files[parent].isUnheld() || p.isBelowUnheld(parent))
}

func (p *player) playStep(s step) (outcome, error) {
	current := p.files[s.path]
	switch {
	case p.isBelowUnheld(s.path) && (s.from.hasContent() || s.to.hasContent()):
		return lost, nil
	case current == s.to:
		return restored, nil
	case s.isUnheld() || s.to.hasContent() && !p.isIntact(s.to):
		return lost, nil
	case current.isFolder() && s.to.isFolder():
		if current == s.from {
			p.set(s.path, s.to)
		}
		return restored, nil
	case current.isFolder() && s.from.isFolder():
		if p.sizes[s.path] == 0 {
			p.set(s.path, s.to)
		} else if s.to.exists() {
			return kept, nil
		}
		return restored, nil
	case current == s.from && p.makeFolder(parentOf(s.path)):
		p.set(s.path, s.to)
		return restored, nil
	case current.isFile() && s.from.isFile() && s.to.isFile():
		return p.merge(s, current)
	}
	return kept, nil
}

// isIntact keeps one damaged file in the store from stopping the return of all others.
func (p *player) isIntact(it item) bool {
	_, err := p.get(it.hash)
	return err == nil
}

// makeFolder is false if something else stands in the way.
func (p *player) makeFolder(path string) bool {
	if path != "" && !p.files[path].exists() && p.makeFolder(parentOf(path)) {
		p.set(path, usualFolder)
	}
	return path == "" || p.files[path].isFolder()
}

func (p *player) set(path string, to item) {
	if p.files[path].exists() {
		delete(p.files, path)
		p.sizes[parentOf(path)]--
	}
	if to.exists() {
		p.files[path] = to
		p.sizes[parentOf(path)]++
	}
}

func (p *player) merge(s step, current item) (_ outcome, err error) {
	result := current
	if current.mode == s.from.mode {
		result.mode = s.to.mode
	}
	switch {
	case current.hash == s.from.hash:
		result.hash = s.to.hash
	case current.hash != s.to.hash && s.from.hash != s.to.hash:
		var texts [3]string
		for i, hash := range []string{s.from.hash, current.hash, s.to.hash} {
			content, err := p.get(hash)
			if texts[i] = string(content); err != nil || !workspace.IsText(texts[i]) {
				return kept, err
			}
		}
		text, ok := mergeReversibly(texts[0], texts[1], texts[2])
		if !ok {
			return kept, nil
		}
		if result.hash, err = p.put([]byte(text)); err != nil {
			return kept, err
		}
	}
	p.set(s.path, result)
	return merged, nil
}

// mergeReversibly refuses a merge that playing the span the other way would not undo exactly.
func mergeReversibly(from, current, to string) (string, bool) {
	there, ok := mergeInAnyOrder(from, current, to)
	if !ok {
		return "", false
	}
	back, ok := mergeInAnyOrder(to, there, from)
	return there, ok && back == current
}

// mergeInAnyOrder refuses two insertions in one place, since one is often the other, edited.
func mergeInAnyOrder(base, ours, theirs string) (string, bool) {
	one, ok := workspace.Merge(base, ours, theirs)
	other, _ := workspace.Merge(base, theirs, ours)
	return one, ok && one == other
}
