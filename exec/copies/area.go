package copies

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

const bytecodeName = "__pycache__"

// area is a copy while it is put together in a slot. Its copy's lock guards it.
type area struct {
	store   *Store
	memory  *memory
	dir     string // the real workspace
	mounts  bool
	lasting bool
	full    bool // the disk is, so the slot is not kept
	closed  chan struct{}
	visits  []*Visit

	slot         *slot
	files        *tree
	environments []*tree
	repository   repository
	view         sandbox.Copy

	// The workspace as the copy found it.
	began   int64
	names   names
	bases   map[string]base
	secrets []string
	hidden  []string // teamtui's own folders in it
	loans   map[string]bool

	layer map[string]patch.Change
	known map[string]patch.Version // what the layer, or a change that was reported, has put at a path
}

func (s *Store) open(ctx context.Context, c *named, o Options) (*area, error) {
	a := &area{
		store: s, memory: c.memory, dir: s.config.Workspace.Dir(), mounts: s.config.Sandbox.Mounts(),
		lasting: o.Lasting, closed: make(chan struct{}), loans: map[string]bool{},
		view: sandbox.Copy{Places: map[string]string{}, Lent: map[string]string{}},
	}
	actual, err := os.OpenRoot(a.dir)
	if err != nil {
		return nil, fmt.Errorf("open the workspace: %w", err)
	}
	a.files = &tree{actual: actual, known: a.kindOf}
	if err := a.build(ctx, o); err != nil {
		a.full = isFull(err)
		a.close()
		return nil, err
	}
	return a, nil
}

func (a *area) pool(name string) string {
	return filepath.Join(workspace.RealPath(a.store.config.Dir), name)
}

// look notes the workspace as it is now.
func (a *area) look() {
	w := a.store.config.Workspace
	a.began = time.Now().UnixNano()
	a.names, a.secrets = w.NamesAndSecrets()
	a.bases = a.store.bases.record(a.files.actual, a.names)
}

func (a *area) build(ctx context.Context, o Options) error {
	for _, folder := range append(a.store.config.Sandbox.Hidden(), a.pool("")) {
		if path, isInside := strings.CutPrefix(folder, a.dir+"/"); isInside {
			a.hidden = append(a.hidden, path)
		}
	}
	a.repository = a.store.findRepository()
	a.look()
	if err := a.takeSlot(); err != nil {
		return err
	}
	if err := a.openTrees(); err != nil {
		return err
	}
	a.chooseLoans()
	if !a.files.overlay {
		if err := a.sync(ctx, o); err != nil {
			return err
		}
	}
	m := a.memory
	if a.forgetOverruled(o.Layer) {
		clear(m.Times) // what the workspace has built is not built from the layer, so that must be newer
	}
	m.Slot, m.Tree = a.slot.dir, a.files.dir()
	if err := m.save(); err != nil {
		return err
	}
	removed, err := m.unpark(a.files)
	if err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return a.lay(o.Layer, removed) }, a.renewUndone, a.blankSecrets, a.placeLoans, a.surround, a.showHistory, m.save,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if !a.files.overlay {
		return nil
	}
	if a.bases != nil && !o.Scratch {
		if err := a.freezeBases(); err != nil {
			return err
		}
	}
	return a.hideStaleBytecode()
}

func (a *area) takeSlot() (err error) {
	if !a.lasting {
		if a.files.overlay, err = a.canOverlay(); err != nil {
			return err
		}
	}
	pool := movedPool
	if a.files.overlay {
		pool = overlayPool
	} else if a.mounts {
		pool = mountedPool
	}
	if a.slot, err = takeSlot(a.pool(pool), a.memory.Slot); err != nil {
		return err
	}
	a.view.Lock = a.slot.lock
	if a.files.overlay {
		sandbox.Remove(a.slot.dir) // of a trial that was killed
	}
	if err := cmp.Or(needRoom(a.pool(pool), roomToWork), a.slot.occupy(a.memory)); err != nil {
		return err
	}
	if a.files.overlay {
		a.view.Work = a.slot.path("work")
		return os.Mkdir(a.view.Work, 0o700)
	}
	return nil
}

func (a *area) trees() []*tree { return append([]*tree{a.files}, a.environments...) }

// placeOf returns where in the slot a folder of the repository is. It keeps its name, which tools take for the project's.
func (a *area) placeOf(folder string) string {
	top := a.dir
	if !a.mounts {
		top = cmp.Or(a.repository.top, top)
	}
	return a.slot.path("tree", filepath.Base(top), folder[len(top):])
}

func (a *area) openTrees() error {
	a.view.Places[a.dir] = a.placeOf(a.dir)
	clearAround(a.view.Places[a.dir], a.slot.path("tree"))
	folder, environments := a.store.config.Sandbox.Environments()
	for _, name := range environments {
		actual, err := openBelow(folder, name)
		if err != nil {
			return err
		}
		a.environments = append(a.environments, &tree{actual: actual, overlay: a.files.overlay, kind: dependency})
		a.view.Places[actual.Name()] = a.slot.path("environments", name)
	}
	var inward relocation
	if !a.mounts {
		inward = relocate(a.view.Places)
	}
	for _, t := range a.trees() {
		place := a.view.Places[t.actual.Name()]
		if err := os.MkdirAll(place, 0o700); err != nil {
			return err
		}
		_ = os.Chmod(place, itemOf(t.actual.Name(), "").Mode.Perm()|0o700) // some disks have no modes
		var err error
		if t.root, err = os.OpenRoot(place); err != nil {
			return err
		}
		t.seen, t.inward = listing{}, inward
	}
	return nil
}

// openBelow follows no link out of a folder that commands can write.
func openBelow(folder, name string) (*os.Root, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenRoot(name)
}

// clearAround leaves below top only the way to a folder, and what that holds.
func clearAround(folder, top string) {
	for name := range strings.SplitSeq(folder[len(top)+1:], "/") {
		entries, _ := os.ReadDir(top) // a new slot has none
		for _, entry := range entries {
			if entry.Name() != name || !entry.IsDir() {
				sandbox.Remove(filepath.Join(top, entry.Name()))
			}
		}
		top = filepath.Join(top, name)
	}
}

// kindOf returns the kind that a path had before a command wrote there, if it had one.
func (a *area) kindOf(path string) (kind, bool) {
	if slices.Contains(a.hidden, path) {
		return protected, true
	}
	if entry := a.names.find(path); entry != nil && entry.Mode.IsDir() {
		return kindOfEntry(entry), true
	}
	it := a.files.seen[path]
	return it.Kind, it.isFolder()
}

func (a *area) close() {
	for _, t := range a.trees() {
		t.actual.Close()
		if t.root != nil {
			t.root.Close()
		}
	}
	if a.slot != nil {
		a.slot.vacate(a.memory)
		if a.full {
			sandbox.Remove(a.slot.dir)
		}
		a.slot.release()
	}
	close(a.closed)
}
