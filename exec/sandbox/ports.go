package sandbox

import (
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	maxServerPorts = 64
	// The search for a server's ports starts at this pace, and slows while they stay the same.
	firstPollPause = 10 * time.Millisecond
)

// finder lists the TCP addresses on which a command listens.
type finder func() ([]netip.AddrPort, error)

// ports is a supervisor's set of tunnels, which therefore end with its command.
type ports struct {
	plan     plan
	traffic  sync.WaitGroup
	complain sync.Once

	mu       sync.Mutex
	own      side // the command's network, if it is not the host's
	servers  []Forward
	tell     io.Writer   // an attendant's lifeline
	routes   map[int]int // the host's port behind each that the command may dial
	inward   map[int]*tunnel
	outward  map[netip.AddrPort]*tunnel
	reported []Forward
	closed   bool
}

func newPorts(p plan) *ports {
	ps := &ports{plan: p, inward: map[int]*tunnel{}, outward: map[netip.AddrPort]*tunnel{}}
	ps.route(p.Servers)
	return ps
}

// route takes the present ports of the other servers.
func (ps *ports) route(servers []Forward) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.routes = map[int]int{}
	for _, port := range ps.plan.Ports {
		ps.routes[port] = port
	}
	for _, server := range servers {
		ps.routes[server.Port] = server.HostPort
	}
	ps.servers = servers
	ps.openRoutes()
	ps.passOn()
}

// follow takes the news of the other servers until the lifeline ends, and then orders a stop.
func (ps *ports) follow(lifeline io.Reader, stop chan<- os.Signal) {
	readForwards(lifeline, ps.route)
	stop <- syscall.SIGHUP
}

// share passes that news on from now.
func (ps *ports) share(lifeline io.Writer) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.tell = lifeline
	ps.passOn()
}

func (ps *ports) passOn() {
	if ps.tell != nil {
		_ = json.NewEncoder(ps.tell).Encode(ps.servers) // fails only once the command has ended
	}
}

// hostPort returns where a port that the command dials is found, or 0.
func (ps *ports) hostPort(port int) int {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.routes[port]
}

// isolate says that the command has a network of its own, before it starts.
func (ps *ports) isolate(own side) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.own = own
	ps.openRoutes()
}

func (ps *ports) openRoutes() {
	if ps.own == nil || ps.closed {
		return
	}
	for port, t := range ps.inward {
		if ps.routes[port] == 0 {
			t.close()
			delete(ps.inward, port)
		}
	}
	for port := range ps.routes {
		if ps.inward[port] != nil {
			continue
		}
		// This fails where the command listens there itself, and then its own server counts.
		if t, err := ps.own.listen(port, loopback4, loopback6); err == nil {
			ps.inward[port] = t
			t.serve(&ps.traffic, func(conn *net.TCPConn) { ps.carryToHost(conn, port) })
		}
	}
}

func (ps *ports) carryToHost(command *net.TCPConn, port int) {
	host, err := hostSide.dial(ps.hostPort(port), loopback4, loopback6)
	if err != nil {
		// The command sees only a closed connection, which hides the cause.
		ps.complain.Do(func() { notify("nothing answers on port %d of this machine; start its server", port) })
		command.Close()
		return
	}
	relay(command, host)
}

// watch forwards the ports on which the command listens, for as long as the supervisor runs.
func (ps *ports) watch(parent int) {
	find := listenerFinder(ps.own, parent)
	for pause := firstPollPause; ; pause = min(pause+pause/10, lastPollPause) {
		time.Sleep(pause)
		changed, err := ps.forward(find)
		if err != nil {
			notify("the server's ports cannot be found, so they are not forwarded: %v", err)
			return
		}
		if changed {
			pause = firstPollPause
		}
	}
}

// forward searches under the lock, so that the supervisor's own listeners are known.
func (ps *ports) forward(find finder) (changed bool, err error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.closed {
		return false, nil
	}
	listening, err := find()
	if err != nil {
		return false, err
	}
	// IPv4 sorts first, so it is the one that is kept of a port that has both.
	slices.SortFunc(listening, netip.AddrPort.Compare)
	chosen := map[int]netip.AddrPort{}
	for _, address := range listening {
		port := int(address.Port())
		if _, seen := chosen[port]; !seen && ps.inward[port] == nil && len(chosen) < maxServerPorts {
			chosen[port] = address
		}
	}
	for address, t := range ps.outward {
		if chosen[int(address.Port())] != address {
			t.close()
			delete(ps.outward, address)
		}
	}
	var forwards []Forward
	for _, port := range slices.Sorted(maps.Keys(chosen)) {
		if ps.outward[chosen[port]] == nil {
			ps.expose(chosen[port])
		}
		if t := ps.outward[chosen[port]]; t != nil {
			forwards = append(forwards, Forward{Port: port, HostPort: t.port})
		}
	}
	return ps.report(forwards), nil
}

func (ps *ports) expose(address netip.AddrPort) {
	port, target := int(address.Port()), address.Addr()
	if target == netip.IPv4Unspecified() {
		target = loopback4
	} else if target.IsUnspecified() {
		target = loopback6
	}
	own, addresses := ps.own, []netip.Addr{loopback4, loopback6}
	if own == nil {
		own, addresses = hostSide, addresses[:1] // the server itself may have the other
		// A server on the host's network needs no tunnel if 127.0.0.1 leads to it.
		if target == loopback4 || address.Addr().IsUnspecified() {
			ps.outward[address] = &tunnel{port: port}
			return
		}
	}
	t, err := hostSide.listen(port, addresses...)
	if err != nil {
		if t, err = hostSide.listen(0, addresses...); err != nil {
			return // the next search tries again
		}
	}
	ps.outward[address] = t
	t.serve(&ps.traffic, func(host *net.TCPConn) {
		if command, err := own.dial(port, target); err == nil {
			relay(command, host)
		} else {
			host.Close()
		}
	})
}

var reportPipe = sync.OnceValue(func() *os.File { return os.NewFile(reportsFD, "reports") })

func (ps *ports) report(forwards []Forward) (changed bool) {
	if changed = !slices.Equal(forwards, ps.reported); changed {
		ps.reported = forwards
		_ = json.NewEncoder(reportPipe()).Encode(forwards) // the lifeline tells of teamtui's end
	}
	return changed
}

// close frees the ports, and passes on what the command sent just before it ended.
func (ps *ports) close() {
	ps.mu.Lock()
	ps.closed = true
	for _, t := range ps.outward {
		t.close()
	}
	ps.report(nil)
	ps.mu.Unlock()
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, t := range ps.inward {
			for t.hasWaiting() {
				time.Sleep(time.Millisecond)
			}
			t.close()
		}
		ps.traffic.Wait()
	}()
	select {
	case <-done:
	case <-time.After(killPatience):
	}
}
