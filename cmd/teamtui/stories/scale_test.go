package stories

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/terminal"
	"teamtui/internal/scripted"
)

// These benchmarks drive the binary in a pty of 200×50. A time runs from a key until an emulator shows its result.

// viewer is a person at the screen, with a stopwatch.
type viewer struct {
	*desk
	b       *testing.B
	changed chan struct{}
	since   time.Time // the last action
	times   map[string][]time.Duration
}

func newViewer(b *testing.B) *viewer {
	return &viewer{b: b, changed: make(chan struct{}, 1), times: map[string][]time.Duration{}}
}

func (v *viewer) open(w *world, args ...string) *viewer {
	v.since = time.Now()
	v.desk = w.sitAt(terminal.Options{Cols: 200, Rows: 50, Changed: func() {
		select {
		case v.changed <- struct{}{}:
		default:
		}
	}}, args...)
	return v
}

// press sends keys as the bytes that a terminal would, after a pause in which the screen comes to rest.
func (v *viewer) press(keys string) *viewer {
	time.Sleep(30 * time.Millisecond)
	v.since = time.Now()
	v.types(keys)
	return v
}

// until notes, unless name is "", how long the last action took to make something hold.
func (v *viewer) until(name string, holds func(screen string) bool) *viewer {
	v.b.Helper()
	seen := time.Now()
	for deadline := time.After(patience); !holds(v.screen()); seen = time.Now() {
		select {
		case <-v.changed:
		case <-deadline:
			v.b.Fatalf("waited in vain for %q:\n%s", name, v.screen())
		}
	}
	if name != "" {
		v.times[name] = append(v.times[name], seen.Sub(v.since))
	}
	return v
}

func (v *viewer) sees(name, text string) *viewer {
	v.b.Helper()
	return v.until(name, func(screen string) bool { return strings.Contains(screen, text) })
}

// moves times a key that changes the screen.
func (v *viewer) moves(name, key string) *viewer {
	v.b.Helper()
	time.Sleep(30 * time.Millisecond)
	before := v.screen()
	return v.press(key).until(name, func(screen string) bool { return screen != before })
}

func (v *viewer) resizes() *viewer {
	v.b.Helper()
	for _, cols := range []int{150, 200} {
		v.press("").pty.Resize(cols, 50)
		v.until("resize", func(screen string) bool {
			return slices.ContainsFunc(strings.Split(screen, "\n"), func(line string) bool {
				return strings.HasSuffix(line, "┛") && ansi.StringWidth(line) == cols
			})
		})
	}
	return v
}

// searches times each letter of a query, and the step to another match.
func (v *viewer) searches(query string) {
	v.b.Helper()
	v.press("/")
	for i, letter := range query {
		v.press(string(letter)).sees("search", " / "+query[:i]+string(letter))
	}
	v.press("\r").sees("", "N previous").moves("next-match", "N").press("\x1b").hides("N previous")
}

// report gives a quantile of each kind of time.
func (v *viewer) report(suffix string, quantile float64) {
	v.b.ReportMetric(0, "ns/op")
	for name, times := range v.times {
		slices.Sort(times)
		v.b.ReportMetric(times[int(quantile*float64(len(times)-1))].Seconds()*1000, "ms-"+name+suffix)
	}
}

// BenchmarkLongSession takes a minute or two to make its session.
func BenchmarkLongSession(b *testing.B) { readLongSession(b, longSession(b, 10_000)) }

func readLongSession(b *testing.B, w *world) {
	events, size := w.logSize()
	v := newViewer(b)
	for b.Loop() {
		v.open(w, "resume", "--last").sees("resume", "Accept the work?")
		v.press("\t3z").sees("", "┏ 3 Engineer").moves("jump", "g").moves("page", " ").resizes().moves("jump", "G").moves("page", "b").searches("invoice")
		v.press("0").sees("", "┏ 0 Run").searches("total_39")
		v.press("\x12").sees("timeline", "restored.").press("\r").sees("", "y/n").press("y").sees("rewind", "Rewound. The")
		v.press("\x12").sees("", "Rewind").press(strings.Repeat("j", 9)).sees("", "If you return").press("\r").sees("", "y/n").press("y").sees("rewind", "Rewound. The")
		v.leaves()
	}
	v.report("", 0.5)
	b.ReportMetric(float64(events), "events")
	b.ReportMetric(float64(size)/1e6, "MB")
}

// BenchmarkLongDiff reads a gate at which every other function of a file changes. The longer is near the 4 MB limit on files.
func BenchmarkLongDiff(b *testing.B) {
	for _, lines := range []int{20_000, 100_000} {
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			a := newAuthor()
			functions := a.functions(lines / 7)
			before, after := strings.Join(functions, ""), a.revised(functions)
			w := worldAtPace(b, scripted.Script{"code": {runs("cp revised.txt shop.py"), done}}, 0)
			w.write("shop.py", before)
			w.write("revised.txt", after)
			r := w.start("--max-tokens", "9999999999", "@engineer revise shop.py")
			r.gate("code")
			r.ends(3)
			v := newViewer(b)
			for b.Loop() {
				v.open(w, "resume", "--last").sees("resume", "shop.py  changed")
				v.press("\td").sees("open", "file 1 of 1").moves("page", " ").moves("jump", "G").resizes().moves("page", "b").searches("invoice")
				v.leaves()
			}
			v.report("", 0.5)
		})
	}
}

func BenchmarkManySessions(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w, v := manySessions(b, n), newViewer(b)
			for b.Loop() {
				v.open(w, "resume").sees("open", fmt.Sprint(n, " of ", n))
				for i, query := 0, "invoice #42"; i < len(query); i++ {
					v.press(query[i:i+1]).sees("key", "› "+query[:i+1])
				}
				v.leaves()
				began := time.Now()
				if output, _ := w.plain("", "sessions"); strings.Count(output, "\n") != n {
					b.Fatalf("%.500s", output)
				}
				v.times["sessions"] = append(v.times["sessions"], time.Since(began))
			}
			v.report("", 0.5)
		})
	}
}

// BenchmarkEchoBesideSixStreams types 300 keys while six tasks each stream 200 tokens of code a second.
func BenchmarkEchoBesideSixStreams(b *testing.B) {
	a, script := newAuthor(), manyTasks(6, nil)
	for task := range 6 {
		script[fmt.Sprint("T", task+1)] = says(a.prose(2) + pythonFile("part.py", strings.Join(a.functions(400), "")))
	}
	w, v := worldAtPace(b, script, 200), newViewer(b)
	w.team("extends: default\nsteps: [{name: code, for_each: {step: design, heading: Tasks, parallel: 6}}]\n")
	for b.Loop() {
		v.open(w, "--team", "ours", "--gates", "none", "greet me")
		v.until("", func(screen string) bool {
			return strings.Count(screen, "writing") == 6 && strings.Contains(screen, "return result")
		})
		for range 10 {
			for i, typed := 0, "the_quick_brown_fox_jumps_over"; i < len(typed); i++ {
				v.press(typed[i:i+1]).sees("echo", "› "+typed[:i+1])
			}
			v.press("\x15").hides("› t")
		}
		v.leaves()
	}
	v.report("-p50", 0.5)
	v.report("-p99", 0.99)
}
