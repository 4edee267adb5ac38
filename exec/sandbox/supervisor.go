package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

const (
	// cannotRun is the status by which a shell, too, reports a failure to start.
	cannotRun   = 126
	cannotStart = "the sandbox could not start the command: "
	// killPatience bounds the wait for a process that cannot be killed, such as
	// one that the human started with sudo.
	killPatience = time.Second
)

var mainCalled bool

func isSupervisor() bool { return len(os.Args) > 1 && os.Args[0] == supervisorName }
func isSpare() bool      { return len(os.Args) == 1 && os.Args[0] == supervisorName }
func isAttendant() bool  { return len(os.Args) > 0 && os.Args[0] == attendantPath }

func init() {
	// The main thread cannot end, so it must never be the one that start confines.
	if isSupervisor() || isSpare() || isAttendant() {
		runtime.LockOSThread()
	}
}

// Main is called first in main and TestMain. In a supervisor or an attendant it never returns.
func Main() {
	mainCalled = true
	if isSpare() && awaitCommand() != nil {
		os.Exit(cannotRun) // Either teamtui has ended, or it will start the command afresh.
	}
	// Under the race detector, os.Exit would add a second to every command.
	switch {
	case isSupervisor():
		syscall.Exit(settle(supervise(os.Args[1:])))
	case isAttendant():
		syscall.Exit(settle(attend()))
	}
}

// settle turns a failure to start into a line of output and a status.
func settle(status int, err error) int {
	if err != nil {
		notify(cannotStart+"%v", err)
		return cannotRun
	}
	return status
}

// notify writes a line among the command's output.
func notify(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "teamtui: "+format+"\n", args...)
}

// supervise runs the command, and ends all that it started.
func supervise(argv []string) (status int, err error) {
	p, err := receivePlan()
	if err != nil {
		return 0, err
	}
	defer removeTree(p.Temp)
	interrupts, stop := catchSignals()
	ports := newPorts(p)
	files := []uintptr{0, 1, 2}
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportsFD)
	for i := range p.Inherited {
		syscall.CloseOnExec(reportsFD + 1 + i)
		files = append(files, uintptr(reportsFD+1+i))
	}
	if p.Locked {
		syscall.CloseOnExec(reportsFD + 1 + p.Inherited)
	}
	go ports.follow(os.NewFile(lifelineFD, "lifeline"), stop)
	defer ports.close()
	if p.Container != nil {
		return runInContainer(errand{Plan: p, Script: argv[0]}, ports, files, interrupts, stop)
	}
	env := hostVariables()
	maps.Copy(env, p.Values)
	shell, err := start(p, ports, argv, env, files)
	if err != nil {
		return 0, err
	}
	if p.Server {
		go ports.watch(ownProcess())
	}
	return await(p, shell, stop), nil
}

// catchSignals reports interrupts, and orders to stop. The other keys' signals are
// caught too, because the command would inherit their being ignored.
func catchSignals() (interrupts, stop chan os.Signal) {
	interrupts, stop = make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT, syscall.SIGPIPE)
	signal.Notify(interrupts, syscall.SIGINT)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGHUP)
	return interrupts, stop
}

func statusOf(stop os.Signal) int { return 128 + int(stop.(syscall.Signal)) }

// start confines one thread and starts the command from it. The supervisor's other threads keep their rights.
func start(p plan, ps *ports, argv []string, env variables, files []uintptr) (pid int, err error) {
	if p.Expendable {
		_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // the command inherits it; only Linux has it
	}
	done := make(chan struct{})
	p.confined = make(chan func())
	go func() {
		runtime.LockOSThread()
		pid, err = startConfined(p, ps, argv, env, files)
		close(done)
		for p.inOverlay() {
			(<-p.confined)()
		}
	}()
	<-done
	return pid, err
}

func startConfined(p plan, ps *ports, argv []string, env variables, files []uintptr) (pid int, err error) {
	if argv, err = confine(p, ps, argv); err != nil {
		return 0, err
	}
	if pid, err = syscall.ForkExec(argv[0], argv, &syscall.ProcAttr{Dir: p.Workspace, Env: env.list(), Files: files}); err != nil {
		return 0, fmt.Errorf("%s: %w", argv[0], err)
	}
	return pid, nil
}

// await returns the shell's status, once all that it started has ended too.
func await(p plan, shell int, stop <-chan os.Signal) (status int) {
	exited, childless := reap(shell)
	select {
	case status = <-exited:
	case sig := <-stop:
		status = statusOf(sig)
	}
	killAll(p, childless)
	return status
}

// reap collects every child. It reports the shell's status, then that none is left.
func reap(shell int) (exited chan int, childless chan struct{}) {
	exited, childless = make(chan int, 1), make(chan struct{})
	go func() {
		defer close(childless)
		for {
			var status syscall.WaitStatus
			pid, err := syscall.Wait4(-1, &status, 0, nil)
			switch {
			case errors.Is(err, syscall.ECHILD):
				return
			case pid != shell:
			case status.Signaled():
				exited <- 128 + int(status.Signal())
				shell = 0
			default:
				exited <- status.ExitStatus()
				shell = 0
			}
		}
	}()
	return exited, childless
}

// killAll kills in rounds, since a process may fork while the others are listed.
func killAll(p plan, childless <-chan struct{}) {
	deadline := time.After(killPatience)
	for {
		killDescendants(p)
		select {
		case <-childless:
			return
		case <-deadline:
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// eachBelow visits the descendants of pid, given every process's children.
func eachBelow(pid int, children map[int][]int, visit func(pid int)) {
	below := children[pid]
	delete(children, pid) // a list read over time may hold a cycle
	for _, child := range below {
		visit(child)
		eachBelow(child, children, visit)
	}
}

func kill(pid int) { _ = syscall.Kill(pid, syscall.SIGKILL) } // it may have ended already
