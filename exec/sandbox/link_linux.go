package sandbox

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	doorName = "door"
	// maxDescriptors is the most that Linux passes at once.
	maxDescriptors = 253
)

// order is what a supervisor asks of its attendant: a socket, unless it says otherwise.
type order struct {
	Start, Interrupt       bool
	Family, Kind, Protocol int
}

// link joins a supervisor and its attendant. They take turns: a message is a
// length, with any descriptors, and then that much JSON.
type link struct {
	conn   *net.UnixConn
	asking sync.Mutex
}

// door is a socket that admits one caller, the attendant, before any command runs.
type door struct {
	*net.UnixListener
	arrival chan *link
}

func openDoor(folder string) (door, error) {
	opened, err := os.Open(folder)
	if err != nil {
		return door{}, err
	}
	defer opened.Close()
	// The folder's own path may be too long for a socket's name.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: fmt.Sprint("/proc/self/fd/", opened.Fd(), "/", doorName)})
	if err != nil {
		return door{}, err
	}
	listener.SetUnlinkOnClose(false)
	d := door{listener, make(chan *link, 1)}
	go func() {
		if conn, err := listener.AcceptUnix(); err == nil {
			listener.Close()
			d.arrival <- &link{conn: conn}
		}
	}()
	return d, nil
}

func (l *link) send(message any, files ...uintptr) error {
	encoded, err := json.Marshal(message)
	if err != nil {
		return err
	}
	fds := make([]int, len(files))
	for i, file := range files {
		fds[i] = int(file)
	}
	if _, _, err := l.conn.WriteMsgUnix(binary.BigEndian.AppendUint32(nil, uint32(len(encoded))), unix.UnixRights(fds...), nil); err != nil {
		return err
	}
	_, err = l.conn.Write(encoded)
	return err
}

func (l *link) receive(message any) (files []uintptr, err error) {
	length, rights := make([]byte, 4), make([]byte, unix.CmsgSpace(4*maxDescriptors))
	_, size, _, _, err := l.conn.ReadMsgUnix(length, rights)
	if err != nil {
		return nil, err
	}
	if controls, _ := unix.ParseSocketControlMessage(rights[:size]); len(controls) > 0 {
		fds, _ := unix.ParseUnixRights(&controls[0])
		for _, fd := range fds {
			files = append(files, uintptr(fd))
		}
	}
	return files, json.NewDecoder(io.LimitReader(l.conn, int64(binary.BigEndian.Uint32(length)))).Decode(message)
}

// reply is an attendant's, beside any socket that was asked for.
type reply struct{ Errno unix.Errno }

// ask returns the socket, if the order was for one.
func (l *link) ask(o order) (fd int, err error) {
	l.asking.Lock()
	defer l.asking.Unlock()
	if err := l.send(o); err != nil {
		return -1, err
	}
	var a reply
	files, err := l.receive(&a)
	switch {
	case len(files) > 0:
		return int(files[0]), nil
	case err == nil && !o.Start && !o.Interrupt:
		err = cmp.Or(a.Errno, unix.EMFILE)
	}
	return -1, err
}

// peer returns the attendant's process and user, by their numbers on the host.
func (l *link) peer() (pid, uid int) {
	uid = -1
	if raw, err := l.conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if credentials, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				pid, uid = int(credentials.Pid), int(credentials.Uid)
			}
		})
	}
	return pid, uid
}
