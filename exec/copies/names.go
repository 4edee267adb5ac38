package copies

import (
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/grant"
	"teamtui/exec/workspace"
)

// names is the workspace's entries at one moment, each folder before what it holds.
type names []*workspace.Entry

// from returns the entry at a path and those below it.
func (n names) from(path string) names {
	start, found := n.search(path)
	end := start
	for found && end < len(n) && workspace.Within(n[end].Path, path) {
		end++
	}
	return n[start:end]
}

func (n names) find(path string) *workspace.Entry {
	if at, found := n.search(path); found {
		return n[at]
	}
	return nil
}

func (n names) search(path string) (int, bool) {
	return slices.BinarySearchFunc(n, path, func(entry *workspace.Entry, path string) int { return comparePaths(entry.Path, path) })
}

// comparePaths puts what a folder holds right after it.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return strings.Compare(a[i:], b[i:])
		}
	}
	return len(a) - len(b)
}

func sortedPaths[V any](set map[string]V) []string {
	paths := make([]string, 0, len(set))
	for path := range set {
		paths = append(paths, path)
	}
	slices.SortFunc(paths, comparePaths)
	return paths
}

func kindOfEntry(entry *workspace.Entry) kind {
	switch {
	case !entry.Closed:
		return plain
	case entry.Dependency:
		return dependency
	case grant.IsReadOnlyName(filepath.Base(entry.Path)):
		return protected
	case entry.Mode.IsDir():
		return cache
	}
	return plain
}

// anyAbove reports whether the test holds of a folder above the path.
func anyAbove(path string, test func(folder string) bool) bool {
	for folder := workspace.ParentOf(path); folder != ""; folder = workspace.ParentOf(folder) {
		if test(folder) {
			return true
		}
	}
	return false
}
