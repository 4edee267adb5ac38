package workspace

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Dependencies and caches are never the team's work, with or without a .gitignore.
var (
	dependencies     = []string{"node_modules", ".venv", ".tox", ".nox", "__pypackages__"}
	environmentMarks = []string{"pyvenv.cfg", "conda-meta"} // in a dependency folder of any name
	caches           = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"}
)

// BuildCacheMark is the name of a file that makes its folder a cache.
const BuildCacheMark = "CACHEDIR.TAG"

// Entry is a file, a link or a folder.
type Entry struct {
	Path       string
	Mode       fs.FileMode // its type, and with a Stamp its permissions
	Ignored    bool        // left out of Files, by an ignore rule or as a secret
	Closed     bool        // not to be looked into: dependencies, a build cache, .git, .teamtui, or unreadable
	Dependency bool        // a Closed folder of installed packages
	Secret     bool        // a file or link that secret.IsFile names
	Foreign    bool        // with a Stamp: it has another owner or group than this process
	Stamp

	hash string // of its content, once fillHashes has read it
}

// IsDisposable reports whether a name is that of a cache or of a half-written file.
func IsDisposable(name string) bool {
	return slices.Contains(caches, name) || strings.HasSuffix(name, PendingSuffix)
}

// IsDependency reports whether a folder holds dependencies by its name alone. Some
// projects have source in a venv, so that one is known by what MarksDependency finds in it.
func IsDependency(name string) bool { return slices.Contains(dependencies, name) }

// MarksDependency reports whether a name makes the folder that holds it a dependency folder.
func MarksDependency(name string) bool { return slices.Contains(environmentMarks, name) }

func (e *Entry) isListed() bool { return e.Mode.IsRegular() && !e.Ignored && !e.Closed }

// Names lists everything, ignored or not, but for what is disposable, special files, teamtui's own
// folders and what Closed folders hold. A folder comes before what it holds. Of stamps the entries have
// only a folder's inode. They are shared, so they must not be changed. A later call costs a stat for each unchanged folder.
func (w *Workspace) Names() []*Entry { return w.entries(anyEntry) }

// NamesAndSecrets is Names and Secrets for one look at the folders.
func (w *Workspace) NamesAndSecrets() ([]*Entry, []string) {
	w.listing.Lock()
	defer w.listing.Unlock()
	w.refresh()
	return w.top.entries(anyEntry), w.listedSecrets()
}

func anyEntry(*Entry) bool { return true }

// Entries is Names with stamps, and the caller's own.
func (w *Workspace) Entries() ([]*Entry, error) {
	if _, err := os.Stat(w.dir); err != nil {
		return nil, describe(w.dir, err)
	}
	return w.stamped(anyEntry), nil
}

// Files lists the regular files that are neither ignored nor protected, in path order.
func (w *Workspace) Files() []string { return pathsOf(w.entries((*Entry).isListed)) }

// Private lists, as Names does, the regular files that are ignored or secret, or have a dot before their name or a folder's.
func (w *Workspace) Private() []*Entry {
	return w.entries(func(entry *Entry) bool {
		return entry.Mode.IsRegular() && !entry.Closed && (entry.Ignored || entry.Path[0] == '.' || strings.Contains(entry.Path, "/."))
	})
}

func (w *Workspace) entries(wanted func(*Entry) bool) []*Entry {
	w.listing.Lock()
	defer w.listing.Unlock()
	w.refresh()
	return w.top.entries(wanted)
}

func (f *folder) entries(wanted func(*Entry) bool) (entries []*Entry) {
	f.each(func(in *folder, i int) bool {
		entry := in.items[i].entry
		if wanted(entry) {
			entries = append(entries, entry)
		}
		return !entry.Closed
	})
	return entries
}

func pathsOf(entries []*Entry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}
