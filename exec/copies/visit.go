package copies

import (
	"errors"
	"maps"
	"os"
	"slices"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// Options describes what one command finds in a copy, and what becomes of its writes.
type Options struct {
	// Layer gives the paths that hold change.New(). All else is as the
	// workspace has it now, or as earlier commands left it behind in this copy.
	Layer []patch.Change
	// Scratch leaves all that the command writes behind in the copy.
	Scratch bool
	// Keeps marks a command for the real project, whose ignored files are changes too.
	Keeps bool
	// Lasting lets several visits share the copy's files live, and makes Follow and Dir work.
	Lasting bool
	// Lent lists secret files, relative to the workspace, that the command may read.
	Lent []string
	// Inline is the largest text that goes in a change. Other content goes to the workspace's Blobs.
	Inline int
}

// Visit is one command's use of a copy. It is safe for concurrent use.
type Visit struct {
	copy    *named
	area    *area // nil once it is closed
	options Options
	view    sandbox.Copy
	dir     string

	pending   writes // since it last collected
	collected bool
}

var errClosed = errors.New("the command's copy is closed")

// with calls use while the visit is open and has its copy to itself.
func (v *Visit) with(use func(*area) error) error {
	v.copy.Lock()
	defer v.copy.Unlock()
	if v.area == nil {
		return errClosed
	}
	store := v.area.store // use may close the visit
	return store.explain(use(v.area))
}

func (v *Visit) lendSecrets() error {
	v.view, v.dir = v.area.view, v.area.files.dir()
	v.view.Lent = maps.Clone(v.view.Lent)
	for _, path := range v.options.Lent {
		if v.area.isSecret(path) && itemOf(workspace.RealPath(v.area.dir+"/"+path), "").isFile() {
			if err := v.area.lend(path, v.view.Lent); err != nil {
				return err
			}
		}
	}
	return nil
}

// Confine makes a command run in the copy.
func (v *Visit) Confine(spec *sandbox.Spec) { spec.Copy = v.view }

// Dir is where teamtui itself may write into a Lasting copy. Commands can put links there.
func (v *Visit) Dir() string { return v.dir }

// Written calls use with the copy's files, and those of them that were written since Enter, or the last Follow or Collect.
func (v *Visit) Written(use func(files *os.Root, paths []string)) error {
	return v.with(func(a *area) error {
		a.observe()
		use(a.files.root, slices.DeleteFunc(sortedPaths(v.pending), func(path string) bool { return !a.files.seen[path].isFile() }))
		return nil
	})
}

// Follow takes over, in place, what has changed in the workspace. The workspace wins where both
// changed a file, and what Collect has reported but the workspace did not get is reset.
func (v *Visit) Follow() error {
	return v.with(func(a *area) error {
		if !a.lasting {
			return errors.New("only a lasting copy follows the workspace")
		}
		s, err := v.sort()
		if err != nil {
			return err
		}
		a.reset(s.changed)
		return a.follow(slices.Collect(maps.Values(a.layer)))
	})
}

// Close ends the visit, whose command must have ended. Unless it is Scratch, what was not collected is dropped.
func (v *Visit) Close() {
	_ = v.with(func(a *area) error {
		if v.options.Scratch && (a.lasting || !v.collected) {
			_, _ = v.sort() // what cannot be remembered is dropped
		}
		v.leave()
		a.store.release(v.copy)
		return nil
	})
}

func (v *Visit) leave() {
	a := v.area
	v.area, a.visits = nil, slices.DeleteFunc(a.visits, func(other *Visit) bool { return other == v })
	if len(a.visits) > 0 {
		_ = a.blankSecrets() // the link to a lent one opens nothing by itself
		return
	}
	a.close()
	v.copy.area = nil
}
