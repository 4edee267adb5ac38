package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Copy is what a command works in, in place of the workspace. Whoever makes it has hidden the secrets in it.
type Copy struct {
	// Places gives the folder that stands for the workspace, and for each of Environments. With
	// Mounts the command finds it at the real one's path, and otherwise at its own.
	Places map[string]string
	// Work, if set, makes each of those folders the upper layer of an overlay on
	// the real one. It is an empty folder on their file system.
	Work string
	// Snapshots gives, for any of the real folders, one that lies between it and its upper layer.
	Snapshots map[string]string
	// Lent gives, by the path at which Mounts show it, what the command may read but
	// not change. Without Mounts it is found at its own path, and the copy needs a link to it.
	Lent map[string]string
	// Secrets lie in what is lent, and stay closed where there are no Mounts.
	Secrets []string
	// Lock stays open until the command has ended, even if teamtui ends first.
	Lock *os.File `json:"-"`
}

// Mounts reports whether a copy appears at the workspace's own path.
func (s *Sandbox) Mounts() bool { return plan{machine: s.machine()}.hasOwnMounts() }

// CanOverlay tries whether a command can work in this overlay, which depends
// on the kernel, on both file systems and on what is mounted in the workspace.
func (s *Sandbox) CanOverlay(c Copy) bool {
	p := plan{machine: s.machine(), Workspace: realPath(s.config.Workspace), Read: systemPaths, Copy: c}
	// Where the upper layer takes no attributes the mount succeeds, but a folder cannot be made anew.
	return p.Level == levelNamespaces && takesAttributes(c.Work) && p.try([]string{"/bin/sh", "-c", ":"}, nil) == nil
}

// Environments names the folders in the cache that Python packages are installed in, and the folder
// that holds them. It has the usual one made first, since what a command makes in a copy does not last.
func (s *Sandbox) Environments() (folder string, names []string) {
	p, _ := s.outline(Spec{})
	p.Cache = realPath(s.config.Cache)
	python, packages := p.pythonFolder("python"), p.pythonFolder("python-packages")
	s.makingPython.Do(func() {
		_ = os.MkdirAll(packages, 0o700) // Command reports a cache that cannot be written
		if hasPython(python) || p.Container == nil && findPython(p) != python {
			return
		}
		empty, err := makeTemp()
		if err != nil {
			return
		}
		defer removeTree(empty)
		if cmd, cleanup, err := s.Command(Spec{Copy: Copy{Places: map[string]string{p.Workspace: empty}}}); err == nil {
			_ = cmd.Run() // a command that needs Python shows what is wrong with it
			cleanup()
		}
	})
	for _, path := range []string{python, packages} {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			names = append(names, filepath.Base(path))
		}
	}
	return p.tools(), names
}

// Hidden lists teamtui's own folders, which no command sees.
func (s *Sandbox) Hidden() (paths []string) {
	for _, path := range append([]string{s.config.Cache}, s.config.Hidden...) {
		if path != "" {
			paths = append(paths, realPath(path))
		}
	}
	return paths
}

func (p plan) inCopy() bool    { return len(p.Copy.Places) > 0 }
func (p plan) inOverlay() bool { return p.Copy.Work != "" }

// seenAt returns the path at which the command finds what stands for a real one.
func (p plan) seenAt(path string) string {
	// A cache inside the workspace has places of its own, so the longest decides.
	nearest := ""
	for real := range p.Copy.Places {
		if within(path, real) && len(real) > len(nearest) {
			nearest = real
		}
	}
	if nearest == "" || p.hasOwnMounts() {
		return path
	}
	return rebase(path, nearest, p.Copy.Places[nearest])
}

// moveToCopy closes the real workspace to a command that has no mounts, and makes the copy its workspace.
func (p *plan) moveToCopy(env variables) {
	if !p.inCopy() {
		return
	}
	if p.hasOwnMounts() {
		env["GIT_DISCOVERY_ACROSS_FILESYSTEM"] = "1" // the copy of a subfolder may be on another than its repository
		return
	}
	for _, source := range p.Copy.Lent {
		p.Read = append(p.Read, source)
	}
	p.Hidden = slices.Concat(p.Hidden, p.Copy.Secrets, []string{p.Workspace})
	for name, value := range env {
		paths := strings.Split(value, ":")
		for i, path := range paths {
			paths[i] = p.seenAt(path)
		}
		env[name] = strings.Join(paths, ":")
	}
	p.Workspace = p.seenAt(p.Workspace)
}

// An editable install names its code on a line of a .pth file, or in quotes in a finder's table of packages.
var (
	editableFolder  = lazy.Regexp(`(?m)^(/.*?)\r?$`)
	editablePackage = lazy.Regexp(`': '(/[^']*)/[^'/]+'`)
)

// preferCopy serves editable installs in an environment that is not copied, which name the closed workspace.
func (p plan) preferCopy(env variables) {
	python := findPython(p)
	if p.extendsPoetry(python) {
		python = p.PoetryEnvironment
	}
	if !p.inCopy() || p.hasOwnMounts() || withinAny(python, p.writable()) {
		return
	}
	for _, kind := range []struct {
		files string
		paths func(string, int) [][]string
	}{{"*.pth", editableFolder().FindAllStringSubmatch}, {"__editable__*.py", editablePackage().FindAllStringSubmatch}} {
		files, _ := filepath.Glob(filepath.Join(python, "lib", "python3*", "site-packages", kind.files))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			for _, match := range kind.paths(string(content), -1) {
				if moved := p.seenAt(match[1]); moved != match[1] {
					env["PYTHONPATH"] = strings.TrimSuffix(moved+":"+env["PYTHONPATH"], ":")
				}
			}
		}
	}
}
