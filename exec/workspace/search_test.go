package workspace

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestSearchSkipsWhatReadRefusesAndKeepsOrder(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a": "\ufeffkey\r\nno\r\nkey\r\n", "b.bin": "key\n\x00", "c/d": "key\nkey", "huge": strings.Repeat("key\n", MaxFileSize/3), ".env": "key",
	})
	must(t, os.Link(filepath.Join(w.Dir(), ".env"), filepath.Join(w.Dir(), "alias")))
	want := []Match{{"a", 1, "key"}, {"a", 3, "key"}, {"c/d", 1, "key"}, {"c/d", 2, "key"}}
	for _, limit := range []int{0, 3, 9} {
		if got := w.Search(regexp.MustCompile("^key$"), append(w.Files(), ".env"), limit); !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Errorf("with limit %d, got %v", limit, got)
		}
	}
}

func TestMatchesInAgreesWithTryingEveryLine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "B", "ab", "k", "s", "é", "新", "|", "(?i)", "(a|Bk)", "(?:sa)?", "(ab){2}", "b*", "k+", `\n`, "^", "$", ".", `\b`})
	letters := rapid.SampledFrom([]rune("aAbBkK\u212asS\u017féÉ新 \n\n"))
	rapid.Check(t, func(t *rapid.T) {
		pattern := regexp.MustCompile(strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pattern"), ""))
		text := rapid.StringOfN(letters, 0, 200, -1).Draw(t, "text")
		var want []Match
		for i, line := range slices.Collect(strings.Lines(text)) {
			if line = strings.TrimSuffix(line, "\n"); pattern.MatchString(line) {
				want = append(want, Match{"f", i + 1, line})
			}
		}
		if got := MatchesIn(pattern, "f", text, 1000); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// BenchmarkSearch compares with ripgrep in Go's own source.
func BenchmarkSearch(b *testing.B) {
	goRoot, err := osexec.Command("go", "env", "GOROOT").Output()
	if _, missing := osexec.LookPath("rg"); err != nil || missing != nil {
		b.Skip("it needs go and rg")
	}
	w, err := Open(filepath.Join(strings.TrimSpace(string(goRoot)), "src"))
	if err != nil {
		b.Fatal(err)
	}
	for _, pattern := range []string{"ErrShortDst", "inertness", "(?i)errshortdst", "ErrShortDst|NewCBCEncrypter|hijackLocked", `\w+Foo\(`} {
		for _, tool := range []string{"teamtui", "rg"} {
			b.Run(pattern+"/"+tool, func(b *testing.B) {
				started := processorTime()
				for b.Loop() {
					if tool == "rg" {
						_, _ = osexec.Command("rg", "-n", pattern, w.Dir()).Output()
					} else {
						w.Search(regexp.MustCompile(pattern), w.Files(), 1000)
					}
				}
				b.ReportMetric((processorTime()-started).Seconds()*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}

func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
