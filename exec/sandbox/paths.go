package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"teamtui/exec/workspace"
)

var within, realPath = workspace.Within, workspace.RealPath

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

func containsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return within(path, folder) })
}

// rebase returns the place of a path in another copy of its folder. A path outside stays.
func rebase(path, from, to string) string {
	if !within(path, from) {
		return path
	}
	return filepath.Join(to, path[len(from):])
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// followLinks resolves a path that exists, and records each link on the way.
func followLinks(path string, links map[string]string) string {
	if path == "/" {
		return path
	}
	parent := followLinks(filepath.Dir(path), links)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if _, seen := links[path]; seen {
		return realPath(path)
	}
	links[path] = target
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return followLinks(filepath.Clean(target), links)
}

func homeFolder() string {
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Clean(home)
	}
	return "/"
}

// removeTree also removes folders that a command made read-only, as Go does.
func removeTree(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root) // what remains is the system's to clear from its temp folder
}
