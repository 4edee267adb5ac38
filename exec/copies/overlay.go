package copies

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// overlayTrial holds what is found out once about overlays on this workspace.
type overlayTrial struct {
	sync.Mutex
	tried, works bool
}

// canOverlay is false of a workspace with files of another owner or group. A user namespace
// has no name for those, so the kernel refuses to copy them up. Each visit looks at the files that
// have bases, and a session's first at the others.
func (a *area) canOverlay() (bool, error) {
	s := a.store
	if s.config.Sandbox.Level() != "namespaces" {
		return false, nil
	}
	for _, b := range a.bases {
		if b.foreign {
			return false, nil
		}
	}
	s.overlays.Lock()
	defer s.overlays.Unlock()
	if !s.overlays.tried {
		works, err := a.tryOverlay()
		if err != nil {
			return false, err
		}
		s.overlays.tried, s.overlays.works = true, works && !a.hasForeignFiles()
	}
	return s.overlays.works, nil
}

func (a *area) tryOverlay() (bool, error) {
	pool := a.pool(overlayPool)
	if workspace.Within(pool, a.dir) {
		return false, nil
	}
	trial, err := takeSlot(pool, "")
	if err != nil {
		return false, err
	}
	defer trial.release()
	defer sandbox.Remove(trial.dir)
	c := sandbox.Copy{Places: map[string]string{a.dir: trial.path("tree")}, Work: trial.path("work")}
	for _, folder := range []string{trial.path("tree"), c.Work} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return false, err
		}
	}
	if err := needRoom(pool, roomToWork); err != nil {
		return false, err
	}
	return a.store.config.Sandbox.CanOverlay(c), nil
}

// hasForeignFiles sees only the top of a dependency folder.
func (a *area) hasForeignFiles() bool {
	entries, _ := a.store.config.Workspace.Entries() // a workspace that has gone fails later
	return slices.ContainsFunc(entries, func(entry *workspace.Entry) bool {
		if entry.Dependency {
			return entry.Foreign || holdsForeign(filepath.Join(a.dir, entry.Path))
		}
		return entry.Foreign && !entry.Closed
	})
}

// holdsForeign leaves out folders other than packages, since caches that a container made are never written.
func holdsForeign(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	at, isPackages := int(folder.Fd()), workspace.IsDependency(filepath.Base(dir))
	return slices.ContainsFunc(names, func(name string) bool {
		it := itemAt(at, name)
		return it.foreign && (isPackages || !it.isFolder())
	})
}

// hideStaleBytecode hides the bytecode beside a Python file that is no older. Python compares only
// sizes and whole seconds, so it can miss a quick edit. A whole copy has no bytecode to begin with.
func (a *area) hideStaleBytecode() error {
	newest := map[string]int64{}
	note := func(path string, it item) {
		if folder := workspace.ParentOf(path); strings.HasSuffix(path, ".py") {
			newest[folder] = max(newest[folder], it.Touched)
		}
	}
	for path, b := range a.bases {
		note(path, b.item)
	}
	for path, it := range a.files.seen {
		note(path, it)
	}
	for folder, edited := range newest {
		path := join(folder, bytecodeName)
		if compiled := itemOf(a.dir, path); compiled.exists() && compiled.Modified <= edited {
			if err := a.files.hide(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// hiddenBy returns the workspace's entries that an item of the upper layer has taken out of the command's sight.
func (a *area) hiddenBy(path string, it item, upper listing) (hidden names) {
	if !a.files.overlay || !it.covers() {
		return nil
	}
	for _, entry := range a.names.from(path) {
		if over := upper[entry.Path]; !over.isFile() && (!over.isFolder() || !entry.Mode.IsDir()) {
			hidden = append(hidden, entry)
		}
	}
	return hidden
}
