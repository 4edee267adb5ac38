package sandbox

import (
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

// side runs a function so that the sockets which it opens belong to one network.
type side func(func() error) error

func hostSide(open func() error) error { return open() }

// tunnel joins a loopback port of one network to an address in another.
type tunnel struct {
	port      int
	listeners []*net.TCPListener
}

// listen takes a port on the addresses, or any port for 0. A machine may lack IPv6.
func (s side) listen(port int, addresses ...netip.Addr) (*tunnel, error) {
	t := &tunnel{port: port}
	return t, s(func() error {
		for _, address := range addresses {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: address.AsSlice(), Port: t.port})
			if err == nil {
				t.port, t.listeners = listener.Addr().(*net.TCPAddr).Port, append(t.listeners, listener)
			} else if address.Is4() || port != 0 && errors.Is(err, syscall.EADDRINUSE) {
				t.close()
				return err
			}
		}
		return nil
	})
}

// dial connects to the first of the addresses that answers.
func (s side) dial(port int, addresses ...netip.Addr) (conn *net.TCPConn, err error) {
	err = s(func() (err error) {
		for _, address := range addresses {
			if conn, err = net.DialTCP("tcp", nil, &net.TCPAddr{IP: address.AsSlice(), Port: port}); err == nil {
				break
			}
		}
		return err
	})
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
