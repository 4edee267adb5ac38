package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Seatbelt, the sandbox of macOS, obeys the last rule that matches. But it asks the rules that name
// an operation, such as file-read-data, before any that cover it with a wildcard, whatever their order.
// So every rule about a path spells reading and writing in one way.
const (
	seatbeltRead  = "file-read-data file-read-xattr"
	seatbeltWrite = "file-write* network-bind network-outbound" // a Unix socket is a file too
)

const baseProfile = `(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata pseudo-tty ipc-posix-sem ipc-posix-shm system-socket)
(allow signal process-info* (target same-sandbox))
; Java reads the processor's type with a call that counts as a write.
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (subpath "/dev/fd")
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/dtracehelper"))
; Only a pty that was opened in the sandbox carries the extension, so the human's other terminals stay closed.
(allow file-read* file-write* file-ioctl (literal "/dev/ptmx")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.fonts") (global-name "com.apple.bsd.dirhelper"))
`

// loopbackProfile opens the host's own servers too, so a command that is alone does without it.
const loopbackProfile = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

const networkProfile = `(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.dnssd.service")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
`

// windowProfile is wide, because a window needs many services that change by release.
const windowProfile = "(allow mach-lookup mach-register iokit-open user-preference-read)\n"

// userTempVariable names a folder within the user's temp folder. Apple's mktemp, and its
// stand-ins for git, cc and python3, ignore TMPDIR and use that.
const userTempVariable = "DIRHELPER_USER_DIR_SUFFIX"

func (p plan) userTempName() string { return filepath.Base(p.Temp) }

// seatbelt is a profile for sandbox-exec. Paths go as parameters, so that none needs quoting.
type seatbelt struct {
	rules      strings.Builder
	parameters []string
}

func (s *seatbelt) add(verdict, operations, filter string, paths ...string) {
	for _, path := range paths {
		name := fmt.Sprint("P", len(s.parameters))
		s.parameters = append(s.parameters, "-D", name+"="+realPath(path))
		fmt.Fprintf(&s.rules, "(%s %s (%s (param %q)))\n", verdict, operations, filter, name)
	}
}

// seatbeltArguments returns the options with which sandbox-exec carries out a plan.
// The frozen paths cannot be changed, nor the secret ones read.
func seatbeltArguments(p plan, frozen, secret []string) []string {
	var s seatbelt
	s.rules.WriteString(baseProfile)
	if !p.Alone {
		s.rules.WriteString(loopbackProfile)
	}
	if p.Network {
		s.rules.WriteString(networkProfile)
	}
	if p.Window {
		s.rules.WriteString(windowProfile)
	}
	fmt.Fprintf(&s.rules, "(allow %s %s (regex #\"^/private/var/folders/[^/]+/[^/]+/T/%s(/.*)?$\"))\n",
		seatbeltRead, seatbeltWrite, regexp.QuoteMeta(p.userTempName()))
	s.addFolders(p)
	// Bun lists every folder above the one that it works in. That shows names, and no content.
	s.add("allow", "file-read-data", "literal", foldersAbove(p.Workspace)...)
	s.add("allow", "network-outbound", "literal", p.hostSockets()...)

	protected := slices.Concat(frozen, secret)
	s.add("deny", "file-write*", "subpath", protected...)
	// A rule holds for a path, which a file would lose if a folder above it moved.
	s.add("deny", "file-write-unlink", "literal", foldersAbove(protected...)...)
	for _, path := range secret {
		// A copy's secret files are empty, and a refusal would crash the programs that load them.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 0 || !within(path, p.Workspace) {
			s.add("deny", seatbeltRead, "subpath", path)
		}
	}
	return append(s.parameters, "-p", s.rules.String())
}

// addFolders goes from the outside in, so that the innermost path decides.
func (s *seatbelt) addFolders(p plan) {
	type verdicts struct{ read, write string }
	folders := map[string]verdicts{}
	set := func(v verdicts, paths []string) {
		for _, path := range paths {
			folders[realPath(path)] = v
		}
	}
	set(verdicts{"allow", "deny"}, slices.Concat(p.Read, p.Folders))
	set(verdicts{"deny", "deny"}, p.Hidden)
	set(verdicts{"allow", "allow"}, p.writable())
	for _, path := range slices.Sorted(maps.Keys(folders)) {
		s.add(folders[path].read, seatbeltRead, "subpath", path)
		s.add(folders[path].write, seatbeltWrite, "subpath", path)
	}
}

// foldersAbove lists the folders that lead to the paths, without the root.
func foldersAbove(paths ...string) []string {
	above := map[string]bool{}
	for _, path := range paths {
		for folder := filepath.Dir(realPath(path)); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			above[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(above))
}
