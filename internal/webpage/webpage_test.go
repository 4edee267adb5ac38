package webpage

import (
	"bytes"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	tag       = regexp.MustCompile(`<(\w+)([^>]*)>`)
	attribute = regexp.MustCompile(`\s([\w-]+)="([^"]*)"`)
	safeLink  = regexp.MustCompile(`^(https?://|ftp://|mailto:|#s\d+$|$)`)
)

// checkInert fails on any element or attribute that could run, fetch or hide something.
func checkInert(t *testing.T, page []byte) {
	t.Helper()
	_, body, _ := strings.Cut(string(page), "<body>")
	elements := strings.Fields("header main nav section h1 h2 h3 h4 h5 h6 p pre code span a em strong del br hr ul ol li input " +
		"blockquote table thead tbody tr th td details summary figure figcaption img")
	for _, element := range tag.FindAllStringSubmatch(body, -1) {
		if !slices.Contains(elements, element[1]) || attribute.ReplaceAllString(element[2], "") != "" {
			t.Fatalf("the page holds %s", element[0])
		}
		for _, a := range attribute.FindAllStringSubmatch(element[2], -1) {
			switch name, value := a[1], a[2]; {
			case name == "href" && safeLink.MatchString(value), name == "src" && strings.HasPrefix(value, "data:image/png;"):
			case name == "style" && strings.HasPrefix(value, "text-align:"):
			case !slices.Contains(strings.Fields("class id alt start type checked disabled"), name):
				t.Fatalf("the page holds %s", element[0])
			}
		}
	}
	if strings.Contains(body, "<!--") || strings.ContainsAny(body, "\x1b\u202e") {
		t.Fatalf("something is hidden in %q", body)
	}
}

func FuzzAllTextStaysText(f *testing.F) {
	for _, text := range []string{
		`<script>alert(1)</script>`, `"><img src=x onerror=alert(1)>`, `[a](javascript:alert(1)) <javascript:alert(1)>`,
		`![a](https://pictures.example/a.png)`, `[a](https://a.example/"onclick="b)`, "<!-- a -->\n\n[a]: https://a.example", "&#x202e; \u202e\x1b[2J",
		"```\"><b> x\n</code></pre><script>\n```", "|a|\n|-:|\n|<b>|<i>|", "- [x] a\\\n  www.a.example b@c.example",
	} {
		f.Add(text)
	}
	var plot bytes.Buffer
	if err := png.Encode(&plot, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, s string) {
		section := Section{s, []Part{
			Markdown(s), Text(s), Warning(s), Code("html", s), Code("diff", s), Table([]string{s}, [][]string{{s}}),
			Folded(s, Titled(s, Picture(s, plot.Bytes()))), Picture(s, []byte("<svg>"+s)),
		}}
		checkInert(t, Page{s, s, slices.Repeat([]Section{section}, fewestListed)}.HTML())
	})
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"\ufeff# Title\r\n":                 "<h3>Title</h3>",
		"**结论：**增长":                         "<strong>结论：</strong>增长",
		"List<T> in __init__.py <!-- a -->": "List&lt;T&gt; in __init__.py &lt;!-- a --&gt;",
		"C:\\_me\\\nnext &amp;":             "C:\\_me\\<br>\nnext &amp;amp;",
		"[docs](https://a.example/b)":       `[docs](<a href="https://a.example/b">https://a.example/b</a>)`,
		"[a](b.md) ![c](d.png)":             "[a](b.md) ![c](d.png)",
		"|a|b|\n|-|-|\n|1|int | None|":      "<td>int | None</td>",
		"```python path=a.py\nreturn\n```":  "python path=a.py</p>\n<pre><code><span class=\"keyword\">return</span>",
		"```diff\n-a\n+b\n```":              "<span class=\"removed\">-a\n</span><span class=\"added\">+b\n</span>",
	} {
		if got := Markdown(source).html; !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q in it", source, got, want)
		}
	}
}

func TestAHugeTableIsShownAsSource(t *testing.T) {
	source := strings.Repeat("|a", 5000) + "\n" + strings.Repeat("|-", 5000) + strings.Repeat("\nb", 5000)
	if got := Markdown(source).html; !strings.HasPrefix(got, "<pre>") {
		t.Errorf("got %.40q", got)
	}
}

func TestEmptySectionsAreLeftOut(t *testing.T) {
	page := string(Page{Title: "报告", Sections: []Section{
		{"Empty", []Part{Text(" "), Markdown(""), Folded("a", Code("go", "\n")), Titled("b"), Table([]string{"c"}, nil)}},
		{"Answer", []Part{Text("42")}},
	}}.HTML())
	if strings.Contains(page, "Empty") || !strings.Contains(page, "<h2>Answer</h2>") || !strings.Contains(page, `lang="zh-CN"`) {
		t.Errorf("got %s", page)
	}
}
