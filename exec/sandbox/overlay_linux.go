package sandbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ownRename, as the unused sixth argument of a rename, spares the supervisor waiting for itself.
const ownRename = 0x7465616d

func takesAttributes(folder string) bool {
	return unix.Setxattr(folder, "user.teamtui", nil, 0) == nil
}

// overlay mounts upper over the real folder at path, with any snapshot between them.
func (v *view) overlay(path, snapshot, upper, workParent string) {
	v.makePlace(path, true)
	v.do("lay a copy over", path, func() error {
		// Volatile spares a flush of the whole disk at the end, and wants a new work folder each time.
		work, err := os.MkdirTemp(workParent, "")
		if err != nil {
			return err
		}
		var names []string
		for _, folder := range slices.DeleteFunc([]string{work, upper, snapshot, path}, func(folder string) bool { return folder == "" }) {
			// A descriptor's name needs no quoting.
			fd, err := unix.Open(folder, unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
			if err != nil {
				return err
			}
			defer unix.Close(fd)
			names = append(names, fmt.Sprint("/proc/self/fd/", fd))
		}
		options := fmt.Sprintf("userxattr,volatile,index=off,workdir=%s,upperdir=%s,lowerdir=%s", names[0], names[1], strings.Join(names[2:], ":"))
		return unix.Mount("overlay", v.root+path, "overlay", unix.MS_NOSUID|unix.MS_NODEV, options)
	})
}

// renameCalls lists the calls that rename, and whether each starts with a folder's descriptor.
// Newer processors lack the older calls.
func renameCalls() map[uint32]bool {
	switch runtime.GOARCH {
	case "amd64":
		return map[uint32]bool{82: false, 264: true, unix.SYS_RENAMEAT2: true}
	case "arm64":
		return map[uint32]bool{38: true, unix.SYS_RENAMEAT2: true}
	}
	return map[uint32]bool{unix.SYS_RENAMEAT2: true}
}

// noticeRenames is the part of a filter that stops each rename for prepareRename.
func noticeRenames() (program filter) {
	for call := range renameCalls() {
		program = slices.Concat(program,
			when(call, load(sixthArgOffset), when(ownRename, answer(unix.SECCOMP_RET_ALLOW)), answer(unix.SECCOMP_RET_USER_NOTIF)))
	}
	return program
}

// prepareRename lets a command rename a folder, which an overlay without privileges refuses
// while any of it lies in the lower layer. It runs on the confined thread, with the command's own rights.
func prepareRename(call notice) {
	folder, name := int32(unix.AT_FDCWD), call.args[0]
	if renameCalls()[call.number] {
		folder, name = int32(call.args[0]), call.args[1]
	}
	path := strings.TrimRight(readString(call.thread, name), "/")
	switch {
	case path == "" || filepath.IsAbs(path):
	case folder == unix.AT_FDCWD:
		path = fmt.Sprintf("/proc/%d/cwd/%s", call.thread, path)
	default:
		path = fmt.Sprintf("/proc/%d/fd/%d/%s", call.thread, folder, path)
	}
	// The kernel resolves the way there, which may hold links and dots.
	above, base := filepath.Split(path)
	parent, err := unix.Open(above, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(parent)
	var system unix.Statfs_t
	if !filepath.IsLocal(base) || base == "." || unix.Fstatfs(parent, &system) != nil || system.Type != unix.OVERLAYFS_SUPER_MAGIC {
		return
	}
	path = fmt.Sprintf("/proc/self/fd/%d/%s", parent, base)
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return
	}
	aside := filepath.Join(filepath.Dir(path), "."+rand.Text())
	if moveUp(path, aside) == nil {
		_ = renameAsSupervisor(aside, path) // the way back is free
	}
}

// moveUp renames, and moves a lower folder entry by entry. After a failure all is where it was.
func moveUp(from, to string) error {
	refusal := renameAsSupervisor(from, to)
	info, _ := os.Lstat(from)
	if !errors.Is(refusal, unix.EXDEV) || info == nil || !info.IsDir() {
		return refusal
	}
	entries, err := os.ReadDir(from)
	if err := cmp.Or(err, os.Mkdir(to, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		if err = moveUp(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			break
		}
	}
	if err = cmp.Or(err, unix.Rmdir(from)); err == nil {
		_ = os.Chmod(to, info.Mode()) // it is the supervisor's own
		return nil
	}
	for _, entry := range entries {
		_ = renameAsSupervisor(filepath.Join(to, entry.Name()), filepath.Join(from, entry.Name())) // fails for those not moved
	}
	_ = unix.Rmdir(to)
	return err
}

func renameAsSupervisor(from, to string) error {
	old, next, here := []byte(from+"\x00"), []byte(to+"\x00"), unix.AT_FDCWD
	_, _, errno := unix.Syscall6(unix.SYS_RENAMEAT2,
		uintptr(here), uintptr(unsafe.Pointer(&old[0])), uintptr(here), uintptr(unsafe.Pointer(&next[0])), 0, ownRename)
	if errno != 0 {
		return errno
	}
	return nil
}

// readString reads a path from a process's memory, or gives "".
func readString(thread uint32, address uint64) string {
	var text [unix.PathMax]byte
	// The string may end just before memory that is not mapped, so each page is a part of its own.
	first := unix.PathMax - int(address%unix.PathMax)
	parts := []unix.RemoteIovec{{Base: uintptr(address), Len: first}, {Base: uintptr(address) + uintptr(first), Len: unix.PathMax - first}}
	local := unix.Iovec{Base: &text[0]}
	local.SetLen(len(text))
	_, _ = unix.ProcessVMReadv(int(thread), []unix.Iovec{local}, parts, 0) // what is unread stays zero
	path, _, _ := bytes.Cut(text[:], []byte{0})
	return string(path)
}
