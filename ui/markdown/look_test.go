package markdown

import (
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

func shown(text string, width int) string {
	return ansi.Strip(strings.Join(allLines(document(text), width), "\n"))
}

func TestShownAsWritten(t *testing.T) {
	for _, text := range []string{
		"List<String> and Map<K, V>", "__init__.py, _private_ and snake_case_name",
		"2*3*4, 2**3**4, a * b * c, (a)*(b)*(c) and 长*宽*高", "f(*args, **kwargs) or g(*args, **kwargs)",
		"*args, **kwargs", "*.py,*.go, src/**/*.ts and **/test_*.py", "/* note */ from ~/a to ~/b",
		"<!-- an instruction -->", "<div>\n  <script>alert(1)</script>\n</div>", "&amp; &#27; &lt;",
		"C:\\Users\\_me\\*.txt\nC:\\temp\\\nnext", `[a](http://b.example/c_d "title") ![alt](a.png) <http://c.example>`,
		`[ref]: http://b.example "hidden"`, "one\ntwo\n\nthree", ">>> 1 + 1\n>= 2",
		"<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE", "*one\nline* each", "1. a\n1. b\n7) c\n+ d",
		"Traceback:\n  File \"a.py\"\n    x()\n\n    # still code\n    - 1", "#", "#hashtag",
	} {
		if got := shown(text, 80); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestLayout(t *testing.T) {
	for name, c := range map[string]struct {
		width      int
		text, want string
	}{
		"escapes":          {40, "a\x1b]52;c;eA==\a `\u202e`\n```\x1b[H\n\x1b[2J", "a␛]52;c;eA==␇ <U+202E>\n╭ ␛[H\n│ ␛[2J"},
		"saved on Windows": {40, "\ufeff# Title\r\n\r\n```\r\na\r\n```\r\nb\r\n", "Title\n\n│ a\nb"},
		"hanging list":     {14, "- one two three four\n  1. five six seven", "• one two\n  three four\n  1. five six\n     seven"},
		"loose list":       {20, "1. a\n\n   b\n\n   - c\n2. d", "1. a\n\n   b\n\n   • c\n2. d"},
		"tasks":            {20, "- [x] a\n- [ ] b\n3. [x] c", "[✓] a\n[ ] b\n3. [✓] c"},
		"list in a quote":  {14, "> 3. one two three\n> 3. b\n>    - c\n> 0) d", "▎ 3. one two\n▎    three\n▎ 3. b\n▎    • c\n▎ 0) d"},
		"quote in an item": {20, "- a\nb\n  > c", "• a\n  b\n  ▎ c"},
		"heading in items": {20, "7) # a\n   b\n- # [x] c", "7) a\n   b\n[✓] c"},
		"code over lines":  {20, "- `a\n  b` c\n    d", "• a\n  b c\n    d"},
		"wrapped header":   {11, "|a|one two three|\n|-|-|\n|1|2|", "a │ one two\n  │ three\n──┼────────\n1 │ 2"},
		"Chinese cell":     {12, "|a|b|\n|-|-|\n|1|go 一二三四五六，七|", "a │ b\n──┼─────────\n1 │ go 一二\n  │ 三四五\n  │ 六，七"},
		"narrow table":     {12, "|first|second|\n|-|-|\n|one|two|", "• first │\n  second\n• one │ two"},
		"escapes in code":  {40, "`&lt; \\*`\n\n|`&lt; \\*`|~~&lt; \\.~~|\n|-|-|", "&lt; \\*\n\n&lt; \\* │ ~~&lt; \\.~~\n────────┼────────────"},
		"quote":            {20, "> a\n>\n> b", "▎ a\n▎\n▎ b"},
		"rule after text":  {5, "a\n---", "a\n─────"},
		"mixed text":       {12, "use 中文字符填满这一行", "use 中文字符\n填满这一行"},
		"closing marks":    {8, "一二三四，五（六）", "一二三\n四，五\n（六）"},
		"info string":      {40, "```sh check AC1\nls\n```", "╭ sh check AC1\n│ ls"},
		"long code":        {12, "```\n\tabcdefghijklmnop\n```", "│     abcdef\n┆ ghijklmnop"},
		"fence in an item": {20, "- ```sh\n  ls\n  ```\n- b", "• ╭ sh\n  │ ls\n• b"},
		"nested fences":    {20, "```md\na\n```sh\nls\n```\nb\n```\nc", "╭ md\n│ a\n│ ```sh\n│ ls\n│ ```\n│ b\nc"},
		"longer fence":     {20, "````\n```\na\n````\nb", "│ ```\n│ a\nb"},
		"table":            {20, "|a|num|\n|-|-:|\n|中文|1|", "a    │ num\n─────┼────\n中文 │   1"},
		"wrapped cells":    {11, "|a|b|\n|-|-|\n|1|one two three|", "a │ b\n──┼────────\n1 │ one two\n  │ three"},
		"surplus cells":    {20, "|a|\n|-|\n|1|2|3|", "a\n──────\n1 |2|3"},
	} {
		if got := shown(c.text, c.width); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestEmphasis(t *testing.T) {
	tags := strings.NewReplacer("\x1b[1m", "<b>", "\x1b[3m", "<i>", "\x1b[1;3m", "<bi>", "\x1b[9m", "<s>", "\x1b[m", "</>")
	for text, want := range map[string]string{
		"**中文：**后":             "<b>中文：</>后",
		"前**“引用”**后":           "前<b>“引用”</>后",
		"用**Python**写":         "用<b>Python</>写",
		"**Note:**text":        "<b>Note:</>text",
		"(*a*), ***b***.":      "(<i>a</>), <bi>b</>.",
		"~~old~~ new":          "~~<s>old</>~~ new",
		"**kwargs is **.env**": "**kwargs is <b>.env</>",
	} {
		if got := tags.Replace(document(text).Chunk(0, 40)[0]); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestColumnsLineUpHoweverTheTerminalMeasuresEmoji(t *testing.T) {
	defer styled.MeasureBy(ansi.GraphemeWidth)
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		styled.MeasureBy(method)
		lines := strings.Split(shown("|a|b|\n|-|-|\n|⚠️|1|\n|👩‍💻|2|\n|中|3|", 40), "\n")
		column := func(line string) int { return method.StringWidth(line[:strings.IndexAny(line, "│┼")]) }
		for _, line := range lines {
			if column(line) != column(lines[0]) {
				t.Errorf("crooked:\n%s", strings.Join(lines, "\n"))
			}
		}
	}
}

func TestTheThemeGivesTheStyles(t *testing.T) {
	theme := themes.Theme{
		Title:  lipgloss.NewStyle().Foreground(lipgloss.Color("#010203")).Bold(true),
		Code:   lipgloss.NewStyle().Faint(true),
		Link:   lipgloss.NewStyle().Foreground(ansi.Cyan).Underline(true),
		Accent: lipgloss.NewStyle().Foreground(ansi.Red),
	}
	d := New(&theme)
	d.SetText("# a\n2. `b` http://c")
	want := []string{"\x1b[1;38;2;1;2;3ma\x1b[m", "\x1b[38;5;1m2. \x1b[0;2mb \x1b[0;4;38;5;6mhttp://c\x1b[m"}
	if got := allLines(d, 40); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLexerIsPickedByLanguageOrPath(t *testing.T) {
	code := func(info string) string { return document("```"+info+"\nreturn None").Chunk(1, 40)[0] }
	for _, info := range []string{"Python", "py path=a.txt", "path=src/A.PY", "file path=a.py", "a.py", "x:a.py"} {
		if got := code(info); got != code("python") || got == code("") {
			t.Errorf("%q gave %q", info, got)
		}
	}
}

func TestAStringKeepsItsColourAcrossChunks(t *testing.T) {
	d := document("```python\ns = '''\n" + strings.Repeat("if 1\n", 3*codeChunkLines) + "'''\nif 1")
	last := d.Chunk(d.Chunks()-1, 40)
	inString := d.Chunk(1, 40)[1]
	if last[0] != inString || last[2] == inString {
		t.Errorf("a line of the string is %q, and the block ends %q", inString, last)
	}
}

func TestPlainKeepsEverything(t *testing.T) {
	got := Plain("# a  **b**  c\n\n\tx\x1b\n", 8)
	if want := []string{"# a  ", "**b**  c", "", "    x␛"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
