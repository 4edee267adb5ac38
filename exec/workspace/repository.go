package workspace

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Repository returns the top of the git working tree that holds dir, or "", and its git
// folders: its own, and for a worktree also the common one. It starts no program.
func Repository(dir string) (top string, gitDirs []string) {
	for top = RealPath(dir); ; top = filepath.Dir(top) {
		own := RealPath(filepath.Join(top, ".git"))
		named, isPointer := strings.CutPrefix(string(readSmall(own)), "gitdir: ")
		if isPointer {
			own = pathFrom(top, named)
		}
		if _, err := os.Lstat(filepath.Join(own, "HEAD")); err == nil {
			common := pathFrom(own, string(readSmall(filepath.Join(own, "commondir"))))
			return top, slices.Compact([]string{own, common})
		}
		if top == filepath.Dir(top) {
			return "", nil
		}
	}
}

// pathFrom reads a line of git's that names a path, absolute or from a folder.
func pathFrom(folder, line string) string {
	path := strings.TrimRight(line, "\r\n")
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return RealPath(path)
}

// GitArguments come first in each call of git, so that it runs no hook or file system monitor.
func GitArguments(args ...string) []string {
	return append([]string{"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"}, args...)
}

// GitEnvironment lacks what a teamtui started by a hook or an alias inherits, which may name another repository.
func GitEnvironment() []string {
	redirections := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS"}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirections, name)
	})
}

// tracked is the files in git's index. Git is asked only once a rule has matched something.
type tracked struct {
	index Stamp
	paths func() []string // sorted
}

// trackedNow returns what it did before while the index is the same file, which git replaces at each change.
func (w *Workspace) trackedNow(gitDirs []string) *tracked {
	var index Entry
	if len(gitDirs) == 0 || index.stat(unix.AT_FDCWD, filepath.Join(gitDirs[0], "index")) != nil {
		return nil
	}
	if known := w.tracked.Load(); known != nil && known.index == index.Stamp {
		return known
	}
	now := &tracked{index: index.Stamp, paths: sync.OnceValue(func() []string {
		cmd := osexec.Command("git", GitArguments("ls-files", "-z", "--recurse-submodules")...)
		cmd.Dir, cmd.Env = w.dir, GitEnvironment()
		output, _ := cmd.Output() // without git, the rules alone decide
		paths := strings.Split(string(output), "\x00")
		paths = paths[:len(paths)-1]
		slices.Sort(paths)
		return paths
	})}
	w.tracked.Store(now)
	return now
}

// has reports a tracked file, or a folder with one below it.
func (t *tracked) has(path string, isFolder bool) bool {
	if t == nil {
		return false
	}
	if isFolder {
		path += "/"
	}
	paths := t.paths()
	at, found := slices.BinarySearch(paths, path)
	return found || isFolder && at < len(paths) && strings.HasPrefix(paths[at], path)
}
