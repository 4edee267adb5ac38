package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/grant"
)

// maxFolders bounds the survey, which runs before and after every command.
const maxFolders = 1000

var (
	dependencyNames = []string{"node_modules", ".venv", "venv"}
	// bulkyNames are the other folders that are large and hold other people's files.
	bulkyNames = []string{"site-packages", "target"}
)

// findings are the paths in a folder that need care.
type findings struct {
	readOnly     []string // .git and .teamtui, and where they lead
	secret       []string // .env files, and where they lead
	bytecode     []string // __pycache__ folders
	dependencies []string
	listings     map[string]listing
}

func (f findings) protected() []string { return slices.Concat(f.readOnly, f.secret) }

// add takes over protected paths, with those below from as they appear below to.
func (f *findings) add(more findings, from, to string) {
	for _, path := range more.readOnly {
		f.readOnly = append(f.readOnly, rebase(path, from, to))
	}
	for _, path := range more.secret {
		f.secret = append(f.secret, rebase(path, from, to))
	}
}

// listing is the entries of a folder that a survey looks at.
type listing struct {
	entries []fs.DirEntry
	stamp   stamp
}

// stamp changes whenever a folder's entries do, and a command cannot set it.
type stamp struct {
	inode   uint64
	changed unix.Timespec
}

// listAll shares out the folders among the processors.
func listAll(folders []string, earlier map[string]listing) []listing {
	const share = 32 // fewer are not worth a thread
	listings := make([]listing, len(folders))
	workers := min(runtime.GOMAXPROCS(0), 1+len(folders)/share)
	var group sync.WaitGroup
	work := func(first int) {
		for i := first; i < len(folders); i += workers {
			listings[i] = list(folders[i], earlier[folders[i]])
		}
	}
	for first := 1; first < workers; first++ {
		group.Go(func() { work(first) })
	}
	work(0)
	group.Wait()
	return listings
}

// list reads a folder, unless it is unchanged since an earlier listing.
func list(folder string, earlier listing) listing {
	var stat unix.Stat_t
	var now stamp
	// A change that follows another closely may leave the time as it is.
	if unix.Lstat(folder, &stat) == nil && time.Since(time.Unix(stat.Ctim.Unix())) > coarsestClock {
		if now = (stamp{stat.Ino, stat.Ctim}); now == earlier.stamp {
			return earlier
		}
	}
	entries, _ := os.ReadDir(folder) // what could be read is searched
	return listing{stamp: now, entries: slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Type().IsRegular() && entry.Name()[0] != '.'
	})}
}

// survey searches a folder, nearest folders first.
func survey(top string, skipped []string, earlier map[string]listing) findings {
	found := findings{listings: map[string]listing{}}
	for folders := []string{top}; len(folders) > 0; {
		var next []string
		for i, listed := range listAll(folders, earlier) {
			found.listings[folders[i]] = listed
			for _, entry := range listed.entries {
				if path := filepath.Join(folders[i], entry.Name()); found.note(top, path, entry) && !slices.Contains(skipped, path) {
					next = append(next, path)
				}
			}
		}
		folders = next[:min(len(next), maxFolders-len(found.listings))]
	}
	return found
}

// note files an entry, and reports whether it is a folder to search.
func (f *findings) note(top, path string, entry fs.DirEntry) bool {
	switch name := strings.ToLower(entry.Name()); {
	case grant.IsReadOnlyName(name), grant.IsEnvName(name) && hasPython(path):
		f.readOnly = slices.Concat(f.readOnly, withTarget(path, entry), gitFolder(path, entry, top))
	case grant.IsEnvName(name):
		f.secret = append(f.secret, withTarget(path, entry)...)
	case name == "__pycache__" && entry.IsDir():
		f.bytecode = append(f.bytecode, path)
	case slices.Contains(dependencyNames, name) && !entry.Type().IsRegular():
		f.dependencies = append(f.dependencies, path)
	default:
		return entry.IsDir() && !slices.Contains(bulkyNames, name)
	}
	return false
}

func withTarget(path string, entry fs.DirEntry) []string {
	if entry.Type()&fs.ModeSymlink != 0 && exists(path) {
		return []string{path, realPath(path)}
	}
	return []string{path}
}

// gitFolder returns the repository in the workspace to which a .git file points.
func gitFolder(path string, entry fs.DirEntry, workspace string) []string {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return nil
	}
	content, _ := os.ReadFile(path)
	folder, ok := strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(filepath.Dir(path), folder)
	}
	if folder = realPath(folder); !ok || !within(folder, workspace) || !exists(filepath.Join(folder, "HEAD")) {
		return nil
	}
	return []string{folder}
}
