package sandbox

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The steps that protect a path inside a mount. A later one outranks an earlier one.
const (
	pin access = borrow + 1 + iota
	freeze
	blank
)

// mountList builds a container's file tree, as view does a namespace's. Its first error stops the rest.
type mountList struct {
	plan   plan
	mounts []mount
	err    error
}

// containerMounts lays out the plan's paths from the outside in, so the innermost decides.
func containerMounts(p plan) ([]mount, error) {
	l := mountList{plan: p}
	l.add(p.tmp(), "/tmp", false)
	steps := protectedLayout(p)
	for _, path := range slices.Sorted(maps.Keys(steps)) {
		l.place(path, steps[path])
	}
	// An engine makes no links, so what is granted by way of one appears there too.
	direct := l.mounts
	for _, name := range slices.Concat(p.Read, p.hostSockets()) {
		if target := realPath(name); target != name && exists(name) && l.at(name).Source == "" {
			for _, m := range direct {
				if within(m.Target, target) {
					l.add(m.Source, rebase(m.Target, target, name), m.ReadOnly)
				}
			}
		}
	}
	if terminal := terminalDevice(); terminal != "" {
		l.add(terminal, console, false)
	}
	return l.mounts, l.err
}

func protectedLayout(p plan) map[string]access {
	steps, _ := p.layout()
	protect := func(path string, step access) {
		if earlier, isSet := steps[path]; !isSet || earlier == read || earlier >= pin {
			steps[path] = step
		}
	}
	for _, path := range p.pinned(slices.Concat(p.Found.protected(), p.Hidden)) {
		protect(path, pin)
	}
	files := cmp.Or(p.Copy.Places[p.Workspace], p.Workspace)
	for _, path := range slices.Concat(p.Found.ReadOnly, p.Frozen) {
		if path = rebase(realPath(rebase(path, p.Workspace, files)), files, p.Workspace); p.isInside(path) {
			protect(path, freeze)
		}
	}
	for _, path := range p.Found.Secret {
		protect(path, blank)
	}
	return steps
}

func (l *mountList) place(path string, step access) {
	switch seen := l.at(path); {
	case step == write:
		l.add(cmp.Or(l.plan.Copy.Places[path], path), path, false)
	case step == read && seen.Source == "", step == borrow && exists(l.plan.Copy.Lent[path]):
		l.add(cmp.Or(l.plan.Copy.Lent[path], path), path, true)
	case seen.Source != "":
		l.protect(seen, step)
	}
}

func (l *mountList) protect(seen mount, step access) {
	info, err := os.Lstat(seen.Source)
	switch {
	case err != nil, info.Mode()&os.ModeSymlink != 0: // Exposed names a link
	case step == hide, step == blank && l.plan.isCoverable(seen.Target, info.Mode()):
		empty := filepath.Join(l.plan.Temp, fmt.Sprint("empty-", len(l.mounts)))
		l.err = cmp.Or(l.err, makePlace(empty, info.IsDir()))
		l.add(empty, seen.Target, true)
	case (step == pin || step == freeze) && !seen.ReadOnly:
		l.add(seen.Source, seen.Target, step == freeze)
	}
}

// around returns the mounts so far as one for a path, whether anything is there or not.
func (l *mountList) around(path string) mount {
	for _, m := range slices.Backward(l.mounts) {
		if within(path, m.Target) {
			return mount{Source: rebase(path, m.Target, m.Source), Target: path, ReadOnly: m.ReadOnly}
		}
	}
	return mount{}
}

// at returns what of the host the container shows at a path, if anything.
func (l *mountList) at(path string) mount {
	m := l.around(path)
	if _, err := os.Lstat(m.Source); err != nil {
		if errors.Is(err, fs.ErrPermission) {
			l.err = cmp.Or(l.err, err) // locked since the survey, so it would stay unprotected
		}
		return mount{}
	}
	return m
}

func (l *mountList) add(source, target string, readOnly bool) {
	// A place that the engine made would belong to root, and could not be removed.
	if place := l.around(target).Source; within(place, l.plan.Temp) || withinAny(place, slices.Collect(maps.Values(l.plan.Copy.Places))) {
		l.err = cmp.Or(l.err, makePlace(place, isFolder(source)))
	}
	m := mount{Source: source, Target: target, ReadOnly: readOnly}
	l.err = cmp.Or(l.err, m.identify())
	l.mounts = append(l.mounts, m)
}

// identify notes which file the source is, following no link. The engine does follow
// them, and a command that is still running could put one there before it looks.
func (m *mount) identify() error {
	fd, err := unix.Open("/", unix.O_PATH|unix.O_CLOEXEC, 0)
	for name := range strings.SplitSeq(m.Source[1:], "/") {
		if parent := fd; err == nil {
			fd, err = unix.Openat(parent, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
			unix.Close(parent)
		}
	}
	if err != nil {
		return fmt.Errorf("open %q: %w", m.Source, err)
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	err = unix.Fstat(fd, &stat)
	m.Device, m.Inode = stat.Dev, stat.Ino
	return err
}

// verify checks, inside the container, that the engine has mounted that very file.
func (m mount) verify() error {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, m.Target, 0, unix.STATX_INO, &stat)
	isUnmounted := stat.Attributes_mask&^stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
	if err != nil || isUnmounted || unix.Mkdev(stat.Dev_major, stat.Dev_minor) != m.Device || stat.Ino != m.Inode {
		return errors.Join(fmt.Errorf("%q is not the same in the container as outside; if it was just replaced, try again", m.Target), err)
	}
	return nil
}

// option quotes as both engines read it, so a path can hold commas, colons and quotes.
func (m mount) option() string {
	fields := []string{"type=bind", "source=" + m.Source, "target=" + m.Target}
	if m.ReadOnly {
		fields = append(fields, "readonly")
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{fields}) // a Builder takes everything
	return "--mount=" + strings.TrimSuffix(line.String(), "\n")
}
