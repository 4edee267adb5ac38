package copies

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
)

// Result is what a command wrote.
type Result struct {
	// Changes lead from each path as the command found it to what it left. There are none with Scratch.
	Changes []patch.Change
	// Left is all that stays behind in the copy so far, but for caches. A new ignored folder is one entry, ending in a slash.
	Left []string
	// Touched is the files that existed for the command and that it wrote to, replaced or removed.
	Touched []string
	// Altered is those of them that are not ignored, and whose content now differs.
	Altered []string
	// Dropped is, with Keeps, the secret files, .git and .teamtui that it wrote, which never reach the workspace.
	Dropped []string
}

// writes holds, by path, the kind of each that was written and whether a file was there before.
type writes map[string]write

type write struct {
	kind    kind
	existed bool
}

// observe tells each open visit what was written outside dependency folders since the last look.
func (a *area) observe() {
	t := a.files
	all, written := t.scan(false), listing{}
	unmatched := 0
	for _, it := range t.seen {
		if it.Kind != dependency {
			unmatched++
		}
	}
	for _, now := range all {
		before, ok := t.seen[now.path]
		if ok && before.Kind != dependency {
			unmatched--
		}
		if !now.same(before) && now.Kind != dependency {
			written[now.path] = now.item
		}
	}
	if unmatched > 0 || t.overlay {
		a.addRemoved(written, listingOf(all))
	}
	for path, it := range written {
		w := write{it.Kind, a.existed(path)}
		for _, v := range a.visits {
			if _, isPending := v.pending[path]; !isPending {
				v.pending[path] = w
			}
		}
	}
	for path, it := range written {
		if t.seen[path] = it; !it.exists() {
			delete(t.seen, path)
		}
	}
}

// addRemoved adds what has gone from the tree, or is now hidden in its lower layer.
func (a *area) addRemoved(written, now listing) {
	for path, it := range maps.Clone(written) {
		for _, entry := range a.hiddenBy(path, it, now) {
			if _, isListed := written[entry.Path]; !isListed && !entry.Mode.IsDir() && a.existed(entry.Path) {
				written[entry.Path] = item{Kind: kindOfEntry(entry)}
			}
		}
	}
	for path, it := range a.files.seen {
		if it.Kind != dependency && !now[path].exists() {
			written[path] = item{Kind: it.Kind}
		}
	}
}

// sorted is a visit's writes by what becomes of them.
type sorted struct {
	Result
	changed map[string]bool // and whether each is ignored
}

// sort goes through the pending writes, and remembers those that stay behind.
func (v *Visit) sort() (sorted, error) {
	a := v.area
	a.observe()
	pending, ignores := v.pending, a.store.config.Workspace.Ignorer(a.readInCopy)
	v.pending, v.collected = writes{}, true
	s, isPrivate := sorted{changed: map[string]bool{}}, a.privateTwins()
	for _, path := range sortedPaths(pending) {
		w, it, wasIgnored := pending[path], a.files.seen[path], a.wasIgnored(path)
		delete(a.memory.Left, path)
		isNewSecret := w.kind == plain && secret.IsFile(path) && !it.isFolder()
		isNewProtected := w.kind == protected && it.exists() && a.files.seen[workspace.ParentOf(path)].Kind == plain
		if v.options.Keeps && (isNewSecret && it.isFile() || isNewProtected || a.isSecret(path)) {
			s.Dropped = append(s.Dropped, path)
		}
		if a.isDropped(path, w, it) {
			continue
		}
		ignored := wasIgnored || ignores(path, it.isFolder()) || w.kind == plain && !w.existed && it.isFile() && isPrivate(path)
		if isNewSecret {
			w.kind = cache // the command made it, and the next one may need it
		}
		if w.kind != plain || !w.existed && !it.isFile() {
			a.leave(path, w.kind, ignored)
		} else {
			v.sortFile(&s, path, w.existed, ignored)
		}
	}
	// A folder comes and goes with the changes in it.
	for path := range s.changed {
		anyAbove(path, func(folder string) bool { a.memory.forgetFolder(folder); return false })
	}
	if s.Left = a.memory.listed(); len(pending) == 0 {
		return s, nil
	}
	return s, a.memory.save()
}

func (a *area) isDropped(path string, w write, it item) bool {
	isBytecode := w.kind == cache && slices.Contains(strings.Split(path, "/"), bytecodeName)
	return w.kind == protected || isBytecode || a.isSecret(path) || a.isOutOfReach(path) || a.standsIn(path, it)
}

func (v *Visit) sortFile(s *sorted, path string, existed, ignored bool) {
	a := v.area
	laid, isLaid := a.layer[path]
	if isLaid {
		ignored = laid.Ignored
	}
	// A log cannot name a file whose name is not text.
	stays := v.options.Scratch || ignored && !isLaid && !v.options.Keeps || !utf8.ValidString(path)
	var content, mode bool
	if it, actual := a.files.seen[path], itemOf(a.dir, path); ignored && stays {
		content = it.Size != actual.Size || it.Modified != actual.Modified || it.Mode != actual.Mode // reading them all would be slow
	} else {
		content, mode = a.compare(path)
	}
	if existed {
		s.Touched = append(s.Touched, path)
	}
	if existed && content && !ignored {
		s.Altered = append(s.Altered, path)
	}
	switch {
	case !content && !mode:
	case !stays:
		s.changed[path] = ignored
	default:
		a.leave(path, plain, ignored)
	}
}

// leave keeps a path for the copy's next command, unless the workspace has changed it meanwhile.
func (a *area) leave(path string, k kind, ignored bool) {
	it := a.files.seen[path]
	actual, isUnchanged := a.isUnchanged(path)
	if k == cache && !a.hadFile(path) { // the workspace's list leaves caches out
		isUnchanged = actual.Touched <= a.began || actual.isFolder()
	}
	if !it.isFile() && !it.isFolder() {
		it = item{}
	}
	it.Kind = k
	isNeeded := it.isFile() || it.isFolder() && !actual.isFolder() || actual.isFile()
	if _, isLaid := a.layer[path]; isUnchanged && isNeeded && !isLaid && !strings.HasSuffix(filepath.Base(path), workspace.PendingSuffix) {
		a.memory.Left[path] = leftover{Item: it, Base: actual.Stamp, Ignored: ignored}
	}
}

// Collect returns what was written since Enter, or the last Follow or Collect.
func (v *Visit) Collect() (result Result, err error) {
	err = v.with(func(a *area) error {
		if err := needRoom(a.slot.dir, roomLeft); err != nil {
			a.full = true
			return err
		}
		s, err := v.sort()
		if err != nil {
			return err
		}
		if s.Changes, err = a.changes(s.changed, v.options.Inline); err != nil {
			a.reset(s.changed)
			return err
		}
		result = s.Result
		return nil
	})
	return result, err
}

// reset has the next Follow take back changes that nobody was told of.
func (a *area) reset(changed map[string]bool) {
	for path := range changed {
		if _, isKnown := a.known[path]; !isKnown {
			a.known[path] = patch.Version{}
		}
	}
}
