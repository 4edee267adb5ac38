package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	osexec "os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// runInContainer has the engine start an attendant, and hands it the command's
// descriptors. The engine carries no terminal, variable, port or status. The attendant
// ends with its lifeline and the engine then removes the container, whoever is killed first.
func runInContainer(e errand, ps *ports, files []uintptr, interrupts, stop chan os.Signal) (status int, err error) {
	p := e.Plan
	if e.Mounts, err = containerMounts(p); err != nil {
		return 0, err
	}
	door, err := openDoor(p.Temp)
	if err != nil {
		return 0, err
	}
	engine, err := startEngine(e)
	if err != nil {
		return 0, err
	}
	defer engine.linger()
	defer door.Close() // an attendant that comes too late ends at once
	select {
	case attendant := <-door.arrival:
		return attendant.handOver(e, ps, files, interrupts, stop)
	case <-engine.ended:
		return 0, complaint(engine.output.String(), errors.New("the container ended at once"))
	case sig := <-interrupts:
		return statusOf(sig), nil
	case sig := <-stop:
		return statusOf(sig), nil
	}
}

// handOver returns once the attendant has ended all that the command started.
func (l *link) handOver(e errand, ps *ports, files []uintptr, interrupts, stop chan os.Signal) (status int, err error) {
	pid, uid := l.peer()
	if uid != os.Getuid() {
		l.conn.Close()
		return 0, fmt.Errorf("the container runs as user %d, not as you: %w", uid, syscall.EACCES)
	}
	lifeline, ending, err := l.sendErrand(e, files)
	if err != nil {
		l.conn.Close()
		return 0, err
	}
	ps.share(lifeline)
	l.begin(e.Plan, ps, pid)
	for {
		select {
		case <-interrupts:
			_, _ = l.ask(order{Interrupt: true}) // it may just have ended
		case status = <-ending:
			return status, nil
		case sig := <-stop:
			_ = lifeline.CloseWrite()
			select {
			case <-ending:
			case <-time.After(killPatience):
			}
			return statusOf(sig), nil
		}
	}
}

// sendErrand adds a lifeline to the command's descriptors. The exit status comes back
// on it, since some pairs of client and daemon report 0 for a container that is removed.
func (l *link) sendErrand(e errand, files []uintptr) (lifeline *net.UnixConn, ending chan int, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	ours := os.NewFile(uintptr(pair[0]), "lifeline")
	defer ours.Close()
	defer unix.Close(pair[1])
	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, nil, err
	}
	ending = make(chan int, 1)
	go func() {
		status := []byte{byte(statusOf(syscall.SIGKILL))} // if the container is ended from outside
		_, _ = conn.Read(status)
		ending <- int(status[0])
	}()
	releaseTerminal()
	return conn.(*net.UnixConn), ending, l.send(e, append([]uintptr{uintptr(pair[1])}, files...)...)
}

// begin lets the command start, once the ports that it may dial are open.
func (l *link) begin(p plan, ps *ports, pid int) {
	// The "host" network of a rootless Docker is not the host's.
	ours, _ := os.Readlink("/proc/self/ns/net")
	if theirs, _ := os.Readlink(fmt.Sprint("/proc/", pid, "/ns/net")); !p.Network || theirs != ours {
		ps.isolate(func(family, kind, protocol int) (int, error) {
			return l.ask(order{Family: family, Kind: kind, Protocol: protocol})
		})
	}
	if _, err := l.ask(order{Start: true}); err == nil && p.Server { // the attendant explains a failure
		go ps.watch(pid)
	}
}

// releaseTerminal lets the attendant take the terminal, so that keys and resizes reach the command directly.
func releaseTerminal() {
	if _, err := unix.IoctlGetInt(0, unix.TIOCGSID); err == nil {
		signal.Ignore(syscall.SIGHUP) // which giving it up sends
		_ = unix.IoctlSetInt(0, unix.TIOCNOTTY, 0)
	}
}

// engineClient is one `docker run` or `podman run`.
type engineClient struct {
	cmd    *osexec.Cmd
	output bytes.Buffer
	ended  chan struct{}
}

func startEngine(e errand) (*engineClient, error) {
	c, network := e.Plan.Container, "none"
	if e.Plan.Network {
		network = "host"
	}
	brought, argv, err := attendantCommand()
	if err != nil {
		return nil, err
	}
	args := append([]string{
		"run", "--rm", "--pull=never", "--label=teamtui", "--network=" + network, "--read-only", "--shm-size=1g",
		"--cap-drop=ALL", "--security-opt=no-new-privileges",
		"--security-opt=label=disable", // under SELinux the other way is to relabel the user's files
		"--init=false", "--no-healthcheck", "--log-driver=none", "--workdir=/", "--entrypoint=" + argv[0],
	}, c.User...)
	door := mount{Source: filepath.Join(e.Plan.Temp, doorName), Target: filepath.Join(ownFolder, doorName), ReadOnly: true}
	for _, m := range slices.Concat(e.Mounts, brought, []mount{door}) {
		args = append(args, m.option())
	}
	client := &engineClient{cmd: osexec.Command(c.Client, slices.Concat(args, []string{c.Image}, argv[1:])...), ended: make(chan struct{})}
	client.cmd.Dir, client.cmd.Stderr, client.cmd.WaitDelay = "/", &client.output, killPatience
	// Killed with the supervisor's group, it could leave a container half made.
	client.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := client.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = client.cmd.Wait() // ProcessState tells how it ended
		close(client.ended)
	}()
	return client, nil
}

// linger gives the engine a moment to remove the container, which it does in any case.
func (c *engineClient) linger() {
	select {
	case <-c.ended:
	case <-time.After(killPatience):
	}
}

// attendantCommand starts this program in any image. A build that is linked to the
// host's C library, as `go install` makes them, takes that library along.
func attendantCommand() (brought []mount, argv []string, err error) {
	self, _ := os.Readlink("/proc/self/exe")
	if !exists(self) {
		return nil, nil, errors.New("teamtui's own program was replaced while it ran; start it again")
	}
	brought = []mount{{Source: self, Target: attendantPath, ReadOnly: true}}
	mapped, err := os.ReadFile("/proc/self/maps")
	for path := range strings.FieldsSeq(string(mapped)) {
		if folder, name := filepath.Split(path); strings.HasPrefix(name, "ld-") && strings.Contains(name, ".so") {
			const libraries = ownFolder + "/lib"
			brought = append(brought, mount{Source: folder, Target: libraries, ReadOnly: true})
			return brought, []string{fmt.Sprint(libraries, "/", name), "--library-path", libraries, attendantPath}, nil
		}
	}
	return brought, []string{attendantPath}, err
}
