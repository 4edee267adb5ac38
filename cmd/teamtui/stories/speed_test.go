package stories

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"teamtui/internal/scripted"
)

// BenchmarkEightTasks times the code step of eight independent tasks, on a model that takes a second for each.
func BenchmarkEightTasks(b *testing.B) {
	for _, parallel := range []int{1, 4} {
		b.Run(fmt.Sprint(parallel, " at once"), func(b *testing.B) {
			script := manyTasks(8, nil)
			for step, replies := range script {
				if strings.HasPrefix(step, "T") {
					replies[0].Text = strings.Repeat("A word. ", 500) + "\n\n" + replies[0].Text
				}
			}
			w := worldAtPace(b, script, 1000)
			team := filepath.Join(w.home, "team.yaml")
			source := fmt.Sprintf("extends: default\nsteps: [{name: code, for_each: {step: design, heading: Tasks, parallel: %d}}]\n", parallel)
			if err := os.WriteFile(team, []byte(source), 0o600); err != nil {
				b.Fatal(err)
			}
			var total time.Duration
			for b.Loop() {
				total += w.codeStepTakes("-C", b.TempDir(), "--team", team)
			}
			b.ReportMetric(total.Seconds()/float64(b.N), "s/code-step")
		})
	}
}

func (w *world) codeStepTakes(args ...string) time.Duration {
	cmd := w.command(append([]string{"run", "--json", "--allow-exposed", "--gates", "none", "greet me"}, args...)...)
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	var began, ended time.Time
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		var e event
		if _ = json.Unmarshal(lines.Bytes(), &e); e.Type == "handoff" && e.Step == "design" {
			began = time.Now()
		} else if e.Type == "handoff" && strings.HasPrefix(e.Step, "code") {
			ended = time.Now()
		}
	}
	if err := cmd.Wait(); err != nil {
		w.t.Fatal(err)
	}
	return ended.Sub(began)
}

// BenchmarkSmallJob is the whole default flow, from exec to acceptance, on a model that answers at once.
func BenchmarkSmallJob(b *testing.B) {
	w := worldAtPace(b, nil, 0)
	for b.Loop() {
		if output, status := w.plain("", "run", "--allow-exposed", "--gates", "none", "-C", b.TempDir(), "greet me"); status != 0 {
			b.Fatal(output)
		}
	}
	sent := 0
	for _, request := range w.model.Requests() {
		sent += len(request.Body)
	}
	b.ReportMetric(float64(sent)/float64(b.N), "bytes-sent/op")
}

// BenchmarkResumeLongSession reopens sessions of many tool rounds, each of which reads 5 KB.
func BenchmarkResumeLongSession(b *testing.B) {
	for _, rounds := range []int{40, 400} {
		b.Run(fmt.Sprint(rounds, " rounds"), func(b *testing.B) {
			var reads []scripted.Reply
			for i := range rounds { // each differs, or the turn would pause as a loop
				reads = append(reads, callTo("read_file", "path", "a.txt", "end_line", fmt.Sprint(280+i)))
			}
			w := worldAtPace(b, scripted.Script{"code": append(reads, says("Read.")...)}, 0)
			w.write("a.txt", strings.Repeat("some line of text\n", 280))
			w.plain("", "run", "--max-tokens", "999999999", "@engineer read")
			for range rounds / 250 {
				w.plain("", "run", "--resume", "last")
			}
			for b.Loop() {
				if output, status := w.plain("", "rewind"); status != 0 {
					b.Fatal(output)
				}
			}
		})
	}
}

// BenchmarkSmallJobInALargeWorkspace has 100,000 files beside 1 GB of dependencies. The engineer runs two commands and QA one.
func BenchmarkSmallJobInALargeWorkspace(b *testing.B) {
	large := worldAtPace(b, nil, 0)
	for i := range 100_000 {
		large.write(fmt.Sprintf("src/part%d/unit%d/file%d.txt", i/1000, i/20, i), fmt.Sprintln("line", i))
	}
	for i := range 20_000 {
		large.write(fmt.Sprintf("node_modules/package%d/file%d.js", i/20, i), strings.Repeat("x", 50_000))
	}
	large.write(".gitignore", "node_modules\n")
	large.write("Makefile", "test:\n\tsh greet.sh | grep .\n")
	large.commitAll()
	time.Sleep(3 * time.Second) // until the folders' times can be trusted
	var used time.Duration
	for b.Loop() {
		w := worldAtPace(b, scripted.Script{
			"code": {runs("sed -i s/goodbye/hello/ greet.sh"), runs("sh greet.sh"), done}, "tests": {runs("sh greet.sh"), {Text: tests}},
		}, 0)
		w.dir = large.dir
		w.write("greet.sh", "echo goodbye\n")
		_ = os.Remove(filepath.Join(w.dir, "test_greet.sh"))
		ended := w.unattended(0, "greet me").cmd.ProcessState
		used += ended.UserTime() + ended.SystemTime()
	}
	b.ReportMetric(used.Seconds()/float64(b.N), "cpu-s/op")
}
