package diffview

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"teamtui/themes"
)

func draw(width int, files ...File) []string {
	v := New(themes.Default().For(true, false), files)
	var lines []string
	for i := range v.Chunks() {
		lines = append(lines, v.Chunk(i, width)...)
	}
	return lines
}

func numbered(n int, line func(i int) string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestLook(t *testing.T) {
	const letters = "a\nb\nc\nd\ne\nf\ng\nh\ni\n"
	for name, c := range map[string]struct {
		file File
		want string
	}{
		"two hunks": {
			File{Path: "a", Before: letters, After: "A" + letters[1:16] + "I\n"},
			"a  changed  +2 −2\n1   - a\n  1 + A\n2 2   b\n3 3   c\n4 4   d\n  …\n6 6   f\n7 7   g\n8 8   h\n9   - i\n  9 + I",
		},
		"created":   {File{Path: "a\n\u202e", After: "\x1b[2J\n", Created: true}, "a␊<U+202E>  new  +1\n1 + ␛[2J"},
		"empty":     {File{Path: "a", Created: true}, "a  new  +0"},
		"unchanged": {File{Path: "a", Before: "x\n", After: "x\n"}, "a  unchanged"},
		"line ends": {File{Path: "a", Before: "x\n", After: "x\r\n"}, "a  changed  +1 −1\n1   - x\n  1 + x␍"},
		"CRLF file": {File{Path: "a", Before: "x\r\n", After: "y\r\n"}, "a  changed  +1 −1\n1   - x\n  1 + y"},
		"spaces":    {File{Path: "a", Before: "\tx\n", After: "    x \n"}, "a  changed  +1 −1\n1   - →   x\n  1 +     x·"},
		"final newline": {
			File{Path: "a", Before: "x\n", After: "x"},
			"a  changed  +1 −1\n1   - x\n  1 + x\n    \\ no newline at end of file",
		},
		"link":                  {File{Path: "a", After: "../b", AfterMode: fs.ModeSymlink, Created: true}, "a  new  link to ../b"},
		"now a link":            {File{Path: "a", Before: "x\n", After: "b", AfterMode: fs.ModeSymlink}, "a  changed  −1  link to b\n1 - x"},
		"was a link":            {File{Path: "a", Before: "b", After: "b", BeforeMode: fs.ModeSymlink}, "a  changed  +1  was a link to b\n1 + b\n  \\ no newline at end of file"},
		"mode":                  {File{Path: "a", Before: "x\n", After: "x\n", BeforeMode: 0o644, AfterMode: 0o755}, "a  changed  mode 644 → 755"},
		"grown large":           {File{Path: "a", Before: "x\n", AfterBlob: "1"}, "a  changed  binary or large, not shown"},
		"ignored, stored apart": {File{Path: "a", AfterBlob: "1", Ignored: true}, "a  changed  ignored"},
		"binary gone":           {File{Path: "a", BeforeBlob: "1", Deleted: true}, "a  deleted  was binary or large"},
		"ignored":               {File{Path: "a", After: "x\n", Created: true, Ignored: true, AfterMode: 0o755}, "a  new  +1  executable  ignored\n1 + x"},
		"long line": {
			File{Path: "a", After: strings.Repeat("中", 20) + "\n", Created: true},
			"a  new  +1\n1 + " + strings.Repeat("中", 18) + "\n  ┆ 中中",
		},
	} {
		lines := draw(40, c.file)
		for i, line := range lines {
			lines[i] = strings.TrimRight(ansi.Strip(line), " ─")
		}
		if got := strings.Join(lines, "\n"); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestAnyChangeIsCompleteAndFits(t *testing.T) {
	pieces := []string{"\n", "\n", "a\n", "b\n", "\r\n", "\r", "\t", "中文👩‍💻", `"""`, "def f(): pass\n", "\x1b[H", strings.Repeat("c\n", 30)}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40), func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		f := File{Path: "目录/a.py", Before: text.Draw(t, "before"), After: text.Draw(t, "after")}
		lines, after := splitLines(f.Before), splitLines(f.After)
		for _, c := range slices.Backward(compare(lines, after)) {
			lines = slices.Replace(lines, c.Start, c.End, after[c.ReplStart:c.ReplEnd]...)
		}
		if got := strings.Join(lines, ""); got != f.After {
			t.Fatalf("the changes give %q", got)
		}
		width := rapid.IntRange(1, 120).Draw(t, "width")
		for _, line := range draw(width, f, f) {
			if ansi.StringWidth(line) > width || strings.Contains(line, "\x1b[H") || strings.ContainsAny(line, "\r\n\t") {
				t.Fatalf("drew %q", line)
			}
		}
	})
}

// scattered changes every 20th of 20,000 lines, and puts a blank line after it.
func scattered() File {
	line := func(i int) string {
		if i%7 == 0 {
			return ""
		}
		return fmt.Sprintf("total = add(total, %d)", i)
	}
	return File{Path: "a.py", Before: numbered(20_000, line), After: numbered(20_000, func(i int) string {
		if i%20 == 0 && i%7 != 0 {
			return "changed()\n"
		}
		return line(i)
	})}
}

func TestManyScatteredChangesStaySmall(t *testing.T) {
	const changed = 20_000/20 - 20_000/140
	if added, removed := count(newFileDiff(nil, scattered()).changes); added != 2*changed || removed != changed {
		t.Errorf("got +%d -%d, want +%d -%d", added, removed, 2*changed, changed)
	}
}

func TestAHunkWithinAStringIsColouredAsOne(t *testing.T) {
	hunk := func(opening string) []string {
		before := opening + strings.Repeat("if 1\n", 20)
		return draw(40, File{Path: "a.py", Before: before, After: before + "more\n"})
	}
	if inString, inCode := hunk("s = '''\n")[1], hunk("s = ''\n")[1]; inString == inCode {
		t.Errorf("both are %q", inCode)
	}
}

func BenchmarkOpen(b *testing.B) {
	f := scattered()
	reversed := splitLines(f.Before)
	slices.Reverse(reversed)
	for name, file := range map[string]File{
		"scattered": f,
		"created":   {Path: f.Path, After: f.After, Created: true},
		"reversed":  {Path: f.Path, Before: f.Before, After: strings.Join(reversed, "")},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v := New(themes.Default().For(true, false), []File{file})
				v.Chunk(1, 100)
				v.Chunk(v.Chunks()-1, 100)
			}
		})
	}
}
