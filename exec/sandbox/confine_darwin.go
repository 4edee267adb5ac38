package sandbox

import (
	"os"
	osexec "os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// systemPaths are readable by every command. /System is given in parts, because
// /System/Volumes leads to the home folders.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/opt", "/Library", "/Applications", "/nix/store", "/private/etc", "/private/var/select",
	"/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/private/var/db/timezone", "/private/var/db/dyld",
	"/private/var/run/resolv.conf",
}

func candidates() []machine { return []machine{{Level: levelSeatbelt}} }

func supervisorCommand(plan) (*osexec.Cmd, error) {
	path, err := os.Executable()
	return &osexec.Cmd{Path: path, SysProcAttr: &syscall.SysProcAttr{}}, err
}

// confine returns the command under sandbox-exec.
func confine(p plan, _ *ports, argv []string) ([]string, error) {
	if p.Level != levelSeatbelt {
		return argv, nil
	}
	options := seatbeltArguments(p, slices.Concat(p.Found.ReadOnly, p.Frozen), p.Found.Secret)
	return slices.Concat([]string{"/usr/bin/sandbox-exec"}, options, argv), nil
}

func canIntercept() bool { return false }

func takesAttributes(string) bool { return false } // there is no overlay to use them

func ownProcess() int { return os.Getpid() }

// killDescendants also takes the orphans in the supervisor's process group.
// macOS has no way to find one that left it.
func killDescendants(plan) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	self, children := os.Getpid(), map[int][]int{}
	for _, process := range processes {
		pid, parent := int(process.Proc.P_pid), int(process.Eproc.Ppid)
		if int(process.Eproc.Pgid) == self && pid != self {
			parent = self
		}
		children[parent] = append(children[parent], pid)
	}
	eachBelow(self, children, kill)
}
