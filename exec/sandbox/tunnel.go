package sandbox

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// acceptPause spares the processor while no descriptor is free.
const acceptPause = 50 * time.Millisecond

var loopback4, loopback6 = netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()

// side opens sockets in one network. A socket stays in it, whoever uses it.
type side func(family, kind, protocol int) (fd int, err error)

// hostSide leaves the opening to package net.
var hostSide side

// adopt puts a socket of this side in the place of one that net has opened and not yet used.
func (s side) adopt(network, _ string, raw syscall.RawConn) error {
	if s == nil {
		return nil
	}
	family := unix.AF_INET
	if network == "tcp6" {
		family = unix.AF_INET6
	}
	own, err := s(family, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(own)
	if err := errors.Join(unix.SetNonblock(own, true), unix.SetsockoptInt(own, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)); err != nil {
		return err
	}
	_ = raw.Control(func(fd uintptr) {
		syscall.ForkLock.RLock() // the command must not inherit it
		defer syscall.ForkLock.RUnlock()
		err = unix.Dup2(own, int(fd))
		unix.CloseOnExec(int(fd))
	})
	return err
}

// tunnel joins a loopback port of one network to an address in another.
type tunnel struct {
	port      int
	listeners []*net.TCPListener
}

// listen takes a port on the addresses, or any port for 0. A machine may lack IPv6.
func (s side) listen(port int, addresses ...netip.Addr) (*tunnel, error) {
	t := &tunnel{port: port}
	config := net.ListenConfig{Control: s.adopt}
	for _, address := range addresses {
		listener, err := config.Listen(context.Background(), "tcp", netip.AddrPortFrom(address, uint16(t.port)).String())
		if err == nil {
			t.port, t.listeners = listener.Addr().(*net.TCPAddr).Port, append(t.listeners, listener.(*net.TCPListener))
		} else if address.Is4() || port != 0 && errors.Is(err, syscall.EADDRINUSE) {
			t.close()
			return nil, err
		}
	}
	return t, nil
}

// dial connects to the first of the addresses that answers.
func (s side) dial(port int, addresses ...netip.Addr) (conn *net.TCPConn, err error) {
	dialer := net.Dialer{Control: s.adopt}
	for _, address := range addresses {
		if conn, err = dialer.DialTCP(context.Background(), "tcp", netip.AddrPort{}, netip.AddrPortFrom(address, uint16(port))); err == nil {
			break
		}
	}
	return conn, err
}

// serve hands each connection to carry, and counts it in work until that returns.
func (t *tunnel) serve(work *sync.WaitGroup, carry func(*net.TCPConn)) {
	for _, listener := range t.listeners {
		work.Go(func() {
			for {
				conn, err := listener.AcceptTCP()
				switch {
				case err == nil:
					work.Go(func() { carry(conn) })
				case errors.Is(err, net.ErrClosed):
					return
				default:
					time.Sleep(acceptPause)
				}
			}
		})
	}
}

// hasWaiting reports a connection that is made but not yet accepted.
func (t *tunnel) hasWaiting() (waiting bool) {
	for _, listener := range t.listeners {
		if raw, err := listener.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
				waiting = waiting || ready != 0
			})
		}
	}
	return waiting
}

func (t *tunnel) close() {
	for _, listener := range t.listeners {
		listener.Close()
	}
}

// relay copies both ways. It returns once all that the command sent is passed on,
// which is all that matters after the command ends.
func relay(command, host *net.TCPConn) {
	pass := func(to, from *net.TCPConn) {
		_, _ = io.Copy(to, from) // either way, the other end learns that no more comes
		_ = to.CloseWrite()
	}
	sent := make(chan struct{})
	go func() {
		pass(command, host)
		<-sent
		command.Close()
		host.Close()
	}()
	pass(host, command)
	close(sent)
}
