package mermaid

import (
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"teamtui/ui/markdown/styled"
	"teamtui/ui/mermaid/canvas"
	"teamtui/ui/mermaid/layered"
)

var update = flag.Bool("update", false, "rewrite the drawings in testdata")

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line can choose another.
		panic(err)
	}
	m.Run()
}

func textOfDrawing(d Drawing) (text string) {
	for _, line := range d.Lines(&styled.Palette{}) {
		text += line.String() + "\n"
	}
	return text
}

func checkFits(t rapid.TB, d Drawing, width int) {
	t.Helper()
	for _, line := range d.Lines(&styled.Palette{}) {
		if line.Width() > width {
			t.Fatalf("wider than %d:\n%s", width, textOfDrawing(d))
		}
	}
}

func checkAllWordsShown(t rapid.TB, d Drawing, source string) {
	t.Helper()
	for _, part := range []string{"中", "签", "注", "否", "word", "long", "row"} {
		if strings.Count(textOfDrawing(d), part) < strings.Count(source, part) {
			t.Fatalf("%q is missing from:\n%s", part, textOfDrawing(d))
		}
	}
}

const picturesFile = "testdata/pictures.txt"

// pictures returns pairs of a source and its drawing.
func pictures(tb testing.TB) (pairs [][]string) {
	data, err := os.ReadFile(picturesFile)
	if err != nil {
		tb.Fatal(err)
	}
	for pair := range strings.SplitSeq(string(data), "====\n") {
		pairs = append(pairs, strings.SplitN(pair, "----\n", 2))
	}
	return pairs
}

