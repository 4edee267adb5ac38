package sandbox

import (
	"fmt"
	"io"
	"net"
	"syscall"
	"testing"
	"time"
)

// playServer listens on an address once a line is typed, and greets each caller.
func playServer(args []string) error {
	_, _ = fmt.Scanln()
	listener, err := net.Listen("tcp", args[0])
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			_, _ = fmt.Fprint(conn, "hello")
			conn.Close()
		}
	}
	return err
}

type server struct {
	*running
	changes chan []Forward
}

func (f *fixture) serve(spec Spec, address string) server {
	changes := make(chan []Forward, 16)
	spec.Script, spec.Serve = f.playing("serve", address), func(forwards []Forward) { changes <- forwards }
	return server{f.attach(f.Command(spec)), changes}
}

// listening lets the server listen, and returns its port once the host is greeted there.
func (s server) listening() Forward {
	s.t.Helper()
	s.send("\n")
	var forwards []Forward
	select {
	case forwards = <-s.changes:
	case <-time.After(patience):
	}
	if len(forwards) != 1 {
		output, _ := s.stop()
		s.t.Fatalf("forwarded %v: %s", forwards, output)
	}
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", forwards[0].HostPort))
	if err != nil {
		s.t.Fatal(err)
	}
	defer conn.Close()
	if greeting, err := io.ReadAll(conn); string(greeting) != "hello" {
		s.t.Fatalf("the host read %q, %v", greeting, err)
	}
	return forwards[0]
}

func (s server) stop() (output string, status int) {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	return s.finish()
}

func (f *fixture) wantGreeting(port int) {
	f.t.Helper()
	for _, spec := range []Spec{{}, {Network: true}} {
		f.wantOutput(spec, fmt.Sprint("timeout 30 cat </dev/tcp/127.0.0.1/", port), "hello")
	}
}

func TestServerIsForwardedAndRestarts(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		listener, port := f.hostListener()
		listener.Close()
		addresses := []string{"127.0.0.1:", ":"}
		if exists("/proc/net/if_inet6") {
			addresses = append(addresses, "[::1]:")
		}
		for _, address := range addresses {
			for _, spec := range []Spec{{}, {Network: true}} {
				s := f.serve(spec, address+port)
				forward := s.listening()
				if fmt.Sprint(forward.Port) != port || forward.HostPort != forward.Port {
					t.Errorf("%s%s went to %v", address, port, forward)
				}
				f.wantGreeting(forward.Port)
				s.stop()
				if last := <-s.changes; len(last) != 0 {
					t.Errorf("after the end: %v", last)
				}
			}
		}
		f.reaches(Spec{}, "tcp 127.0.0.1:"+port, false)
		f.wantExposed(Spec{Serve: func([]Forward) {}}, "accept TCP", f.Level() == levelLandlock)
	})
}

func TestServerWhosePortIsTaken(t *testing.T) { atLevels(t, serverWhosePortIsTaken, levelNamespaces) }

func serverWhosePortIsTaken(t *testing.T, f *fixture) {
	_, port := f.hostListener()
	_, granted := f.hostListener()
	s := f.serve(f.granting("port "+granted), "127.0.0.1:"+port)
	defer s.stop()
	early := f.attach(f.Command(Spec{Script: "echo ready; until cat </dev/tcp/127.0.0.1/" + port + "; do sleep 0.01; done"}))
	early.await("ready")
	forward := s.listening()
	if forward.HostPort == forward.Port {
		t.Errorf("got %v", forward)
	}
	early.await("hello")
	early.finish()
	f.wantGreeting(forward.Port)
}

func TestCommandThatIsAloneReachesNoServer(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		s := f.serve(Spec{}, "127.0.0.1:0")
		defer s.stop()
		address := fmt.Sprint("tcp 127.0.0.1:", s.listening().Port)
		f.reaches(Spec{}, address, true)
		f.reaches(Spec{Alone: true}, address, false)
	})
}

func TestAnUnlistedServerIsReachedOnlyFromTheHost(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		s := f.serve(Spec{Network: true, Unlisted: true}, "127.0.0.1:0")
		defer s.stop()
		f.reaches(Spec{}, fmt.Sprint("tcp 127.0.0.1:", s.listening().Port), false)
	})
}
