package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Dependencies and caches are never the team's work, with or without a .gitignore.
var alwaysIgnored = []string{
	"node_modules", "__pycache__", ".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store",
}

// Files lists the regular files that are neither ignored nor protected, in path order.
func (w *Workspace) Files() []string {
	var files []string
	w.walk(nil, w.ignoreRules(".git/info/exclude", nil), &files)
	return files
}

func (w *Workspace) walk(folder []string, rules []gitignore.Pattern, files *[]string) {
	prefix := filepath.Join(folder...)
	entries, _ := os.ReadDir(filepath.Join(w.dir, prefix))
	if len(folder) > 0 && slices.ContainsFunc(entries, marksEnvironment) {
		return
	}
	rules = slices.Concat(rules, w.ignoreRules(filepath.Join(prefix, ".gitignore"), folder))
	ignored := gitignore.NewMatcher(rules)
	for _, entry := range entries {
		name := entry.Name()
		parts, path := append(slices.Clip(folder), name), filepath.Join(prefix, name)
		switch {
		case isProtected(name), slices.Contains(w.hidden, path), slices.Contains(alwaysIgnored, name),
			strings.HasSuffix(name, pendingSuffix), ignored.Match(parts, entry.IsDir()):
		case entry.IsDir():
			w.walk(parts, rules, files)
		case entry.Type().IsRegular():
			*files = append(*files, path)
		}
	}
}

// marksEnvironment finds virtual environments and build caches whatever their folder is called.
func marksEnvironment(entry os.DirEntry) bool {
	return entry.Name() == "pyvenv.cfg" || entry.Name() == "CACHEDIR.TAG"
}

func (w *Workspace) ignoreRules(path string, folder []string) []gitignore.Pattern {
	path = filepath.Join(w.dir, path)
	// A command can leave a pipe of that name, and reading it would never end.
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path)
	var rules []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(string(data), ByteOrderMark)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, folder))
		}
	}
	return rules
}
