package markdown

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"teamtui/internal/visible"
	"teamtui/themes"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line can choose another.
		panic(err)
	}
	m.Run()
}

func document(text string) *Document {
	d := New(themes.Default().For(true, false))
	d.SetText(text)
	return d
}

func allLines(d *Document, width int) []string {
	var lines []string
	for i := range d.Chunks() {
		lines = append(lines, d.Chunk(i, width)...)
	}
	return lines
}

// showTail draws as a pane of 40 rows does, from the last chunk up.
func showTail(d *Document) {
	for i, rows := d.Chunks()-1, 0; i >= 0 && rows < 40; i-- {
		rows += len(d.Chunk(i, 100))
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// checkLines checks what every drawing promises: lines fit, hold no escape but
// colours, and end in the default style.
func checkLines(t rapid.TB, lines []string, width int) {
	t.Helper()
	for _, line := range lines {
		escapes := colour.FindAllString(line, -1)
		switch {
		case ansi.StringWidth(line) > width:
			t.Fatalf("wider than %d: %q", width, line)
		case strings.ContainsAny(line, lineStart+guard+mayBreak+filler+padding):
			t.Fatalf("holds a signal to Glamour: %q", line)
		case strings.ContainsFunc(colour.ReplaceAllString(line, ""), unicode.IsControl):
			t.Fatalf("holds a control: %q", line)
		case escapes != nil && escapes[len(escapes)-1] != "\x1b[m":
			t.Fatalf("leaks a style: %q", line)
		}
	}
}

// checkNothingLost checks that the text's letters and digits are all drawn.
func checkNothingLost(t rapid.TB, text string, lines []string) {
	t.Helper()
	missing := map[rune]int{}
	for _, r := range visible.Text(text) {
		missing[r]++
	}
	for _, r := range strings.ReplaceAll(ansi.Strip(strings.Join(lines, "")), "✓", "x") {
		missing[r]--
	}
	for r, n := range missing {
		if n > 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			t.Fatalf("lost %d of %q in:\n%s", n, r, strings.Join(lines, "\n"))
		}
	}
}

var fragments = []string{
	"\n", "\n", "\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "word", "two words ", "中文，", "。", "👩‍💻", "e\u0301", "\xff", "\x1b[2J",
	"# ", "## ", "- ", "* ", "1. ", "12) ", "> ", "[x] ", "---", "===", "*", "**", "~~", "`", "\\", "|", "<b>", "[a](http://b \"c\")", "://", "&lt;", "a-b-c",
	"```", "\n```\n", "\n```python\n", "\n````md\n", "~~~", `"""`, "/*", "| a | b |\n|-|-:|\n", "| 1 | 2 | 3 |\n",
	strings.Repeat("y = 1\n", codeChunkLines-1),
}

func anyText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 8, 60).Draw(t, "fragments"), "")
}

func TestStreamingEqualsAFreshRender(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := anyText(t), rapid.IntRange(2, 60).Draw(t, "width")
		d := document("an earlier, unrelated text")
		allLines(d, width)
		for end, chunks := 0, 0; end < len(text); chunks = d.Chunks() {
			end = min(len(text), end+rapid.IntRange(1, 40).Draw(t, "piece"))
			d.SetText(text[:end])
			if got, want := allLines(d, width), allLines(document(text[:end]), width); !slices.Equal(got, want) {
				t.Fatalf("after %q:\ngot  %q\nwant %q", text[:end], got, want)
			}
			if d.Chunks() < chunks {
				t.Fatalf("after %q the chunks fell from %d to %d", text[:end], chunks, d.Chunks())
			}
		}
	})
}

func TestAnyTextFitsAndIsAllThere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := anyText(t), rapid.IntRange(2, 60).Draw(t, "width")
		lines := allLines(document(text), width)
		checkLines(t, lines, width)
		checkNothingLost(t, text, lines)
	})
}

func TestEveryWidth(t *testing.T) {
	text := read(t, "testdata/reply.md")
	d := document(text)
	for width := 1; width <= 120; width++ {
		for _, lines := range [][]string{allLines(d, width), Plain(text, width)} {
			checkLines(t, lines, width)
			if width > 1 {
				checkNothingLost(t, text, lines)
			}
		}
	}
}