func TestPictures(t *testing.T) {
	var all []string
	for _, pair := range pictures(t) {
		// As saved on Windows, too.
		d, err := Draw("\ufeff"+strings.ReplaceAll(pair[0], "\n", "\r\n"), 78)
		if err != nil {
			t.Fatal(err)
		}
		if all = append(all, pair[0]+"----\n"+textOfDrawing(d)); !*update && textOfDrawing(d) != pair[1] {
			t.Errorf("got:\n%s\nwant:\n%s", textOfDrawing(d), pair[1])
		}
	}
	if *update {
		if err := os.WriteFile(picturesFile, []byte(strings.Join(all, "====\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// describe writes a graph's links, and then its nodes that lie in groups.
func describe(g *graph) string {
	var parts []string
	head := func(end layered.End) string { return string([]rune(end.Head + "    ")[3]) + end.Count }
	for _, link := range g.Links {
		stroke := string([]rune(link.Stroke + "~~~~~")[4])
		parts = append(parts, strings.Join(strings.Fields(fmt.Sprintln(link.From.Node.Label, head(link.From), stroke, link.Label, head(link.To), link.To.Node.Label)), " "))
	}
	for _, node := range g.Nodes {
		if node.Parent != nil {
			parts = append(parts, node.Label+" in "+node.Parent.Label)
		}
		if members := slices.Concat(node.Sections...); len(members) > 0 {
			parts = append(parts, node.Label+" has "+strings.Join(members, " & "))
		}
	}
	return strings.Join(parts, "; ")
}

func TestFlowchartSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"A-->B;B---C":                        "A ─ ► B; B ─ C",
		"A & B --> C --> D":                  "A ─ ► C; B ─ ► C; C ─ ► D",
		"a-b-.->c.d":                         "a-b ╌ ► c.d",
		"A-. no .->B == go ==> C":            "A ╌ no ► B; B ━ go ► C",
		`A -- "x --> y" ---> B`:              "A ─ x --> y ► B",
		"A---oB --- ops":                     "A ─ ○ B; B ─ ops",
		"A <--> B x--x C ~~~ D":              "A ► ─ ► B; B × ─ × C; C ~ D",
		"A\no-->x\nx-->|a;b|y":               "o ─ ► x; x ─ a;b ► y",
		`A["a ] b"] --> B[f(x[0])]`:          "a ] b ─ ► f(x[0])",
		"A[/api/users] --> B[/x/]":           "/api/users ─ ► x",
		"A((a)) --> B{{b}} --> C>c]":         "a ─ ► b; b ─ ► c",
		"A[#quot;#9829;&lt;#1x;] --> B":      `"♥<#1x; ─ ► B`,
		"A[<b>a</b><br/>b] --> B[List<b>]":   "a b ─ ► List<b>",
		`A@{ shape: cyl, label: "库" } --> B`: "库 ─ ► B",
		`A[27" x] --> B[24" y]`:              `27" x ─ ► 24" y`,
		`A["1 %% b"] --> B %% c`:             "1 %% b ─ ► B",
		"endpoint --> classes":               "endpoint ─ ► classes",
		"C-->A\nsubgraph one\nA-->B\nend\nsubgraph Two words\nA-->C\nend": "C ─ ► A; A ─ ► B; A ─ ► C; C in Two words; A in one; B in one",
		"subgraph a[Out]\nA\nsubgraph b[In]\ndirection LR\nA\nend\nend":   "A in In; In in Out",
	} {
		g, err := parseFlowchart(newSource("TD\n" + text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := describe(g); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestClassSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"Cart*--owner\nA--oB":                 "Cart ◆ ─ owner; A ─ ◇ B",
		"A<|--B\nA..|>C : is":                 "A ▷ ─ B; A ╌ is ▷ C",
		`A "1" o-- "*" order : has: many`:     "A ◇1 ─ has: many * order",
		"A~T~ --> `b c`\nA --() D":            "A<T> ─ ► b c; A<T> ─ ○ D",
		"class A{ +x }\nA : f()\nA : ~y":      "A has +x & ~y & f()",
		"class A {\nMap~K, List~V~~ m\n}":     "A has Map<K, List<V>> m",
		"class A {\nf() {a: int}\n+b}":        "A has +b & f() {a: int}",
		`class A["甲"]` + "\n<<enum>> A\nA--B": "«enum» 甲 ─ B",
		"namespace N {\nclass A\n}\nB":        "A in N",
	} {
		g, err := parseClasses(newSource(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := describe(g); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestSequenceSyntax(t *testing.T) {
	for text, want := range map[string][]string{
		"A->B: a\nA-->B: b":                      {"├─────┤", "├╌╌╌╌╌┤"},
		"A<<->>B: a\nB--)A: b\nA-|\\B: c":        {"│◄───►│", "│<╌╌╌╌┤", "├────⇀│"},
		"web-xhr->>Box: a; b #59; c":             {"web-xhr", "a; b ; c"},
		"Box ->> Link: a;Link->>Box: b":          {"►│", "│◄"},
		"A->>B: cd a; tar -xf b %%c%%":           {"cd a; tar -xf b %%c%%"},
		"autonumber 10 5\nA->>B: a\nA->>B: b":    {"10. a", "15. b"},
		"par x\nA->>B: a\nand y\nA->>B: b\nend":  {"par [x]", "and [y]"},
		"create actor B\nA->>B: a\ndestroy B":    {"«create»", "«destroy»"},
		"A->>B: a\nactivate B\nnote left of B:n": {"┃", "│ n │"},
	} {
		d, err := Draw("sequenceDiagram\n"+text, 78)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for _, part := range want {
			if !strings.Contains(textOfDrawing(d), part) {
				t.Errorf("%q lacks %q:\n%s", text, part, textOfDrawing(d))
			}
		}
	}
}

func TestWhatIsNotDrawnIsListed(t *testing.T) {
	name := strings.Repeat("ignore_this_", 3)
	d, err := Draw("---\ntitle: T\nconfig: c\n---\n%%{init: {\n'a': 1}}%%\ngraph TD\n%% one\nA[old]:::k --> "+name+"[B] %% two\nA[new]\nclick A \"http://a;b\"", 78)
	want := "Not drawn: config: c · %%{init: { · 'a': 1}}%% · %% one · %% two · A:::k · " + name + ` · old · click A "http://a;b"`
	if err != nil || d.Title != "T" || d.Remark() != want {
		t.Errorf("got %q, %q, %v", d.Title, d.Remark(), err)
	}
}

func TestRefusals(t *testing.T) {
	var many string
	for i := range mostNodes + 1 {
		many += fmt.Sprintf("N%d->>N0: a\n", i)
	}
	for text, want := range map[string]string{
		"pie\n\"a\": 1":                         "only flowcharts",
		"%% nothing":                            "empty",
		"graph TD":                              "empty",
		"graph XY\nA":                           "line 1",
		"graph TD\n\nA -> B":                    "line 3",
		"graph TD\nA[a --> B[b]":                "line 2",
		"graph TD\nA <--- B":                    "line 2",
		"graph TD\nA -->":                       "line 2",
		"graph TD\nend":                         "line 2",
		"graph TD\nsubgraph a\nA":               "never closed",
		"graph TD\nsubgraph a\nA\nend\na-->A":   "subgraph is linked",
		"classDiagram\nclass A {\nclass B {\n}": "line 3",
		"classDiagram\nA -> B":                  "line 2",
		"sequenceDiagram\nA->>B->>C: a":         "line 2",
		"sequenceDiagram\nparse -> render":      "line 2",
		"sequenceDiagram\nalt\nand\nend":        "line 3",
		"sequenceDiagram\n" + strings.Repeat("A->>B:x;", 2000):     "160 links",
		"sequenceDiagram\nA->>()B: a":                              "line 2",
		"sequenceDiagram\nloop\nA->>B: a":                          "never closed",
		"sequenceDiagram\n" + many:                                 "over 80 nodes",
		"classDiagram\n" + strings.Repeat("A-->B\n", 60):           "more than 78 columns",
		"graph TD\n" + strings.Repeat("A & ", 900) + "A-->A & B":   "160 links",
		"graph TD\n" + strings.Repeat("%% a\n", LargestSource/5+1): "over 16 KB",
	} {
		if _, err := Draw(text, 78); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gave %v, want %q", text, err, want)
		}
	}
}

func TestLongNamesBreakBetweenTheirParts(t *testing.T) {
	got := canvas.Wrap("call updateScore(new_total) 然后，保存", 12)
	if want := []string{"call update", "Score(new_", "total) 然", "后，保存"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDraw(f *testing.F) {
	for _, pair := range pictures(f) {
		f.Add(pair[0], uint8(78))
		f.Add(pair[0], uint8(30))
	}
	f.Add("graph TD\nA[\"</text><script>#27;\u0301 👩‍💻\"]-->|&#x202e;|A", uint8(40))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		d, err := Draw(text, int(width))
		if err != nil {
			return
		}
		checkFits(t, d, int(width))
		if shown := textOfDrawing(d) + d.Title + d.Remark(); strings.ContainsAny(shown, "\x1b\t\r\u202e") {
			t.Fatalf("holds a control: %q", shown)
		}
		var svg struct {
			Others []struct{ XMLName xml.Name } `xml:",any"`
			Groups []struct{}                   `xml:"g"`
			Texts  []struct{}                   `xml:"text"`
		}
		if err := xml.Unmarshal([]byte(d.SVG()), &svg); err != nil && !strings.Contains(err.Error(), "illegal character") || len(svg.Others) > 0 {
			t.Fatalf("%v in %s", err, d.SVG())
		}
	})
}

func BenchmarkDraw(b *testing.B) {
	for _, nodes := range []int{8, mostNodes} {
		text := "graph TD\n"
		for i := 1; i < nodes; i++ {
			text += fmt.Sprintf("N%d[Step number %[1]d] -->|yes| N%d\nN%d -.-> N%[1]d\n", i, i/3, max(i-4, 0))
		}
		b.Run(fmt.Sprint(nodes, " nodes"), func(b *testing.B) {
			for b.Loop() {
				_, _ = Draw(text, 160)
			}
		})
	}
}
