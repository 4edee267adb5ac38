package sandbox

import (
	"fmt"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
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

const baseProfile = `(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata pseudo-tty ipc-posix-sem ipc-posix-shm system-socket)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (subpath "/dev/fd")
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx") (literal "/dev/dtracehelper"))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.fonts"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

const networkProfile = `(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.dnssd.service")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// windowProfile is wide, because a window needs many services that change by release.
const windowProfile = "(allow mach-lookup mach-register iokit-open user-preference-read)\n"

func candidates() []machine { return []machine{{Level: levelSeatbelt}} }

func supervisorCommand(plan) (*osexec.Cmd, error) {
	path, err := os.Executable()
	return &osexec.Cmd{Path: path, SysProcAttr: &syscall.SysProcAttr{}}, err
}

// confine returns the command under sandbox-exec. The last rule that matches
// decides, and paths go as parameters so that none needs quoting.
func confine(p plan, found func() findings, _ *ports, argv []string) ([]string, error) {
	if p.Level != levelSeatbelt {
		return argv, nil
	}
	var profile strings.Builder
	command := []string{"/usr/bin/sandbox-exec"}
	rule := func(action, match string, paths ...string) {
		for _, path := range paths {
			name := fmt.Sprint("P", len(command))
			command = append(command, "-D", name+"="+realPath(path))
			fmt.Fprintf(&profile, "(%s (%s (param %q)))\n", action, match, name)
		}
	}
	profile.WriteString(baseProfile)
	if p.Network {
		profile.WriteString(networkProfile)
	}
	if p.Window {
		profile.WriteString(windowProfile)
	}
	// Outer paths come first, so that the innermost decides.
	for _, path := range slices.Sorted(slices.Values(slices.Concat(p.Read, p.Folders, p.Hidden, p.writable()))) {
		switch {
		case slices.Contains(p.writable(), path):
			rule("allow file-read* file-write* network-bind network-outbound", "subpath", path)
		case slices.Contains(p.Hidden, path):
			rule("deny file-read-data file-write*", "subpath", path)
		default:
			rule("allow file-read-data file-read-xattr", "subpath", path)
		}
	}
	rule("allow network-outbound", "literal", p.hostSockets()...)
	rule("deny file-write*", "subpath", slices.Concat(found().protected(), p.Frozen)...)
	rule("deny file-read-data", "subpath", found().secret...)
	return slices.Concat(command, []string{"-p", profile.String()}, argv), nil
}

func keepsExactTimes(folder int) bool {
	var system unix.Statfs_t
	return unix.Fstatfs(folder, &system) == nil && unix.ByteSliceToString(system.Fstypename[:]) == "apfs"
}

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
