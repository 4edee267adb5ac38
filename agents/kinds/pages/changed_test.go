package pages

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/patch"
)

type site map[string]string

func (s site) list() []string { return slices.Sorted(maps.Keys(s)) }

func (s site) read(path string) (string, bool) {
	text, exists := s[path]
	return text, exists
}

func TestAPageIsConcernedByWhatItLoads(t *testing.T) {
	files := site{
		"index.html": `<script type=module src="js/main.js"></script>`, "about.HTML": `<link href='/style.css?v=2'><script src=domain.js></script>`,
		"js/main.js": `import "./sum.js"`, "js/sum.js": "", "style.css": `body { background: url(sky.png) }`, "tests/page.html": `<script src="../js/sum.js">`,
	}
	for changed, want := range map[string]string{
		"js/sum.js": "index.html", "js/main.js": "index.html", "sky.png": "about.HTML", "about.HTML js/sum.js style.css": "about.HTML index.html",
		"README.md": "", "tests/page.html": "", "-index.html": "", "-js/sum.js": "index.html",
	} {
		var changes []patch.Change
		for name := range strings.FieldsSeq(changed) {
			name, isDeleted := strings.CutPrefix(name, "-")
			changes = append(changes, patch.Change{Path: name, Deleted: isDeleted})
		}
		if got := strings.Join(concerned(changes, files.list, files.read), " "); got != want {
			t.Errorf("%s concerns %q, want %q", changed, got, want)
		}
	}
}

func TestTemplatesAndBundledPagesAreNotOpenedAsFiles(t *testing.T) {
	files := site{
		"vue.html": "<p>{{ total }}", "plain/index.html": "<p>50%", "plain/package.json": `{"devDependencies": {"vitest": "3"}}`,
		"templates/a.html": "<p>", "jinja.html": "{% block a %}", "jekyll.html": "---\r\ntitle: a", "url.html": `<script src="{{ url }}">`, "App.tsx": "", "go.html": "<p>{{.Title}}",
		"app/public/index.html": "<p>", "app/package.json": `{"devDependencies": {"vite": "7"}}`, "ts.html": `<script type="module" src="/main.ts">`,
	}
	got := slices.DeleteFunc(files.list(), func(file string) bool { return !standsAlone(file, files.read) })
	if want := []string{"plain/index.html", "vue.html"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinksStayOnTheServer(t *testing.T) {
	page := `<a href="report#top"></a><a href="//a.example/x"></a><a href="mailto:a"></a><a href="#"></a><a href="/x?undo=1"></a><link href=/s.css>`
	if got := linksIn(page); !slices.Equal(got, []string{"/report"}) {
		t.Errorf("got %q", got)
	}
}
