package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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
// descriptors. The engine carries neither terminal, variables nor ports. The attendant
// ends with its lifeline and the engine then removes the container, whoever is killed first.
func runInContainer(e errand, found findings, ps *ports, files []uintptr, interrupts, stop chan os.Signal) (status int, err error) {
	p := e.Plan
	if e.Mounts, err = containerMounts(p, found); err != nil {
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
	var attendant *link
	select {
	case attendant = <-door.arrival:
	case <-engine.ended:
		return 0, complaint(engine.output.String(), errors.New("the container ended at once"))
	case sig := <-interrupts:
		return statusOf(sig), nil
	case sig := <-stop:
		return statusOf(sig), nil
	}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer attendant.dismiss(held)
	releaseTerminal()
	err = attendant.send(e, append([]uintptr{lifeline.Fd()}, files...)...)
	lifeline.Close()
	if err != nil {
		return 0, err
	}
	ps.share(held)
	attendant.begin(p, ps)
	for {
		select {
		case <-interrupts:
			_, _ = attendant.ask(order{Interrupt: true}) // it may just have ended
		case <-engine.ended:
			return engine.cmd.ProcessState.ExitCode() & 0xff, nil
		case sig := <-stop:
			return statusOf(sig), nil
		}
	}
}

// begin lets the command start, once the ports that it may dial are open.
func (l *link) begin(p plan, ps *ports) {
	// The "host" network of a rootless Docker is not the host's.
	if !p.Network || !l.sharesNetwork() {
		ps.isolate(func(family, kind, protocol int) (int, error) {
			return l.ask(order{Family: family, Kind: kind, Protocol: protocol})
		})
	}
	if _, err := l.ask(order{Start: true}); err == nil && p.Server { // the attendant explains a failure
		go ps.watch(l.peer())
	}
}

// dismiss cuts the lifeline, and waits until the attendant has ended with all that it started.
func (l *link) dismiss(lifeline *os.File) {
	lifeline.Close()
	_ = l.conn.SetDeadline(time.Now().Add(killPatience))
	_ = l.conn.CloseWrite()
	_, _ = io.Copy(io.Discard, l.conn)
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
