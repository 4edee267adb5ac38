package sandbox

import (
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// The requests of ioctl that name who gets a descriptor's signals.
const (
	fileSetOwner   = 0x8901 // FIOSETOWN
	socketSetGroup = unix.SIOCSPGRP
)

// canIntercept is false where something around teamtui listens to its calls already.
var canIntercept = sync.OnceValue(func() bool {
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // the thread ends with its filter
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		listener, err := install(answer(unix.SECCOMP_RET_ALLOW), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
		if err == nil {
			unix.Close(int(listener))
		}
		result <- err
	}()
	return <-result == nil
})

// noticeSignals is the part of a filter that stops each call that sends a signal,
// for a Landlock that cannot yet keep them within the sandbox.
func noticeSignals() (program filter) {
	stop, allow, forbid := answer(unix.SECCOMP_RET_USER_NOTIF), answer(unix.SECCOMP_RET_ALLOW), refuse(unix.EPERM)
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
		program = append(program, when(call, stop)...)
	}
	// The rest name their target in memory or by a descriptor, which could change after a look.
	return slices.Concat(program,
		when(unix.SYS_PIDFD_SEND_SIGNAL, refuse(unix.ENOSYS)),
		when(unix.SYS_FCNTL, load(secondArgOffset), when(unix.F_SETOWN, stop), when(unix.F_SETOWN_EX, forbid), allow),
		when(unix.SYS_IOCTL, load(secondArgOffset), when(fileSetOwner, forbid), when(socketSetGroup, forbid), allow),
	)
}

// examineSignal lets a signal go on to one of the command's own processes.
// The supervisor sends one for a group itself, since it may be in that group.
func examineSignal(call notice) (reply verdict, afterwards func()) {
	target := int(int32(call.args[0]))
	if call.number == unix.SYS_FCNTL {
		if target = int(int32(call.args[2])); target == 0 {
			return goOn(), nil
		}
	}
	switch {
	case target > 0 && isBelowSupervisor(target):
		return goOn(), nil
	case target > 0 && unix.Kill(target, 0) == unix.ESRCH:
		return failWith(unix.ESRCH), nil
	case target > 0 || call.number != unix.SYS_KILL:
		return failWith(unix.EPERM), nil
	}
	group := -target
	if target == 0 {
		group, _ = unix.Getpgid(int(call.thread))
	}
	var members []int
	eachBelow(os.Getpid(), processTree(), func(pid int) {
		if own, _ := unix.Getpgid(pid); own == group || target == -1 && pid != int(call.thread) {
			members = append(members, pid)
		}
	})
	if len(members) == 0 {
		return failWith(unix.ESRCH), nil
	}
	// A signal that reached the caller before its answer could start the call again.
	return verdict{}, func() {
		for _, pid := range members {
			_ = unix.Kill(pid, unix.Signal(call.args[1])) // it may have ended
		}
	}
}

// isBelowSupervisor takes a process or a thread. Orphans stay below, since the supervisor adopts them.
func isBelowSupervisor(pid int) bool {
	for pid > 1 {
		if pid = parentOf(pid); pid == os.Getpid() {
			return true
		}
	}
	return false
}
