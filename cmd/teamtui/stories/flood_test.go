package stories

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"teamtui/internal/scripted"
)

var floodBytes = flag.Int64("flood", 64<<20, "bytes of output in each run of BenchmarkFlood")

// BenchmarkFlood compares a role's command that prints without pause with the same in a bare pty.
// The times include teamtui's start and the model's call.
func BenchmarkFlood(b *testing.B) {
	for _, kind := range []struct{ name, source string }{
		{"short", "yes 'a short line'"},
		{"endless", `tr '\0' x </dev/zero`},
		{"coloured", `yes "$(printf '\033[32mPASS\033[0m 测试 \033[1;38;5;208mtests/test_store.py\033[0m')"`},
		{"chinese", "yes 订单会被保存，测试已经全部通过，没有发现任何问题"},
		{"progress", `yes ' 42% [#########           ] 1.2 GB/s' | tr '\n' '\r'`},
		{"binary", "cat /dev/urandom"},
	} {
		script := fmt.Sprintf("head -c %d < <(%s)", *floodBytes, kind.source)
		for _, mode := range []string{"run", "screen"} {
			b.Run(kind.name+"/"+mode, func(b *testing.B) { flood(b, script, mode == "screen") })
		}
	}
}

func flood(b *testing.B, script string, onScreen bool) {
	w := worldAtPace(b, scripted.Script{"code": says(command(script))}, 0)
	w.configure("command_timeout: 1h\n")
	args := []string{"--gates", "none", "@engineer print"}
	var bare, ours time.Duration
	var peak float64
	for b.Loop() {
		bare += timeBarePty(b, script)
		began := time.Now()
		if onScreen {
			d := w.sitDown(args...)
			for !strings.Contains(d.screen(), "Accept the work?") {
				time.Sleep(20 * time.Millisecond)
			}
			ours, peak = ours+time.Since(began), peakMegabytes(d.shows("exit 0").pid)
			d.pty.Stop()
		} else {
			cmd := w.command(append([]string{"run", "--json"}, args...)...)
			ours, peak = ours+untilOutput(b, cmd), peakMegabytes(cmd.Process.Pid)
			_, _ = cmd.Process.Kill(), cmd.Wait()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(*floodBytes)*float64(b.N)/1e6/ours.Seconds(), "MB/s")
	b.ReportMetric(bare.Seconds()/ours.Seconds(), "of-bare")
	b.ReportMetric(peak, "peak-MB")
}

// untilOutput leaves the run waiting at its gate.
func untilOutput(b *testing.B, cmd *osexec.Cmd) time.Duration {
	began := time.Now()
	_, _ = cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	var e event
	for events := json.NewDecoder(stdout); e.Type != "output"; {
		if err := events.Decode(&e); err != nil {
			b.Fatal(err)
		}
	}
	if !e.OK {
		b.Fatal(e.Summary)
	}
	return time.Since(began)
}

func peakMegabytes(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &megabytes)
	return megabytes / 1024
}

func timeBarePty(b *testing.B, script string) time.Duration {
	began, cmd := time.Now(), osexec.Command("bash", "-c", script)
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
