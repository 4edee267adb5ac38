package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	locked       []string // folders that may hide any of those
	bytecode     []string // __pycache__ folders
	dependencies []string
	listings     map[string]listing
}

func (f findings) protected() []string { return slices.Concat(f.readOnly, f.secret) }

// add takes over protected paths, with those below from as they appear below to.
// A locked folder is closed as a secret is.
func (f *findings) add(more findings, from, to string) {
	for _, path := range more.readOnly {
		f.readOnly = append(f.readOnly, rebase(path, from, to))
	}
	for _, path := range slices.Concat(more.secret, more.locked) {
		f.secret = append(f.secret, rebase(path, from, to))
	}
	f.locked = append(f.locked, more.locked...)
}

// surveyFromCache reads again only the folders of the workspace that changed since the last command.
func (p plan) surveyFromCache(top string) findings {
	if p.Cache == "" || p.StandIn != "" || top != p.Workspace {
		return survey(top, p.unsurveyed(), nil)
	}
	saved := loadListings(p.Cache)
	found := survey(top, p.unsurveyed(), saved)
	saveListings(p.Cache, found.listings, saved)
	return found
}

// survey searches a folder, nearest folders first.
func survey(top string, skipped []string, earlier map[string]listing) findings {
	found := findings{listings: make(map[string]listing, len(earlier))}
	for folders := []string{top}; len(folders) > 0; {
		var next []string
		for i, listed := range listAll(folders, earlier) {
			found.listings[folders[i]] = listed
			if listed.Locked {
				found.locked = append(found.locked, folders[i])
			}
			for _, entry := range listed.Entries {
				if path := filepath.Join(folders[i], entry.Name); found.note(top, path, entry) && !slices.Contains(skipped, path) {
					next = append(next, path)
				}
			}
		}
		folders = next[:min(len(next), maxFolders-len(found.listings))]
	}
	return found
}

// note files an entry, and reports whether it is a folder to search.
func (f *findings) note(top, path string, entry entry) bool {
	switch name := strings.ToLower(entry.Name); {
	case grant.IsReadOnlyName(name), grant.IsEnvName(name) && hasPython(path):
		f.readOnly = slices.Concat(f.readOnly, withTarget(path, entry), gitFolder(path, top))
	case grant.IsEnvName(name):
		f.secret = append(f.secret, withTarget(path, entry)...)
	case name == "__pycache__" && entry.Kind.IsDir():
		f.bytecode = append(f.bytecode, path)
	case slices.Contains(dependencyNames, name) && !entry.Kind.IsRegular():
		f.dependencies = append(f.dependencies, path)
	default:
		return entry.Kind.IsDir() && !slices.Contains(bulkyNames, name)
	}
	return false
}

func withTarget(path string, entry entry) []string {
	if entry.Kind&fs.ModeSymlink != 0 && exists(path) {
		return []string{path, realPath(path)}
	}
	return []string{path}
}

// gitFolder returns the repository in the workspace to which a .git file points.
func gitFolder(path, workspace string) []string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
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
