package drive

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// isBusy reports whether a process, or one below it, computes or waits for a core or the disk.
// It is false where that cannot be seen: on macOS, and for what runs in a container.
func isBusy(pid int) bool {
	folder := fmt.Sprint("/proc/", pid, "/task/")
	threads, _ := os.ReadDir(folder) // any of these may have ended meanwhile
	for _, thread := range threads {
		// The state follows the name, which may hold anything.
		stat, _ := os.ReadFile(folder + thread.Name() + "/stat")
		if state := stat[bytes.LastIndexByte(stat, ')')+1:]; bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return true
		}
		children, _ := os.ReadFile(folder + thread.Name() + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil && isBusy(pid) {
				return true
			}
		}
	}
	return false
}
