package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// emptyFile stands in for hidden files. Programs that load .env accept an empty
// one, but fail on one that they may not open.
const emptyFile = "/.empty"

// enterNamespaces gives the calling thread its own files and, unless the command
// has the network, its own loopback.
func enterNamespaces(p plan, ps *ports) error {
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return fmt.Errorf("make a mount namespace: %w", err)
	}
	if !p.Network {
		own, err := enterOwnNetwork()
		if err != nil {
			return err
		}
		ps.isolate(own)
	}
	v := view{root: filepath.Join(p.Temp, "root")}
	v.do("isolate", "/", func() error { return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") })
	v.mountNew("tmpfs", "/", unix.MS_NODEV, "mode=755")
	v.makePlace(emptyFile, false)
	v.addDevices(p)
	v.mountNew("proc", "/proc", unix.MS_RDONLY|unix.MS_NODEV|unix.MS_NOEXEC, "")
	v.bind(p.tmp(), "/tmp")
	v.addGrants(p)
	for path, source := range p.Replaced {
		v.bind(source, path)
	}
	v.enter()
	v.protect(p)
	return v.err
}

// view builds the file tree that a command sees. Its first error stops the rest.
type view struct {
	root   string
	covers []string // empty folders laid over hidden ones
	err    error
}

func (v *view) do(action, path string, step func() error) {
	if v.err != nil {
		return
	}
	if err := step(); err != nil {
		v.err = fmt.Errorf("%s %s: %w", action, path, err)
	}
}

func (v *view) makePlace(path string, folder bool) {
	v.do("make", path, func() error { return makePlace(v.root+path, folder) })
}

func (v *view) mountNew(kind, path string, flags uintptr, options string) {
	v.makePlace(path, true)
	v.do("mount", path, func() error { return unix.Mount(kind, v.root+path, kind, flags|unix.MS_NOSUID, options) })
}

func (v *view) bind(source, path string) {
	v.makePlace(path, isFolder(source))
	v.do("bind", path, func() error { return unix.Mount(source, v.root+path, "", unix.MS_BIND|unix.MS_REC, "") })
}

func (v *view) makeReadOnly(path string, flags uint) {
	v.do("protect", path, func() error {
		return unix.MountSetattr(unix.AT_FDCWD, v.root+path, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	})
}

// link makes a link unless the view has something there.
func (v *view) link(target, path string) {
	if _, err := os.Lstat(v.root + path); err != nil {
		v.makePlace(filepath.Dir(path), true)
		v.do("link", path, func() error { return os.Symlink(target, v.root+path) })
	}
}

func (v *view) addDevices(p plan) {
	for _, device := range plainDevices {
		if exists(device) {
			v.bind(device, device)
		}
	}
	if len(p.Display) > 0 && exists(graphicsDevices) {
		v.bind(graphicsDevices, graphicsDevices)
	}
	if terminal := terminalDevice(); terminal != "" {
		v.bind(terminal, console)
	}
	v.mountNew("devpts", "/dev/pts", unix.MS_NOEXEC, "newinstance,ptmxmode=666")
	v.mountNew("tmpfs", "/dev/shm", unix.MS_NODEV, "")
	v.link("pts/ptmx", "/dev/ptmx")
	v.link("/proc/self/fd", "/dev/fd")
	for fd, name := range []string{"stdin", "stdout", "stderr"} {
		v.link(fmt.Sprint("/proc/self/fd/", fd), "/dev/"+name)
	}
}

// addGrants lays out the plan's paths from the outside in, so the innermost decides.
func (v *view) addGrants(p plan) {
	grants, links := p.layout()
	for _, path := range slices.Sorted(maps.Keys(grants)) {
		switch visible := exists(v.root + path); {
		case p.Copy.Places[path] != "" && p.inOverlay():
			v.overlay(path, p.Copy.Snapshots[path], p.Copy.Places[path], p.Copy.Work)
		case grants[path] == write:
			v.bind(cmp.Or(p.Copy.Places[path], path), path)
		case grants[path] == read && !visible, grants[path] == borrow && exists(p.Copy.Lent[path]):
			v.bind(cmp.Or(p.Copy.Lent[path], path), path)
			v.makeReadOnly(path, unix.AT_RECURSIVE)
		case grants[path] == hide && visible:
			v.cover(path)
		}
	}
	for path, target := range links {
		v.link(target, path)
	}
}

func (v *view) cover(path string) {
	if isFolder(v.root + path) {
		v.mountNew("tmpfs", path, unix.MS_NODEV, "mode=755")
		v.covers = append(v.covers, path)
		return
	}
	v.bind(v.root+emptyFile, path)
	v.makeReadOnly(path, 0)
}

// enter makes the view the thread's root, and lets go of the host's.
func (v *view) enter() {
	v.makeReadOnly("/", 0)
	v.do("enter", v.root, func() error {
		if err := unix.Chdir(v.root); err != nil {
			return err
		}
		if err := unix.PivotRoot(".", "."); err != nil {
			return err
		}
		return unix.Unmount(".", unix.MNT_DETACH)
	})
	v.root = ""
}

// protect closes what commands may not touch in the workspace and granted folders. It
// runs inside the view, where a link that a command made can lead to nothing new.
func (v *view) protect(p plan) {
	for _, path := range p.pinned(slices.Concat(p.Found.protected(), v.covers)) {
		v.pin(path)
	}
	for _, path := range slices.Concat(p.Found.ReadOnly, p.Frozen) {
		if path = realPath(path); exists(path) && p.isInside(path) {
			v.pin(path)
			v.makeReadOnly(path, unix.AT_RECURSIVE)
		}
	}
	for _, path := range p.Found.Secret {
		if info, err := os.Lstat(path); err == nil && p.isCoverable(path, info.Mode()) {
			v.cover(path)
		}
	}
	for _, path := range v.covers {
		v.makeReadOnly(path, 0)
	}
}

// pin mounts a path on itself, after which it cannot be renamed or removed. It
// goes through a descriptor so that a link is pinned, not its target.
func (v *view) pin(path string) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return // gone since the survey
	}
	defer unix.Close(fd)
	handle := fmt.Sprint("/proc/self/fd/", fd)
	v.do("pin", path, func() error { return unix.Mount(handle, handle, "", unix.MS_BIND|unix.MS_REC, "") })
}
