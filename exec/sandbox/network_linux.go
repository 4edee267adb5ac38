package sandbox

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"
)

// enterOwnNetwork leaves the calling thread only a loopback. The supervisor's other
// threads stay on the host's network, so it can open sockets in both.
func enterOwnNetwork() (side, error) {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return nil, fmt.Errorf("make a network namespace: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return nil, fmt.Errorf("start the loopback: %w", err)
	}
	namespace, err := unix.Open("/proc/thread-self/ns/net", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("open the network namespace: %w", err)
	}
	return func(family, kind, protocol int) (fd int, err error) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			runtime.LockOSThread() // the thread cannot return to the host, so it ends here
			if err = unix.Setns(namespace, unix.CLONE_NEWNET); err == nil {
				fd, err = openSocket(family, kind, protocol)
			}
		}()
		<-done
		return fd, err
	}, nil
}

func openSocket(family, kind, protocol int) (int, error) {
	return unix.Socket(family, kind|unix.SOCK_CLOEXEC, protocol)
}

func raiseLoopback() error {
	fd, err := openSocket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
