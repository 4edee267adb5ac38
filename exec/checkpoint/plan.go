package checkpoint

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

type outcome int

const (
	restored outcome = iota
	merged
	kept
	lost
)

// Plan plays the spans in order onto today's files, and changes none of them. It looks only at the paths that they touch.
func (s *Store) Plan(spans []patch.Span) (patch.Plan, error) {
	var plan patch.Plan
	err := s.use("work out the files to restore", func(o *objects, root *os.Root) (err error) {
		p := player{
			objects: o, root: root, now: tree{}, files: tree{}, grown: map[string]int{},
			skipped: map[string]bool{}, outcomes: map[string]outcome{},
		}
		for _, span := range spans {
			if err := p.play(span); err != nil {
				return err
			}
		}
		lists := [...]*[]string{restored: &plan.Restored, merged: &plan.Merged, kept: &plan.Kept, lost: &plan.Lost}
		for _, path := range slices.Sorted(maps.Keys(p.outcomes)) {
			was, is := p.now[path], p.files[path]
			if outcome := p.outcomes[path]; outcome >= kept || was != is && (was.hasContent() || is.hasContent()) {
				*lists[outcome] = append(*lists[outcome], path)
			}
		}
		if plan.Span.From, err = o.saveTree(p.now.apartFrom(p.files)); err == nil {
			plan.Span.To, err = o.saveTree(p.files.apartFrom(p.now))
		}
		return err
	})
	return plan, err
}

// apartFrom is the folders, and the files and links in which t differs from other.
func (t tree) apartFrom(other tree) tree {
	apart := maps.Clone(t)
	maps.DeleteFunc(apart, func(path string, it item) bool { return !it.exists() || !it.isFolder() && it == other[path] })
	return apart
}

type player struct {
	*objects
	root     *os.Root
	now      tree            // the paths that were looked at, as they are on disk
	files    tree            // the same paths, as played so far
	grown    map[string]int  // by how many items each folder has
	skipped  map[string]bool // each note serves once, since the same action can recur
	outcomes map[string]outcome
}

// look adds a path and the folders above it to those that are played on.
func (p *player) look(path string) {
	if _, known := p.now[path]; known || path == "" {
		return
	}
	p.look(workspace.ParentOf(path))
	v, info, err := workspace.Look(p.root, path)
	it := item{v.Mode, v.Blob}
	switch {
	case err == nil && info != nil && info.IsDir():
		it.mode = fs.ModeDir | info.Mode().Perm()
	case err != nil || info != nil && !v.Exists:
		it = item{mode: fs.ModeIrregular}
	}
	p.now[path], p.files[path] = it, it
}

func (p *player) play(span patch.Span) error {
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
	before, blocked := tree{}, map[string]bool{}
	for _, s := range order {
		if s.isUnheld() {
			if !p.stillHas(s.path, s.to) {
				p.outcomes[s.path] = lost
			}
			continue
		}
		p.look(s.path)
		before[s.path] = p.files[s.path]
		if key := skipKey(span, s.path, before[s.path]); !p.skipped[key] && p.skips.has(key) {
			p.skipped[key] = true
			continue
		}
		outcome, err := p.playStep(s)
		if err != nil {
			return err
		}
		if p.outcomes[s.path] = max(p.outcomes[s.path], outcome); outcome >= kept {
			blocked[s.path] = true
		}
	}
	if len(blocked) > 0 {
		p.keepSources(order, before, blocked)
	}
	for path, was := range before {
		if err := p.skips.set(skipKey(span.Reversed(), path, p.files[path]), was == p.files[path]); err != nil {
			return err
		}
	}
	return nil
}

// keepSources leaves a file under its old name if it cannot have the new one. Its content would otherwise be nowhere.
func (p *player) keepSources(steps []step, before tree, blocked map[string]bool) {
	changes := changesOf(steps)
	for i, source := range workspace.Sources(changes, func(v patch.Version) (string, bool) { return p.text("", v.Blob) }) {
		path := changes[source].Path
		if blocked[changes[i].Path] && before[path].hasContent() && !p.files[path].isFolder() && p.makeFolder(workspace.ParentOf(path)) {
			p.set(path, before[path])
			p.outcomes[path] = max(p.outcomes[path], kept)
		}
	}
}

