package copies

import (
	"slices"
	"sync"
)

// An ignored file may be private. A command that moves or copies one must not thereby bring it into a diff, a prompt or a commit.

// shortestPrivate leaves out contents such as "{}", which files have in common by chance.
const shortestPrivate = 8

// privateTwins reports whether a file of the copy holds what the workspace has only in ignored files.
// A build folder's copy of a source file is not private.
func (a *area) privateTwins() func(path string) bool {
	ignored := sync.OnceValue(func() map[int64][]string { return a.pathsBySize(true) })
	listed := sync.OnceValue(func() map[int64][]string { return a.pathsBySize(false) })
	return func(path string) bool {
		it := a.files.seen[path]
		if !it.Mode.IsRegular() || it.Size < shortestPrivate {
			return false
		}
		hash := sync.OnceValue(func() string { return hashOf(a.files.root, path, it) })
		isTwin := func(other string) bool { return hashOf(a.files.actual, other, it) == hash() }
		return slices.ContainsFunc(ignored()[it.Size], isTwin) && !slices.ContainsFunc(listed()[it.Size], isTwin)
	}
}

func (a *area) pathsBySize(ignored bool) map[int64][]string {
	var paths []string
	for _, entry := range a.names {
		if entry.Ignored == ignored && entry.Mode.IsRegular() {
			paths = append(paths, entry.Path)
		}
	}
	bySize := map[int64][]string{}
	for i, it := range itemsOf(a.dir, paths) {
		bySize[it.Size] = append(bySize[it.Size], paths[i])
	}
	return bySize
}

// wasIgnored holds whatever a command has since made of the rules.
func (a *area) wasIgnored(path string) bool {
	entry, left := a.names.find(path), a.memory.Left[path]
	return entry != nil && entry.Ignored && !entry.Mode.IsDir() || left.Ignored && left.Item.isFile()
}
