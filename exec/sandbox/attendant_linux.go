package sandbox

import (
	"errors"
	"net"
	"os"
	osexec "os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// attend is a container's first process. It runs the command that the supervisor hands
// it, and its end is that of all others.
func attend() (status int, err error) {
	_, stop := catchSignals()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(ownFolder, doorName)})
	if err != nil {
		return 0, err
	}
	supervisor := &link{conn: conn}
	var e errand
	files, err := supervisor.receive(&e)
	if err != nil {
		return 0, err
	}
	lifeline, files := os.NewFile(files[0], "lifeline"), files[1:]
	if err = unix.Dup2(int(files[2]), 2); err == nil {
		status, err = supervisor.carryOut(e, files, lifeline, stop)
	}
	status = settle(status, err)
	_, _ = lifeline.Write([]byte{byte(status)}) // the supervisor may be gone
	return status, nil
}

func (l *link) carryOut(e errand, files []uintptr, lifeline *os.File, stop chan os.Signal) (status int, err error) {
	_, _ = unix.Setsid()                                   // most engines have done so
	_ = unix.IoctlSetInt(int(files[0]), unix.TIOCSCTTY, 0) // not every command has a terminal
	for _, m := range e.Mounts {
		if err := m.verify(); err != nil {
			return 0, err
		}
	}
	p, ports := e.Plan, newPorts(e.Plan)
	go ports.follow(lifeline, stop)
	if err := l.obeyUntilStart(); err != nil {
		return 0, err
	}
	env := enterImage(p.Values)
	shell, err := start(p, ports, shellFor(p, env, e.Script), env, files)
	if err != nil {
		return 0, err
	}
	go func() { _ = l.obeyUntilStart() }() // none comes again; the lifeline tells of the supervisor's end
	return await(p, shell, stop), nil
}

func (l *link) obeyUntilStart() error {
	for {
		var o order
		_, err := l.receive(&o)
		switch {
		case err != nil:
		case o.Start:
			return l.send(reply{})
		case o.Interrupt:
			_ = syscall.Kill(0, syscall.SIGINT) // the command is in this group, unless it has left
			err = l.send(reply{})
		default:
			err = l.sendSocket(o)
		}
		if err != nil {
			return err
		}
	}
}

func (l *link) sendSocket(o order) error {
	fd, err := openSocket(o.Family, o.Kind, o.Protocol)
	if errno, failed := errors.AsType[unix.Errno](err); failed {
		return l.send(reply{errno})
	}
	defer unix.Close(fd)
	return l.send(reply{}, uintptr(fd))
}

// enterImage makes the search for a shell and a Python see what the command will.
func enterImage(values variables) variables {
	env := variablesOf(values.list())
	os.Clearenv()
	_ = os.Setenv("PATH", env["PATH"])
	// Images often put a virtual environment on PATH without naming it.
	if python, err := osexec.LookPath("python3"); err == nil && exists(filepath.Join(python, "..", "..", "pyvenv.cfg")) {
		env["VIRTUAL_ENV"] = filepath.Join(python, "..", "..")
	}
	for _, name := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		_ = os.Setenv(name, env[name])
	}
	return env
}
