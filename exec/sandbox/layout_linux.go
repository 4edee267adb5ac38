package sandbox

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// console is where a command finds its terminal. Programs that ask for its name search /dev for it.
const console = "/dev/console"

// access is what a command with its own mounts may do with a path.
type access int

const (
	hide access = iota
	read
	write
	borrow
)

// layout returns the access to each of the plan's paths, and the links that lead to them.
func (p plan) layout() (grants map[string]access, links map[string]string) {
	grants, links = map[string]access{}, map[string]string{}
	for _, path := range p.Hidden {
		grants[path] = hide
	}
	for _, path := range slices.Concat(p.Read, p.hostSockets()) {
		if exists(path) {
			grants[followLinks(path, links)] = read
		}
	}
	for _, path := range p.writable() {
		grants[path] = write
	}
	for path := range p.Copy.Lent {
		if grants[path] != write {
			grants[path] = borrow
		}
	}
	delete(grants, p.tmp()) // it is /tmp
	return grants, links
}

// pinned lists, parents first, what must stay in place for the protected paths to stay
// protected. Moving a parent would take what it holds out of the next survey's sight.
func (p plan) pinned(protected []string) []string {
	pinned, changeable := map[string]bool{}, append([]string{p.Workspace}, p.Write...)
	for _, path := range protected {
		for ; withinAny(path, changeable) && !slices.Contains(changeable, path) && !pinned[path]; path = filepath.Dir(path) {
			pinned[path] = true
		}
	}
	return slices.Sorted(maps.Keys(pinned))
}

// isInside reports a path below the workspace or a granted folder.
func (p plan) isInside(path string) bool {
	roots := append([]string{p.Workspace}, p.Folders...)
	return withinAny(path, roots) && !slices.Contains(roots, path)
}

// isCoverable is false for a .env that leads to a system folder or a device, which it must not take away.
func (p plan) isCoverable(path string, mode fs.FileMode) bool {
	return mode.IsRegular() || mode&fs.ModeNamedPipe != 0 || mode.IsDir() && p.isInside(path)
}

// makePlace makes an empty folder or file, unless something is there.
func makePlace(place string, folder bool) error {
	switch {
	case folder:
		return os.MkdirAll(place, 0o755)
	case exists(place):
		return nil
	default:
		return cmp.Or(os.MkdirAll(filepath.Dir(place), 0o755), os.WriteFile(place, nil, 0o444))
	}
}

// terminalDevice returns the path of the command's terminal, or "".
func terminalDevice() string {
	if terminal, _ := os.Readlink("/proc/self/fd/0"); strings.HasPrefix(terminal, "/dev/pts/") && exists(terminal) {
		return terminal
	}
	return ""
}
