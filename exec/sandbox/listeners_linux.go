package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const lastPollPause = time.Second

// The layout of the kernel's inet_diag_req_v2 and inet_diag_msg.
const (
	diagRequestSize   = 56
	diagStatesOffset  = 4
	diagPortOffset    = 4
	diagAddressOffset = 8
	diagInodeOffset   = 68
	tcpListening      = 1 << 10
)

// listenerFinder searches a command's own network, or the host's for nil. There
// it looks for the owners, below the command's parent, only when the listeners change.
func listenerFinder(own side, parent int) finder {
	isShared := own == nil
	if isShared {
		own = openSocket
	}
	diag, err := own(unix.AF_NETLINK, unix.SOCK_RAW, unix.NETLINK_SOCK_DIAG)
	buffer := make([]byte, 32<<10)
	var before map[uint32]netip.AddrPort
	var listening []netip.AddrPort
	return func() ([]netip.AddrPort, error) {
		if err != nil {
			return nil, err
		}
		now := map[uint32]netip.AddrPort{}
		if err := errors.Join(listListeners(diag, unix.AF_INET, buffer, now), listListeners(diag, unix.AF_INET6, buffer, now)); err != nil {
			return nil, err
		}
		if maps.Equal(now, before) {
			return listening, nil
		}
		before, listening = now, nil
		var open map[string]bool
		if isShared {
			open = openedByDescendants(parent)
		}
		for inode, address := range now {
			if !isShared || open[fmt.Sprintf("socket:[%d]", inode)] {
				listening = append(listening, address)
			}
		}
		return listening, nil
	}
}

// listListeners adds the listening sockets by inode. Reading /proc/net/tcp would
// cost far more, since it walks the table of every connection.
func listListeners(diag int, family byte, buffer []byte, found map[uint32]netip.AddrPort) error {
	request, _ := binary.Append(nil, binary.NativeEndian, unix.NlMsghdr{
		Len: unix.SizeofNlMsghdr + diagRequestSize, Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP,
	})
	query := [diagRequestSize]byte{family, unix.IPPROTO_TCP}
	binary.NativeEndian.PutUint32(query[diagStatesOffset:], tcpListening)
	if _, err := unix.Write(diag, append(request, query[:]...)); err != nil {
		return err
	}
	for {
		n, err := unix.Read(diag, buffer)
		if err != nil {
			return err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil {
			return err
		}
		for _, message := range messages {
			data := message.Data
			if message.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
				if code := int32(binary.NativeEndian.Uint32(data)); code < 0 {
					return unix.Errno(-code)
				}
				return nil
			}
			address := netip.AddrFrom16([16]byte(data[diagAddressOffset:])).Unmap()
			if family == unix.AF_INET {
				address = netip.AddrFrom4([4]byte(data[diagAddressOffset:]))
			}
			found[binary.NativeEndian.Uint32(data[diagInodeOffset:])] = netip.AddrPortFrom(address, binary.BigEndian.Uint16(data[diagPortOffset:]))
		}
	}
}

// openedByDescendants returns what the descriptors of the command's processes lead to.
func openedByDescendants(parent int) map[string]bool {
	open := map[string]bool{}
	eachBelow(parent, processTree(), func(pid int) {
		folder := fmt.Sprintf("/proc/%d/fd/", pid)
		entries, _ := os.ReadDir(folder) // it may have ended
		for _, entry := range entries {
			target, _ := os.Readlink(folder + entry.Name())
			open[target] = true
		}
	})
	return open
}
