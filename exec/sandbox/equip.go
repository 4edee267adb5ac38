package sandbox

import (
	"cmp"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSubfolders bounds the search for a project's marks, which precedes every command.
const maxSubfolders = 200

// equip readies the user's tools for a command. It returns its variables, and the paths that it must read.
func (s *Sandbox) equip(p *plan, spec Spec) (env variables, readable []string, err error) {
	env = s.environment(*p)
	readable = env.namedFiles()
	p.replacePnpmStore()
	tools := knownTools(*p, s.config.Secrets)
	if !spec.Display && spec.Serve == nil {
		tools = append(tools, unattended(*p, spec.Script))
	}
	for _, t := range tools {
		maps.Copy(env, t.variables)
		for _, file := range t.settings {
			certificates, err := file.copy(*p, s.config.Secrets)
			if err != nil {
				return nil, nil, err
			}
			readable = append(readable, certificates...)
		}
		if len(t.marks) > 0 && !isMarked(p.Workspace, t.marks) {
			continue
		}
		readable = append(readable, t.lent...)
		for _, shared := range t.shared {
			shared.link(*p)
			readable = append(readable, shared.from)
		}
		if t.adapt != nil {
			readable = append(readable, t.adapt(env)...)
		}
	}
	return env, slices.DeleteFunc(readable, func(path string) bool { return !filepath.IsAbs(path) }), nil
}

// projectFolders yields the places where a project's manifest may be: the
// workspace, the folders above it from the nearest on, and those directly in it.
func projectFolders(workspace string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folders := append(foldersAbove(workspace), workspace)
		for _, folder := range slices.Backward(folders) {
			if !yield(folder) {
				return
			}
		}
		top, err := os.Open(workspace)
		if err != nil {
			return
		}
		defer top.Close()
		entries, _ := top.ReadDir(maxSubfolders)
		for _, entry := range entries {
			if entry.IsDir() && !yield(filepath.Join(workspace, entry.Name())) {
				return
			}
		}
	}
}

func isMarked(workspace string, marks []string) bool {
	for folder := range projectFolders(workspace) {
		if slices.ContainsFunc(marks, func(mark string) bool { return exists(filepath.Join(folder, mark)) }) {
			return true
		}
	}
	return false
}

// placeOf returns the command's home folder or the cache, whichever holds a path, and the path's name there.
func (p plan) placeOf(path string) (folder, name string) {
	folder = p.tools()
	if within(path, p.home()) {
		folder = p.home()
	}
	return folder, strings.TrimPrefix(path, folder+"/")
}

// link reports no failure, since a tool that misses a version says so, or fetches it.
func (s share) link(p plan) {
	folder, to := p.placeOf(s.to)
	root, err := os.OpenRoot(folder) // a command may have left links in it
	if err != nil {
		return
	}
	defer root.Close()
	for _, name := range matches(s.to, s.pattern) {
		if path := filepath.Join(s.to, name); !exists(path) {
			_ = root.Remove(filepath.Join(to, name)) // a link to what the user has removed
		}
	}
	for _, name := range matches(s.from, s.pattern) {
		if isBookkeeping(filepath.Base(name)) {
			continue
		}
		target := filepath.Join(s.from, name)
		if alias, _ := os.Readlink(target); filepath.IsLocal(alias) {
			target = alias // mise tells its aliases from versions by that
		}
		if place := filepath.Join(to, name); root.Symlink(target, place) != nil && !exists(filepath.Join(s.to, name)) {
			_ = cmp.Or(root.MkdirAll(filepath.Dir(place), 0o700), root.Symlink(target, place))
		}
	}
}

// isBookkeeping reports a file that a tool writes even when it has nothing to install.
func isBookkeeping(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{".lck", ".lock", ".part"}, filepath.Ext(name))
}

// matches lists names below a folder, whose own name may hold the characters of a pattern.
func matches(folder, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // only a bad pattern fails
	return names
}