// stillHas is for a step with an end that is not held, which can only be found done. It reads no such file.
func (p *player) stillHas(path string, to item) bool {
	if to.exists() && !to.isUnheld() {
		p.look(path)
		return p.files[path] == to
	}
	info, err := workspace.Lstat(p.root, path)
	switch {
	case err != nil || info == nil:
		return err == nil && !to.exists()
	case info.IsDir():
		return to == item{mode: fs.ModeIrregular}
	}
	return to.hash == workspace.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}.StandIn()
}

// isEmpty overlooks caches.
func (p *player) isEmpty(folder string) bool {
	size := p.grown[folder]
	if p.now[folder].isFolder() {
		names, err := fs.ReadDir(p.root.FS(), folder)
		if err != nil {
			return false
		}
		size += len(slices.DeleteFunc(names, func(name fs.DirEntry) bool { return workspace.IsDisposable(name.Name()) }))
	}
	return size == 0
}

func (p *player) playStep(s step) (outcome, error) {
	current := p.files[s.path]
	switch {
	case current == s.to:
		return restored, nil
	case s.to.hasContent() && !p.isIntact(s.to):
		return lost, nil
	case current.isFolder() && s.to.isFolder():
		if current == s.from {
			p.set(s.path, s.to)
		}
		return restored, nil
	case current.isFolder() && s.from.isFolder():
		if p.isEmpty(s.path) {
			p.set(s.path, s.to)
		} else if s.to.exists() {
			return kept, nil
		}
		return restored, nil
	case current == s.from && p.makeFolder(workspace.ParentOf(s.path)):
		p.set(s.path, s.to)
		return restored, nil
	case current.isFile() && s.from.isFile() && s.to.isFile():
		return p.merge(s, current)
	}
	return kept, nil
}

// isIntact keeps one damaged file in the store from stopping the return of all others.
func (p *player) isIntact(it item) bool {
	return p.writeContent(it.hash, io.Discard) == nil
}

// makeFolder is false if something else stands in the way.
func (p *player) makeFolder(path string) bool {
	if path != "" && !p.files[path].exists() && p.makeFolder(workspace.ParentOf(path)) {
		p.set(path, usualFolder)
	}
	return path == "" || p.files[path].isFolder()
}

func (p *player) set(path string, to item) {
	if p.files[path].exists() != to.exists() && !workspace.IsDisposable(filepath.Base(path)) {
		if to.exists() {
			p.grown[workspace.ParentOf(path)]++
		} else {
			p.grown[workspace.ParentOf(path)]--
		}
	}
	p.files[path] = to
}

func (p *player) merge(s step, current item) (_ outcome, err error) {
	result := current
	result.mode = workspace.MergeModes(s.from.mode, current.mode, s.to.mode)
	switch {
	case current.hash == s.from.hash:
		result.hash = s.to.hash
	case current.hash != s.to.hash && s.from.hash != s.to.hash:
		var texts [3]string
		for i, hash := range []string{s.from.hash, current.hash, s.to.hash} {
			var isText bool
			if texts[i], isText = p.text(s.path, hash); !isText {
				return kept, nil
			}
		}
		text, ok := mergeReversibly(texts[0], texts[1], texts[2])
		if !ok {
			return kept, nil
		}
		if result.hash, err = p.putContent(strings.NewReader(text)); err != nil {
			return kept, err
		}
	}
	if result != current && p.place(current.hash) == nil { // undoing the plan needs it
		content, err := workspace.OpenContent(p.root, s.path, false)
		if err != nil {
			return kept, err
		}
		defer content.Close()
		if hash, err := p.putContent(content); err != nil || hash != current.hash {
			return kept, err
		}
	}
	p.set(s.path, result)
	return merged, nil
}

// text finds content in the store, or else on disk.
func (p *player) text(path, hash string) (string, bool) {
	if p.place(hash) == nil {
		return workspace.TextAt(p.root, path, hash)
	}
	return workspace.TextOf(func(to io.Writer) error { return p.writeContent(hash, to) })
}

// mergeReversibly refuses a merge that playing the span the other way would not undo exactly.
func mergeReversibly(from, current, to string) (string, bool) {
	there, ok := patch.MergeStrictly(from, current, to)
	if !ok {
		return "", false
	}
	back, ok := patch.MergeStrictly(to, there, from)
	return there, ok && back == current
}
