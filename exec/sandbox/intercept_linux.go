package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notice and verdict are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notice struct {
		id     uint64
		thread uint32
		_      uint32
		number uint32
		_      [3]uint32
		args   [6]uint64
	}
	verdict struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// intercept has the supervisor look at some of the command's calls before they
// go on. A process can have only one such listener, so all who need one share it.
func intercept(p plan, ps *ports) error {
	var program filter
	if p.hasOwnMounts() && p.Network && p.Redirect {
		program = when(unix.SYS_CONNECT, answer(unix.SECCOMP_RET_USER_NOTIF))
	}
	if p.inOverlay() {
		program = append(program, noticeRenames()...)
	}
	if program == nil {
		return nil
	}
	program = slices.Concat(load(callOffset), program, answer(unix.SECCOMP_RET_ALLOW))
	// From Linux 5.19, a signal need not interrupt a call that is being looked at.
	listener, err := install(program, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		listener, err = install(program, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	}
	switch {
	case err == nil:
		go listen(listener, func(call notice) unix.Errno { return p.examine(call, ps) })
	case p.inOverlay():
		return fmt.Errorf("watch the command's calls: %w", err)
	default:
		notify("a server whose port is taken on this machine is reached only at its forwarded port: %v", err)
	}
	return nil
}

// examine returns the error with which a call fails, or 0 to let it go on.
func (p plan) examine(call notice, ps *ports) unix.Errno {
	if _, renames := renameCalls()[call.number]; renames {
		p.confined <- func() { prepareRename(call) }
		p.confined <- func() {} // which is taken once that is done
	} else if redirect(ps, call) != nil {
		return unix.ECONNREFUSED
	}
	return 0
}

func listen(listener uintptr, examine func(notice) unix.Errno) {
	for {
		var call notice
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call))); errno != 0 {
			// ENOENT is a caller that was interrupted, or the end of all callers.
			fds := []unix.PollFd{{Fd: int32(listener)}}
			if _, _ = unix.Poll(fds, 0); fds[0].Revents != 0 {
				return
			}
			continue
		}
		reply := verdict{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		if errno := examine(call); errno != 0 {
			reply.errno, reply.flags = -int32(errno), 0
		}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply)))
	}
}
