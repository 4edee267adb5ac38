package sandbox

import (
	"net/netip"
	osexec "os/exec"
	"strconv"
	"strings"
	"time"
)

// lastPollPause is long, because each search starts a program.
const lastPollPause = 5 * time.Second

// listenerFinder asks lsof about the supervisor's process group.
func listenerFinder(_ side, supervisor int) finder {
	return func() (listening []netip.AddrPort, err error) {
		// lsof fails when it finds nothing, and the supervisor's reaper may take its status.
		output, _ := osexec.Command("/usr/sbin/lsof", "-nP", "-a", "-iTCP", "-sTCP:LISTEN",
			"-g", strconv.Itoa(supervisor), "-p", "^"+strconv.Itoa(supervisor), "-Fn").Output()
		for field := range strings.FieldsSeq(string(output)) {
			if address, err := netip.ParseAddrPort(strings.Replace(field[1:], "*", "0.0.0.0", 1)); err == nil {
				listening = append(listening, address)
			}
		}
		return listening, nil
	}
}
