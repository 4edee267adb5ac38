package workspace

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"teamtui/exec/grant"
	"teamtui/exec/secret"
)

// Resolve gives the one true name of a path that a role wrote: relative, clean
// and with links followed. The error says why a role cannot use the path.
func (w *Workspace) Resolve(written string) (string, error) {
	path := cleaned(written)
	switch {
	case strings.ContainsFunc(path, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }):
		return "", fmt.Errorf("the path %q holds control characters; use a plain name", written)
	case filepath.IsAbs(path) || path == "~" || strings.HasPrefix(path, "~/") || strings.Index(path, ":/") == 1:
		return "", fmt.Errorf("%s is an absolute path; give a path relative to the workspace", written)
	case !filepath.IsLocal(path):
		return "", fmt.Errorf("%s is outside the workspace; give a path inside it", written)
	}
	full := RealPath(filepath.Join(w.dir, path))
	if !Within(full, w.dir) || hasBrokenLink(w.dir, full) {
		return "", fmt.Errorf("%s is behind a symlink that leads outside the workspace or nowhere; use another path", written)
	}
	resolved, err := filepath.Rel(w.dir, full)
	if err != nil {
		return "", err
	}
	for _, name := range []string{path, resolved} {
		if part := w.protectedPart(name); part != "" {
			return "", fmt.Errorf("%s is refused, because %s is protected from the team; use another path", written, part)
		}
	}
	return resolved, nil
}

// ResolveItself is Resolve for a file to delete or rename. It refuses a link,
// because the file that the link leads to would go in its place.
func (w *Workspace) ResolveItself(written string) (string, error) {
	resolved, err := w.Resolve(written)
	if err != nil {
		return "", err
	}
	if _, err := os.Readlink(filepath.Join(w.dir, cleaned(written))); err == nil {
		return "", fmt.Errorf("%s is a symlink to %s; name that file, or move or delete the link with a command", written, resolved)
	}
	return resolved, nil
}

func cleaned(written string) string { return filepath.Clean(strings.ReplaceAll(written, `\`, "/")) }

// hasBrokenLink relies on RealPath, which leaves in a path only the links that it cannot follow.
func hasBrokenLink(top, path string) bool {
	for ; path != top; path = filepath.Dir(path) {
		if _, err := os.Readlink(path); err == nil {
			return true
		}
	}
	return false
}

// IsProtected reports whether a clean, relative path is one that Apply refuses by its name.
func (w *Workspace) IsProtected(path string) bool { return w.protectedPart(path) != "" }

func (w *Workspace) protectedPart(path string) string {
	for _, folder := range w.hidden {
		if Within(path, folder) {
			return folder
		}
	}
	for part := range strings.SplitSeq(path, "/") {
		if grant.IsReadOnlyName(part) {
			return part
		}
	}
	if w.isSecret(path) {
		return filepath.Base(path)
	}
	return ""
}

// isSecret spares folders, and the files of dependencies.
func (w *Workspace) isSecret(path string) bool {
	if !secret.IsFile(path) || slices.ContainsFunc(slices.Collect(downTo(path)), w.isDependency) {
		return false
	}
	info, err := os.Lstat(filepath.Join(w.dir, path))
	return err != nil || !info.IsDir()
}

func (w *Workspace) isDependency(folder string) bool {
	return IsDependency(filepath.Base(folder)) || slices.ContainsFunc(environmentMarks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(w.dir, folder, mark))
		return err == nil
	})
}

// downTo gives the folders above a relative path, from the top, and then the path.
func downTo(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := range len(path) + 1 {
			if end > 0 && (end == len(path) || path[end] == '/') && !yield(path[:end]) {
				return
			}
		}
	}
}

// ParentOf is the folder that holds a relative path, and "" at the top.
func ParentOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// prefixOf is what the paths in a folder start with.
func prefixOf(folder string) string { return strings.TrimPrefix(folder+"/", "/") }
