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
	if p.WatchSignals {
		program = append(program, noticeSignals()...)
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
		go listen(listener, func(call notice) (verdict, func()) { return p.examine(call, ps) })
	case p.inOverlay() || p.WatchSignals:
		return fmt.Errorf("watch the command's calls: %w", err)
	default:
		notify("a server whose port is taken on this machine is reached only at its forwarded port: %v", err)
	}
	return nil
}

func goOn() verdict { return verdict{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE} }

func failWith(errno unix.Errno) verdict { return verdict{errno: -int32(errno)} }

// examine answers a call, and may return work for after that.
func (p plan) examine(call notice, ps *ports) (reply verdict, afterwards func()) {
	switch _, renames := renameCalls()[call.number]; {
	case renames:
		p.confined <- func() { prepareRename(call) }
		p.confined <- func() {} // which is taken once that is done
	case call.number != unix.SYS_CONNECT:
		return examineSignal(call)
	case redirect(ps, call) != nil:
		return failWith(unix.ECONNREFUSED), nil
	}
	return goOn(), nil
}

func listen(listener uintptr, examine func(notice) (verdict, func())) {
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
		reply, afterwards := examine(call)
		reply.id = call.id
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply)))
		if afterwards != nil {
			afterwards()
		}
	}
}
