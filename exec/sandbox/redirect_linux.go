package sandbox

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's sockaddr_in and sockaddr_in6.
const (
	sockaddrPort     = 2
	sockaddrAddress4 = 4
	sockaddrAddress6 = 8
)

// notice and verdict are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notice struct {
		id     uint64
		thread uint32
		_      [5]uint32
		args   [6]uint64
	}
	verdict struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// redirectConnections serves a command on the host's network when a server's port
// is taken there. No tunnel can listen on it, and the command would reach the
// other program, so its calls to connect get the forwarded port instead. This
// guards nothing: the command may connect anywhere.
func redirectConnections(ps *ports) error {
	program := slices.Concat(load(callOffset), when(unix.SYS_CONNECT, answer(unix.SECCOMP_RET_USER_NOTIF)), answer(unix.SECCOMP_RET_ALLOW))
	listener, err := install(program, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	if err != nil {
		return err
	}
	go func() {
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
			if redirect(ps, call) != nil {
				reply.errno, reply.flags = -int32(unix.ECONNREFUSED), 0
			}
			_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply)))
		}
	}()
	return nil
}

// redirect changes the port in the caller's address, if it is a server's.
func redirect(ps *ports, call notice) error {
	var raw [unix.SizeofSockaddrInet6]byte
	transfer := func(move func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), offset, size int) error {
		local := unix.Iovec{Base: &raw[offset]}
		local.SetLen(size)
		_, err := move(int(call.thread), []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(call.args[1]) + uintptr(offset), Len: size}}, 0)
		return err
	}
	_ = transfer(unix.ProcessVMReadv, 0, int(min(call.args[2], unix.SizeofSockaddrInet6))) // what is unread names no family
	var address netip.Addr
	switch binary.NativeEndian.Uint16(raw[:]) {
	case unix.AF_INET:
		address = netip.AddrFrom4([4]byte(raw[sockaddrAddress4:]))
	case unix.AF_INET6:
		address = netip.AddrFrom16([16]byte(raw[sockaddrAddress6:])).Unmap()
	}
	port := int(binary.BigEndian.Uint16(raw[sockaddrPort:]))
	hostPort := ps.hostPort(port)
	if hostPort == 0 || hostPort == port || address != loopback4 && address != loopback6 && !address.IsUnspecified() {
		return nil
	}
	binary.BigEndian.PutUint16(raw[sockaddrPort:], uint16(hostPort))
	return transfer(unix.ProcessVMWritev, sockaddrPort, 2)
}
