package terminal

import (
	"flag"
	"fmt"
	"io"
	osexec "os/exec"
	"testing"
	"time"

	"github.com/creack/pty"
)

var floodBytes = flag.Int64("flood", 16<<20, "bytes of output in each run of BenchmarkFlood")

// BenchmarkFlood compares a terminal that is drawn at 60 frames a second with a bare pty.
func BenchmarkFlood(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"short", "yes 'a short line'"},
		{"endless", `tr '\0' x </dev/zero`},
		{"coloured", `yes "$(printf '\033[32mPASS\033[0m 测试 \033[1;38;5;208mtests/test_store.py\033[0m')"`},
		{"binary", "cat /dev/urandom"},
	} {
		script := fmt.Sprintf("%s | head -c %d", c.source, *floodBytes)
		b.Run(c.name, func(b *testing.B) {
			bare := timeBarePty(b, script)
			b.SetBytes(*floodBytes)
			var slowest time.Duration
			for b.Loop() {
				r := start(b, script, Options{Cols: 100, Rows: 30})
				for running := true; running; {
					select {
					case <-r.done:
						running = false
					case <-time.After(time.Second / 60):
						began := time.Now()
						r.Screen(0)
						slowest = max(slowest, time.Since(began))
					}
				}
			}
			b.ReportMetric(bare.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "of-bare")
			b.ReportMetric(slowest.Seconds()*1000, "slowest-frame-ms")
		})
	}
}

func timeBarePty(b *testing.B, script string) time.Duration {
	began, cmd := time.Now(), osexec.Command("sh", "-c", script)
	master, err := pty.Start(cmd)
	if err != nil {
		b.Fatal(err)
	}
	defer master.Close()
	_, _ = io.Copy(io.Discard, master) // a pty ends with an error
	if err := cmd.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}