func TestRecordedReplies(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/data/replies/*.md")
	if paths == nil {
		t.Skip("no recorded replies beside the repository")
	}
	for _, path := range paths {
		text := read(t, path)
		lines := allLines(document(text), 50)
		checkLines(t, lines, 50)
		checkNothingLost(t, text, lines)
	}
}

func TestFinishedChunksAreNotDrawnAgain(t *testing.T) {
	text := "Intro\n\n```go\n" + strings.Repeat("x++\n", codeChunkLines+1)
	d := document(text)
	intro, code := d.Chunk(0, 40), d.Chunk(2, 40)
	d.SetText(text + "y++\n```\nDone")
	if &d.Chunk(0, 40)[0] != &intro[0] || &d.Chunk(2, 40)[0] != &code[0] {
		t.Error("a finished chunk was drawn again")
	}
}

var hostile = map[string]string{
	"long line":      strings.Repeat("word 中", 1<<20/8),
	"long code line": "```js\n" + strings.Repeat("a=1;", 1<<20/4),
	"nested quotes":  strings.Repeat("> ", 10_000) + "end\n" + strings.Repeat("\n"+strings.Repeat("> - ", 1000)+"end\n", 3),
	"open emphasis":  strings.Repeat("*a **b `", 1000),
	"long list":      strings.Repeat("- item\n  - inner\n", 10_000),
	"long table":     "| a | b |\n|-|-|\n" + strings.Repeat("| 1 | 2 |\n", 20_000),
	"wide table":     strings.Repeat("|a", 500) + "\n" + strings.Repeat("|-", 500) + strings.Repeat("\nb", 100),
	"full table":     strings.Repeat("|a", 8) + "\n" + strings.Repeat("|-", 8) + strings.Repeat("\n"+strings.Repeat("|中", 8), 126),
	"long paragraph": strings.Repeat("some **bold** words and `code` ", 250),
	"long fence":     "```python\n" + strings.Repeat("total = add(total, 'one')  # more\n", 20_000),
}

func TestHostileTextComesInSmallChunks(t *testing.T) {
	for name, text := range hostile {
		d := document(text)
		for i := range d.Chunks() {
			if c := d.current.chunk(i); c.end-c.start > 2*largestChunk {
				t.Fatalf("%s: chunk %d has %d bytes", name, i, c.end-c.start)
			}
		}
		checkLines(t, d.Chunk(0, 80), 80)
		checkLines(t, d.Chunk(d.Chunks()-1, 80), 80)
	}
}

func TestALongLineStreamsWhole(t *testing.T) {
	text := strings.Repeat("中文 word", 3000) + "\r\nend"
	d := document("")
	for end := 0; end < len(text); end += 4099 {
		d.SetText(text[:end])
		showTail(d)
	}
	d.SetText(text)
	lines := allLines(d, 100)
	checkNothingLost(t, text, lines)
	if !slices.Equal(lines, allLines(document(text), 100)) {
		t.Error("streaming changed the result")
	}
}

// longReply repeats the sample to about size bytes, around a fence of 400 lines.
func longReply(b *testing.B, size int) string {
	sample := read(b, "testdata/reply.md")
	var code strings.Builder
	for i := range 100 {
		fmt.Fprintf(&code, "// Adds %d.\nfunction add%d(n: number) {\n\treturn log(\"sum\", n + %d);\n}\n", i, i, i)
	}
	half := strings.Repeat(sample, (size-code.Len())/len(sample)/2)
	return half + "```ts\n" + code.String() + "```\n" + half
}

// BenchmarkStream is 8,000 tokens of four bytes, at 400 a second and 60 frames a second.
func BenchmarkStream(b *testing.B) {
	text := longReply(b, 32_000)
	for b.Loop() {
		d := document("")
		for end := 0; end < len(text); end += 4 * 400 / 60 {
			d.SetText(text[:end])
			showTail(d)
		}
	}
}

func BenchmarkFirstTail(b *testing.B) {
	tail := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				showTail(document(text))
			}
		})
	}
	tail("160 KB reply", longReply(b, 160_000))
	for name, text := range hostile {
		tail(name, text)
	}
}
