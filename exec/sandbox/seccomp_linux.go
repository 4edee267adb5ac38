package sandbox

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data, on a little-endian machine.
const (
	callOffset      = 0
	archOffset      = 4
	firstArgOffset  = 16
	secondArgOffset = 24
	thirdArgOffset  = 32
	fourthArgOffset = 40
	sixthArgOffset  = 56
)

const (
	x32Calls       = 0x40000000
	socketTypeMask = 0xf
)

type filter = []unix.SockFilter

// socketKinds says which sockets a command may open. tcp alone is for Landlock's
// port rules, which see no other protocol.
type socketKinds struct{ ip, tcp, unix bool }

// applySeccomp limits the calling thread to the given kinds of socket.
func applySeccomp(kinds socketKinds) error {
	arch, known := map[string]uint32{
		"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64,
	}[runtime.GOARCH]
	if !known {
		return fmt.Errorf("no filter for %s", runtime.GOARCH)
	}
	families := []uint32{unix.AF_NETLINK}
	if kinds.ip {
		families = append(families, unix.AF_INET, unix.AF_INET6)
	}
	// A pair of datagram sockets can still send to any address.
	pairTypes := []uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET}
	if kinds.unix {
		families, pairTypes = append(families, unix.AF_UNIX), append(pairTypes, unix.SOCK_DGRAM)
	}
	loadType := append(load(secondArgOffset), unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND, K: socketTypeMask})
	var onlyTCP, noFastOpen filter
	if kinds.tcp {
		plain := slices.Concat(loadType, when(unix.SOCK_STREAM, load(thirdArgOffset), allowOnly([]uint32{0, unix.IPPROTO_TCP})), refuse(unix.EACCES))
		onlyTCP = slices.Concat(when(unix.AF_INET, plain), when(unix.AF_INET6, plain))
		// A fast open connects without the call that Landlock checks.
		check := slices.Concat(filter{{Code: unix.BPF_JMP | unix.BPF_JSET, K: unix.MSG_FASTOPEN, Jf: 1}}, refuse(unix.EOPNOTSUPP), answer(unix.SECCOMP_RET_ALLOW))
		noFastOpen = slices.Concat(when(unix.SYS_SENDTO, load(fourthArgOffset), check),
			when(unix.SYS_SENDMSG, load(thirdArgOffset), check), when(unix.SYS_SENDMMSG, load(fourthArgOffset), check))
	}
	missing := refuse(unix.ENOSYS)
	program := slices.Concat(
		// Other instruction sets number their calls differently.
		load(archOffset), filter{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: arch, Jt: 1}}, missing,
		load(callOffset), filter{{Code: unix.BPF_JMP | unix.BPF_JGE, K: x32Calls, Jf: 1}}, missing,
		when(unix.SYS_IO_URING_SETUP, missing), // it opens sockets without the calls below
		when(unix.SYS_KEYCTL, missing), when(unix.SYS_ADD_KEY, missing), when(unix.SYS_REQUEST_KEY, missing),
		when(unix.SYS_SOCKET, load(firstArgOffset), onlyTCP, allowOnly(families)),
		when(unix.SYS_SOCKETPAIR, loadType, allowOnly(pairTypes)),
		noFastOpen,
		answer(unix.SECCOMP_RET_ALLOW),
	)
	_, err := install(program, 0)
	return err
}

// install adds a filter to the calling thread, and returns its listener if flags ask for one.
func install(program filter, flags uintptr) (listener uintptr, err error) {
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, errno
	}
	return listener, nil
}

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func answer(action uint32) filter { return filter{{Code: unix.BPF_RET, K: action}} }

func refuse(errno unix.Errno) filter { return answer(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs the parts, which must end in an answer, if the loaded word is value.
func when(value uint32, parts ...filter) filter {
	body := slices.Concat(parts...)
	return append(filter{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: value, Jf: uint8(len(body))}}, body...)
}

func allowOnly(values []uint32) (program filter) {
	for _, value := range values {
		program = append(program, when(value, answer(unix.SECCOMP_RET_ALLOW))...)
	}
	return append(program, refuse(unix.EACCES)...)
}
