package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// systemPaths are readable by every command. /run and /var are left out, since
// they hold the host's sockets and data.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/snap", "/nix/store", "/gnu/store",
	"/run/current-system", "/var/cache/fontconfig", "/var/lib/ca-certificates", "/etc/resolv.conf",
}

var plainDevices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}

const graphicsDevices = "/dev/dri"

// candidates lists the levels to try, best first.
func candidates() []machine {
	abi := landlockABI()
	if abi == 0 {
		return []machine{{Level: levelNamespaces}}
	}
	return []machine{{levelNamespaces, abi}, {levelLandlock, abi}}
}

func supervisorCommand(p plan) (*osexec.Cmd, error) {
	// This name holds even after the program's file is replaced.
	cmd := &osexec.Cmd{Path: "/proc/self/exe", SysProcAttr: &syscall.SysProcAttr{}}
	if p.Level == levelNamespaces {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE, unix.CAP_SETPCAP, unix.CAP_DAC_OVERRIDE},
		}
	}
	_, err := os.Stat(cmd.Path)
	return cmd, err
}

// confine restricts the calling thread, and returns the command to start from it.
func confine(p plan, ps *ports, argv []string) ([]string, error) {
	// Orphans come to the supervisor, so that it can find them all.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("adopt orphans: %w", err)
	}
	if !p.hasOwnMounts() && p.Level != levelLandlock {
		return argv, nil
	}
	if p.Level == levelNamespaces {
		if err := enterNamespaces(p, ps); err != nil {
			return nil, err
		}
	}
	if err := dropPrivileges(); err != nil {
		return nil, fmt.Errorf("drop privileges: %w", err)
	}
	if err := applyLandlock(p); err != nil {
		return nil, fmt.Errorf("apply Landlock: %w", err)
	}
	// Where nothing tells the host's sockets from the command's own, it gets neither
	// unless it needs one.
	if err := applySeccomp(socketKinds{
		ip: p.Network || p.hasOwnMounts(), tcp: p.needsPortRules(), unix: separatesSockets(p) || len(p.hostSockets()) > 0,
	}); err != nil {
		return nil, fmt.Errorf("apply seccomp: %w", err)
	}
	return argv, intercept(p, ps)
}

func dropPrivileges() error {
	for capability := uintptr(0); unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0) == nil; {
		capability++ // until the last one; a user without CAP_SETPCAP has none to drop
	}
	var none [2]unix.CapUserData
	return errors.Join(
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), // the command cannot trace its supervisor
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
	)
}

func killDescendants(p plan) {
	if p.hasOwnMounts() && os.Getpid() == 1 {
		_ = syscall.Kill(-1, syscall.SIGKILL) // all others in the namespace, if any
		return
	}
	var info unix.Siginfo
	if errors.Is(unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD) {
		return
	}
	eachBelow(os.Getpid(), processTree(), kill)
}

// ownProcess is the supervisor's number on the host.
func ownProcess() int {
	name, _ := os.Readlink("/proc/self")
	pid, _ := strconv.Atoi(name)
	return pid
}

// processTree returns the children of every process.
func processTree() map[int][]int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

// parentOf is 0 for a process that has ended.
func parentOf(pid int) (parent int) {
	// The state and the parent follow the name, which may hold anything.
	stat, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/stat"))
	if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
		parent, _ = strconv.Atoi(string(fields[1]))
	}
	return parent
}
