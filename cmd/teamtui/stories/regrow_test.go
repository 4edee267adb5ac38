package stories

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestAFrameFromBeforeTheWindowGrewLeavesNoScrollRegion(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	w := newWorld(t, nil)
	d := w.sitDown("greet me").shows("Product manager → code, tests")
	_ = syscall.Kill(d.pid, syscall.SIGSTOP)
	d.pty.Resize(160, 55)
	// So ends a frame that scrolled a pane, and was still on its way.
	if err := os.WriteFile(fmt.Sprintf("/proc/%d/fd/1", d.pid), []byte("\x1b[1;45r"), 0); err != nil {
		t.Fatal(err)
	}
	_ = syscall.Kill(d.pid, syscall.SIGCONT)
	d.eventually("the screen is whole", func() bool {
		lines := strings.Split(d.screen(), "\n")
		return strings.Contains(lines[0], "teamtui") && strings.Contains(lines[54], "? help")
	})
}
