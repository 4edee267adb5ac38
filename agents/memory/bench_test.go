package memory_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"teamtui/agents/memory"
	"teamtui/internal/settings"
)

const recallFrom = "TEAMTUI_BENCH_RECALL"

var benchRoles = []string{"pm", "architect", "engineer", "qa", "reviewer"}

// TestMain is also the fresh process of BenchmarkRecall, and then prints how long its one recall took.
func TestMain(m *testing.M) {
	dir := os.Getenv(recallFrom)
	if dir == "" {
		os.Exit(m.Run())
	}
	start := time.Now()
	given, err := memory.Open(settings.Dirs{Data: dir}).Recall("/shop", os.Args[1], benchRoles, 400)
	if err != nil || len(given) == 0 {
		panic(fmt.Sprint("nothing was recalled: ", err))
	}
	fmt.Println(time.Since(start).Seconds() * 1000)
}

// BenchmarkRecall draws Latin and Chinese words by Zipf's law. Every lesson is in the request's scope.
func BenchmarkRecall(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 20, 20_000)
	text := func(words int) string {
		var out strings.Builder
		for range words {
			if n := zipf.Uint64(); n%3 == 0 {
				fmt.Fprintf(&out, "%c%c，", rune(0x5000+n%900), rune(0x6000+n/900))
			} else {
				fmt.Fprintf(&out, "word%d ", n)
			}
		}
		return out.String()
	}
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			lessons := make([]memory.Lesson, size)
			for i := range lessons {
				lessons[i] = memory.Lesson{Text: text(10), Topic: text(6), Role: benchRoles[i%5], Project: []string{"", "/shop"}[i%2], Importance: 1 + i%3}
			}
			_, path := filled(b, lessons...)
			total := 0.0
			for b.Loop() {
				child := osexec.Command(os.Args[0], text(20))
				child.Env = append(os.Environ(), recallFrom+"="+filepath.Dir(path))
				out, err := child.Output()
				must(b, err)
				var ms float64
				_, err = fmt.Sscan(string(out), &ms)
				must(b, err)
				total += ms
			}
			b.ReportMetric(total/float64(b.N), "ms/recall")
		})
	}
}
