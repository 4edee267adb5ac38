package stories

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"teamtui/agents/eval"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/ui"
)

// page is what a test can check in one page of the manual.
type page struct {
	path                  string
	blocks                map[string][]string // by language
	spans, links, anchors []string
}

func readManual(t *testing.T) (pages []page) {
	top, _ := filepath.Glob("../../../*.md")
	docs, _ := filepath.Glob("../../../docs/*.md")
	guides, _ := filepath.Glob("../../../docs/*/*.md")
	if len(top) == 0 || len(docs) == 0 || len(guides) == 0 {
		t.Fatal("the manual is missing")
	}
	for _, path := range slices.Concat(top, docs, guides) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, readPage(path, source))
	}
	return pages
}

func readPage(path string, source []byte) page {
	p := page{path: path, blocks: map[string][]string{}}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			language := string(node.Language(source))
			p.blocks[language] = append(p.blocks[language], string(node.Lines().Value(source)))
		case *ast.CodeSpan:
			first, last := node.FirstChild().(*ast.Text), node.LastChild().(*ast.Text)
			p.spans = append(p.spans, string(source[first.Segment.Start:last.Segment.Stop]))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(words), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (p page) name() string { return filepath.Base(p.path) }

func TestTheManualsLinksResolve(t *testing.T) {
	pages := readManual(t)
	reached := map[string]bool{"../../../README.md": true}
	for _, p := range pages {
		for _, link := range slices.DeleteFunc(p.links, func(link string) bool { return strings.Contains(link, "://") }) {
			name, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(p.path), cmp.Or(name, p.name()))
			reached[target] = reached[target] || target != p.path
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", p.name(), link, err)
			} else if anchor != "" && !slices.ContainsFunc(pages, func(q page) bool { return q.path == target && slices.Contains(q.anchors, anchor) }) {
				t.Errorf("%s links to %s, and there is no such heading", p.name(), link)
			}
		}
	}
	for _, p := range pages {
		if !reached[p.path] {
			t.Errorf("no page links to %s", p.name())
		}
	}
}

// A YAML example shows its kind by its keys. The themes' own tests load the theme.
func TestTheManualsTeamsRunAndItsSettingsLoad(t *testing.T) {
	for _, p := range readManual(t) {
		for i, example := range p.blocks["yaml"] {
			t.Run(fmt.Sprint(p.name(), " ", i+1), func(t *testing.T) {
				var keys map[string]any
				switch err := yaml.Unmarshal([]byte(example), &keys); {
				case err != nil:
					t.Fatal(err)
				case strings.Contains(example, "worlds/bids.py"):
					playsTheScaffold(t, example)
				case keys["steps"] != nil:
					reachesAcceptance(t, example)
				case keys["places"] != nil:
					playsAsTown(t, example)
				case keys["request"] != nil:
					loadsAsTask(t, example)
				case keys["extends"] == nil || p.name() != "themes.md":
					loadsAsSettings(t, example)
				}
			})
		}
	}
}

func saved(t *testing.T, name, example string) (path string) {
	w := world{t: t, dir: t.TempDir()}
	w.write(name, example)
	return filepath.Join(w.dir, name)
}

func loadsAsTask(t *testing.T, example string) {
	tasks := filepath.Dir(filepath.Dir(saved(t, "example/task.yaml", example)))
	if _, err := eval.Load(tasks); err != nil {
		t.Error(err)
	}
}

func playsTheScaffold(t *testing.T, example string) {
	r := bidders(t, threeBidders()).start("--team", saved(t, "example.yaml", example), "Play.")
	r.decide(r.gate("game"), "approve", "")
	contains(t, r.gate("accept").Text, "The bidding is over.")
}

func reachesAcceptance(t *testing.T, example string) {
	path := saved(t, "example.yaml", example)
	loaded, err := team.Load(path, team.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	script := scripted.Script{}
	for _, step := range loaded.Steps {
		if len(step.Headings) > 0 && !slices.Contains([]string{"spec", "review"}, step.Name) {
			script[step.Name] = says("## " + strings.Join(step.Headings, "\nAs asked.\n## ") + "\nAs asked.")
		} else if loaded.OnlyTalks() {
			script[step.Name] = says("As asked.")
		}
	}
	w := newWorld(t, script)
	w.start("--gates", "none", "--team", path, "greet me").gate("accept")
	if !loaded.OnlyTalks() {
		w.holds("greet.sh", "echo hello\n")
	}
}

// loadsAsSettings calls no model, since an example may name a real one.
func loadsAsSettings(t *testing.T, example string) {
	home := filepath.Dir(saved(t, "config.yaml", example))
	t.Setenv("TEAMTUI_HOME", home)
	t.Cleanup(func() { _ = locale.Use("en") })
	s, err := settings.Load(home, "")
	if err := cmp.Or(err, locale.Use(s.Language), ui.CheckPreferences(s)); err != nil {
		t.Error(err)
	}
}
