package yamlfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func parse(text string) (*Node, error) {
	return File{Name: "a.yaml", Text: text, Advice: errors.New("write it well")}.Parse()
}

// flow writes a node on one line.
func flow(n *Node) string {
	var items []string
	for _, item := range n.Items {
		items = append(items, strings.TrimPrefix(item.Key+"="+flow(item), "="))
	}
	return map[Shape]string{Blank: "~", Scalar: n.Text, List: fmt.Sprint(items), Mapping: "{" + strings.Join(items, " ") + "}"}[n.Shape]
}

func TestValuesComeAsTheyWereMeant(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "~",
		"# nothing\n---\n":                    "~",
		"a: 000080\nb: 1.50\nc:":              "{a=000080 b=1.50 c=~}",
		"a: “x”\n“b”: [‘y’]":                  "{a=x b=[y]}",
		"a: '“x”'\nb: |-\n  “y”":              "{a=“x” b=“y”}",
		"---\n# banner\n---\na: 1\n---\n":     "{a=1}",
		"%YAML 1.2\n---\na: !!str 1\n...\n":   "{a=1}",
		"a: 1 # caf\xe9\n# \xd6\xd0 # \xd6\n": "{a=1}",
		"- &p {a: 1, b: 1}\n- &q {b: 2, c: 2}\n- {a: 3, <<: [*p, *q]}": "[{a=1 b=1} {b=2 c=2} {b=1 c=2 a=3}]",
	} {
		if root, err := parse(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := flow(root); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAnErrorNamesItsLineAndNoKey(t *testing.T) {
	laughs, keys := "b: [&w0 [ha]", ""
	for i := 1; i <= maxKeys; i++ {
		keys += fmt.Sprintf("k%d: 1, ", i)
		if i < 40 {
			laughs += fmt.Sprintf(", &w%d [*w%d, *w%[2]d]", i, i-1)
		}
	}
	for text, want := range map[string]string{
		`b: "SECRET`:                      "; write it well",
		"a: 2":                            "already defined",
		"b: *sk-SECRET-0123456789abcdef":  `no anchor "…"`,
		"b: &b [*b]":                      `no anchor "&b"`,
		"b: ! grep SECRET":                "no YAML tags",
		"<<: 1":                           "an alias of a mapping",
		"b: \xd6\xd0 # c":                 "save the file as UTF-8",
		"b\x00:\x00":                      "save the file as UTF-8",
		"b：SECRET\nc: 1":                  "full-width colon",
		"--- {b: 1}":                      "divides the file",
		"b: " + strings.Repeat("[", 1000): "nested deeper",
		strings.Repeat("k", 257) + ": a":  "this is longer",
		"b: {" + keys + "one_more: 1}":    "more than 1000 keys",
		laughs + "]":                      "aliases expand",
	} {
		_, err := parse("a: 1\n" + text)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "a.yaml, line 2: ") || !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("%.40q gives %v, want line 2 and %q", text, err, want)
		}
	}
}

func FuzzAFileIsReadOrRefusedAtALine(f *testing.F) {
	f.Add("a: &x {b: [1, “2”]} # c\n? d\n: !!str\ne: {<<: [*x], f: |\n  g}\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parse(text)
		if _, isLocated := errors.AsType[*Error](err); !isLocated && (err != nil || root == nil) {
			t.Errorf("got %v and %v", root, err)
		}
	})
}
