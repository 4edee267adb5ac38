package sandbox

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readAccess   = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	deviceAccess = readAccess | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	// socketAccess is needed only for sockets that were opened outside the sandbox.
	socketAccess = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	writeAccess  = ^uint64(socketAccess)
	// fileAccess is all that a rule on a single file may name.
	fileAccess = deviceAccess&^unix.LANDLOCK_ACCESS_FS_READ_DIR | socketAccess
)

func landlockABI() int {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(abi)
}

// handledAccess is every right over files that a version of Landlock knows.
func handledAccess(abi int) uint64 {
	access := uint64(unix.LANDLOCK_ACCESS_FS_REFER - 1)
	for since, right := range map[int]uint64{
		abiRename:      unix.LANDLOCK_ACCESS_FS_REFER,
		abiTruncate:    unix.LANDLOCK_ACCESS_FS_TRUNCATE,
		abiIoctl:       unix.LANDLOCK_ACCESS_FS_IOCTL_DEV,
		abiPathSockets: socketAccess,
	} {
		if abi >= since {
			access |= right
		}
	}
	return access
}

// applyLandlock restricts the calling thread alone, which go-landlock does not offer.
func applyLandlock(p plan) error {
	if p.hasOwnMounts() && p.ABI < abiRename {
		return nil // the first version forbids renaming across folders, and the mounts suffice
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: handledAccess(p.ABI)}
	if p.ABI >= abiScopes {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	if scopesAbstractSockets(p) {
		attr.Scoped |= unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	limitsPorts := p.needsPortRules() && p.ABI >= abiPorts
	if limitsPorts {
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
		if !p.Server {
			attr.Handled_access_net |= unix.LANDLOCK_ACCESS_NET_BIND_TCP
		}
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(fd))
	rules := ruleset{fd: fd, handled: attr.Handled_access_fs}
	rules.allowPlan(p)
	if limitsPorts {
		rules.allowPorts(p.reachablePorts())
	}
	if rules.err != nil {
		return rules.err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, fd, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

type ruleset struct {
	fd      uintptr
	handled uint64
	err     error
}

func (r *ruleset) allowPlan(p plan) {
	r.allow(writeAccess, p.writable()...)
	r.allow(socketAccess, p.hostSockets()...)
	for _, stream := range []string{"/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"} {
		if info, err := os.Stat(stream); err == nil && info.Mode()&fs.ModeCharDevice != 0 {
			r.allow(deviceAccess, stream)
		}
	}
	if p.hasOwnMounts() {
		r.allow(readAccess, "/")
		r.allow(writeAccess, "/tmp", "/dev")
		r.allow(writeAccess, slices.Collect(maps.Keys(p.Replaced))...)
		return
	}
	r.allow(readAccess, "/proc")
	r.allow(deviceAccess, plainDevices...)
	if len(p.Display) > 0 {
		r.allow(deviceAccess, graphicsDevices)
	}
	// A workspace's own are open in any case, and would split the folders above it.
	secrets := slices.DeleteFunc(slices.Clone(p.Found.Secret), func(path string) bool { return !withinAny(path, p.Folders) || within(path, p.Workspace) })
	for _, path := range p.Read {
		r.allowReadingAround(realPath(path), slices.Concat(p.Hidden, secrets))
	}
}

func (r *ruleset) allowPorts(ports []int) {
	const portRule = 2 // LANDLOCK_RULE_NET_PORT
	for _, port := range ports {
		rule := struct{ access, port uint64 }{unix.LANDLOCK_ACCESS_NET_CONNECT_TCP, uint64(port)}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.fd, portRule, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			r.err = errors.Join(r.err, errno)
		}
	}
}

// allowReadingAround opens path but for the hidden paths in it. Landlock has no
// rule that denies, so it opens their neighbours one by one.
func (r *ruleset) allowReadingAround(path string, hidden []string) {
	if slices.Contains(hidden, path) {
		return
	}
	if !containsAny(path, hidden) {
		r.allow(readAccess, path)
		return
	}
	entries, _ := os.ReadDir(path) // what cannot be listed stays closed
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			r.allowReadingAround(filepath.Join(path, entry.Name()), hidden)
		}
	}
}

// allow skips the paths that are missing or closed to the user.
func (r *ruleset) allow(access uint64, paths ...string) {
	for _, path := range paths {
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access & r.handled}
		if !isFolder(path) {
			rule.Allowed_access &= fileAccess
		}
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		rule.Parent_fd = int32(fd)
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		unix.Close(fd)
		if errno != 0 && rule.Allowed_access != 0 {
			r.err = errors.Join(r.err, &fs.PathError{Op: "allow", Path: path, Err: errno})
		}
	}
}
