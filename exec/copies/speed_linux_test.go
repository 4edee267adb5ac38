package copies

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"teamtui/exec/sandbox"
)

// fill writes files of one size, twenty to a folder.
func (f *fixture) fill(top string, count, size int) {
	content := []byte(strings.Repeat("x", size))
	for i := range count {
		folder := fmt.Sprintf("%s/%s/p%d/d%d", f.dir, top, i/1000, i/20)
		if i%20 == 0 {
			f.must(os.MkdirAll(folder, 0o755))
		}
		f.must(os.WriteFile(fmt.Sprintf("%s/f%d.js", folder, i), content, 0o644))
	}
}

// stopwatch adds up the time, and the process's CPU time, of some steps.
type stopwatch struct{ wall, cpu time.Duration }

func (s *stopwatch) time(step func()) {
	cpu := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	started, used := time.Now(), cpu()
	step()
	s.wall, s.cpu = s.wall+time.Since(started), s.cpu+cpu()-used
}

// edit times a new copy and its diff, apart from the command between them.
func (f *fixture) edit(name string) (copying, command stopwatch, entering time.Duration) {
	var v *Visit
	copying.time(func() { v = f.enter(name, layer(put("src/p0/d0/f0.js", name))) })
	entering = copying.wall
	command.time(func() { f.command(v, sandbox.Spec{Script: "echo >>src/p0/d0/f1.js"}) })
	copying.time(func() {
		if changes := f.collect(v).Changes; len(changes) != 1 {
			f.t.Errorf("got %v", changes)
		}
		v.Close()
		f.KeepOnly(nil)
	})
	return copying, command, entering
}

func benchmarkCopies(b *testing.B, files, packages int) {
	f := newFixture(b, kinds(b)[0])
	f.write(".gitignore", "node_modules\n.env\n", ".env", canary)
	f.fill("src", files, 200)
	f.fill("node_modules", packages, 36<<10)
	for _, f.kind = range kinds(b) {
		b.Run(f.kind, func(b *testing.B) {
			f.open(f.dir, f.config.Dir)
			time.Sleep(clockTick)
			first, _, _ := f.edit("first")
			var wall, cpu, running, entered time.Duration
			for i := 0; b.Loop(); i++ {
				copying, command, entering := f.edit(fmt.Sprint(i))
				wall, cpu, running, entered = wall+copying.wall, cpu+copying.cpu, running+command.wall, entered+entering
			}
			for unit, total := range map[string]time.Duration{"copy-ms": entered, "copy+diff-ms": wall, "copy+diff-cpu-ms": cpu, "command-ms": running} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
			b.ReportMetric(first.wall.Seconds()*1000, "first-ms")
			b.ReportMetric(first.cpu.Seconds()*1000, "first-cpu-ms")
		})
	}
}

// BenchmarkLargeWorkspace has 100,000 files, and 1 GB in 30,000 more under node_modules.
func BenchmarkLargeWorkspace(b *testing.B) { benchmarkCopies(b, 100_000, 30_000) }

// BenchmarkWorkspaceWithBases is about the largest whose files' contents are recorded.
func BenchmarkWorkspaceWithBases(b *testing.B) { benchmarkCopies(b, 5000, 0) }

func BenchmarkSmallWorkspace(b *testing.B) { benchmarkCopies(b, 40, 0) }
