package sandbox

import (
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's sockaddr_in and sockaddr_in6.
const (
	sockaddrPort     = 2
	sockaddrAddress4 = 4
	sockaddrAddress6 = 8
)

// redirect serves a command on the host's network when a server's port is taken there.
// No tunnel can listen on it, and the command would reach the other program, so its calls
// to connect get the forwarded port instead. This guards nothing: the command may connect anywhere.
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
