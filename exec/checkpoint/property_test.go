package checkpoint

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/patch"

	"pgregory.net/rapid"
)

// act does one random thing, and returns the line that it wrote, which no other action writes.
func act(t *rapid.T, top, line string) string {
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 1, 3).Draw(t, "path")
	path := filepath.Join(top, filepath.Join(parts...))
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // like the rest, it fails where a file is in the way
	switch rapid.SampledFrom([]string{"edit", "edit", "edit", "edit", "remove", "folder", "link", "mode"}).Draw(t, "action") {
	case "edit":
		data, err := os.ReadFile(path)
		if err != nil {
			data = []byte("1\n2\n3\n4\n5\n6\n7\n8\n")
		}
		lines := slices.Collect(strings.Lines(string(data)))
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		lines = slices.Replace(lines, at, at+rapid.IntRange(0, 1).Draw(t, "replaced"), line)
		_ = os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644)
	case "remove":
		_ = os.RemoveAll(path)
	case "folder":
		_ = os.Mkdir(path, 0o755)
	case "link":
		_ = os.Symlink("nowhere/x", path)
	case "mode":
		_ = os.Chmod(path, rapid.SampledFrom([]fs.FileMode{0o700, 0o755}).Draw(t, "mode"))
	}
	return line
}

func TestRandomHistoriesLoseNothing(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		must(t, seed.Value.Set("1"))
	}
	base := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		must(t, os.RemoveAll(filepath.Join(base, "work")))
		p := open(t, base)
		for i := range rapid.IntRange(0, 4).Draw(t, "set-up") {
			act(t, p.top, fmt.Sprintf("start %d\n", i))
		}
		start := contents(t, p.top)
		var spans []patch.Span
		var humans, teams []string
		for i, byTeam := range rapid.SliceOfN(rapid.SampledFrom([]bool{true, true, false}), 1, 8).Draw(t, "team") {
			if byTeam {
				spans = append(spans, p.write(p.diff(func(copied *project) { teams = append(teams, act(t, copied.top, fmt.Sprintf("team %d\n", i))) })))
			} else {
				humans = append(humans, act(t, p.top, fmt.Sprintf("human %d\n", i)))
			}
		}
		end := contents(t, p.top)
		keeps := func(lines []string, when string) {
			now := fmt.Sprint(contents(t, p.top))
			for _, line := range lines {
				if strings.Contains(fmt.Sprint(end), line) && !strings.Contains(now, line) {
					t.Fatalf("%q is gone after going %s", line, when)
				}
			}
		}

		back := p.play(reversed(spans...)...)
		keeps(humans, "back")
		if len(humans) == 0 {
			p.is(start)
		}
		forth := p.play(spans...)
		keeps(slices.Concat(humans, teams), "forth")
		if len(humans) == 0 {
			p.is(end)
		}
		must(t, p.Restore(forth.Span.Reversed()), p.Restore(back.Span.Reversed()))
		p.is(end)
	})
}
