package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"teamtui/exec/grant"
)

var (
	keyFiles      = []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", ".pypirc", ".git-credentials"}
	keyExtensions = []string{".pem", ".key", ".p12", ".pfx"}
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

func (w *Workspace) protectedPart(path string) string {
	for _, folder := range w.hidden {
		if Within(path, folder) {
			return folder
		}
	}
	for part := range strings.SplitSeq(path, "/") {
		if isProtected(part) {
			return part
		}
	}
	return ""
}

func isProtected(name string) bool {
	return grant.IsEnvName(name) || grant.IsReadOnlyName(name) || isKey(name)
}

func isKey(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(keyFiles, name) || slices.Contains(keyExtensions, filepath.Ext(name))
}
