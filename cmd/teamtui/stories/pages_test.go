package stories

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"teamtui/exec/browser"
	"teamtui/exec/sandbox"
	"teamtui/internal/scripted"
)

func needsBrowser(t *testing.T) {
	t.Helper()
	needsOwnLoopback(t)
	if _, err := browser.Find(sandbox.New(sandbox.Config{}), ""); err != nil {
		t.Skip(err)
	}
}

// fakeWeb plays every outside host, as the session's proxy. It returns what has been asked of it.
func (w *world) fakeWeb(handler http.HandlerFunc) (asked func() []string) {
	var mu sync.Mutex
	var all []string
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		mu.Lock()
		all = append(all, r.URL.String())
		mu.Unlock()
		handler(out, r)
	}))
	w.t.Cleanup(proxy.Close)
	w.env = append(w.env, "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(all)
	}
}

func calling(name, arguments string) scripted.Reply {
	return scripted.Reply{Calls: []scripted.Call{{Name: name, Arguments: arguments}}}
}

const chartPage = "<!doctype html><canvas id=chart></canvas>\n<script src=\"http://cdn.example/chart.js\"></script>\n<script>new Chart()</script>\n"

func TestAChartFromAnotherHostGoesBackToTheEngineer(t *testing.T) {
	needsBrowser(t)
	w := newWorld(t, scripted.Script{
		"code": says(goodCode + file("index.html", chartPage)), "fix": says(file("index.html", "<!doctype html><canvas id=chart></canvas>\n")),
	})
	r := w.unattended(0, "an expense tracker")
	contains(t, w.called("fix", 1)[0].Last(), "the sandbox blocked a script from another host: http://cdn.example/chart.js",
		"script error: ReferenceError: Chart is not defined (index.html:3)", "must work without the network")
	contains(t, w.called("review", 1)[0].Last(), "Opened 1 page in a browser, with no fault.")
	contains(t, r.gate("accept").Text, "## Pages\nOpened 1 page in a browser, with no fault.", "✓ index.html", "## Screenshots")
	lacks(t, w.called("code", 1)[0].Prompt, `"browse"`) // nothing had spoken of a page by then
	contains(t, w.called("review", 1)[0].Prompt, `"browse"`)
}

func TestABlockedScriptLoadsAfterTheGrant(t *testing.T) {
	needsBrowser(t)
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("index.html", chartPage))})
	asked := w.fakeWeb(func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, "class Chart {}") })
	r := w.start("--gates", "every", "an expense tracker")
	r.approve("spec", "code", "tests")
	report := r.gate("check")
	contains(t, report.Notice, "you can grant `network`")
	same(t, asked())
	r.decide(report, "grant", "network")
	r.approve("check", "review")
	contains(t, r.gate("accept").Text, "with no fault")
	r.ends(0)
	same(t, asked(), "http://cdn.example/chart.js")
}

const webApp = `from http.server import *


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return {"/": "templates/home.html", "/report": "templates/sums.html"}.get(path, "static" + path)


ThreadingHTTPServer(("127.0.0.1", %d), Handler).serve_forever()
`

func TestOnlyAServersNewFaultsAreTheJobs(t *testing.T) {
	for port, starts := range map[int]string{8474: "```sh serve\npython app.py\n```", 8475: "## Run\n`python app.py`"} {
		t.Run(fmt.Sprint(port), func(t *testing.T) {
			needsBrowser(t)
			w := newWorld(t, scripted.Script{
				"code": afterReading("static/sums.js", goodCode+file("static/sums.js", "total()\n")+starts),
				"fix":  {calling("write_file", `{"path":"static/sums.js","content":"document.title = 'mended'\n"}`), calling("browse", `{"url":"/report"}`), {Text: "Done."}},
			})
			w.write("app.py", fmt.Sprintf(webApp, port))
			w.write("templates/home.html", `<a href="/report">Report</a><a href="/delete.html">Delete</a><script>oldMistake()</script>`)
			w.write("templates/sums.html", `<script src="/sums.js"></script>`)
			w.write("static/delete.html", "Deleted")
			w.write("static/sums.js", "let total = 0\n")
			r := w.unattended(0, "add up")
			contains(t, w.called("fix", 3)[0].Last(), fmt.Sprintf("✗ localhost:%d/report\n- script error: ReferenceError: total is not defined (/sums.js:1)", port))
			if strings.Contains(starts, "serve") { // the team's own server has not got the draft
				contains(t, w.calls("fix")[2].Last(), `page "mended"`)
			}
			contains(t, r.gate("accept").Text, "Opened 2 pages in a browser. No fault is new, but old ones remain.", "? localhost", "before the change too: script error: ReferenceError: oldMistake")
		})
	}
}

func TestANewPageIsNotBlamedForTheSitesOldScript(t *testing.T) {
	needsBrowser(t)
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("about.html", chartPage) + file("templates/row.html", "{% block row %}\n"))})
	w.write("index.html", chartPage)
	contains(t, w.unattended(0, "add a page").gate("accept").Text, "? about.html", "`/grant network`", "for want of a server or a build: templates/row.html")
	w.called("fix", 0)
}

func TestWithNoBrowserAcceptanceAndTheDoctorSaySo(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("index.html", chartPage))})
	w.configure("browser: /no/such/chrome\n")
	contains(t, w.unattended(0, "a web page").gate("accept").Text, "No page was opened.", "`teamtui doctor` says what to install")
	lacks(t, w.called("code", 1)[0].Prompt, `"browse"`, "web_search")
	output, _ := w.plain("", "doctor")
	contains(t, output, "! browser", "Set `browser` in config.yaml")
}

func TestARoleUsesItsDraftInTheBrowserWithNoGate(t *testing.T) {
	needsBrowser(t)
	const steps = `"steps":[{"do":"type","target":"Name","text":"小明"},{"do":"click","target":"Greet"}]`
	w := newWorld(t, scripted.Script{"code": {
		calling("write_file", `{"path":"index.html","content":"<input id=who aria-label=Name><button onclick=\"document.body.append('hello '+who.value)\">Greet</button>"}`),
		calling("browse", `{"url":"index.html",`+steps+`,"screenshot":true}`),
		calling("browse", `{"url":"/","serve":"touch made.txt; python -m http.server 8476",`+steps+`}`),
		{Text: goodCode},
	}})
	w.configure("models:\n  scripted: {images: true}\n")
	r := w.start("a web page that greets")
	r.approve("spec")
	same(t, slices.Sorted(slices.Values(r.gate("code").Files)), "greet.sh", "index.html")
	calls := w.called("code", 4)
	images := 0
	for _, message := range calls[2].Messages {
		images += message.Images
	}
	if contains(t, calls[2].Prompt, "hello 小明"); images != 1 {
		t.Errorf("the model got %d pictures", images)
	}
	contains(t, calls[3].Last(), "No script error", `"hello 小明"`)
	same(t, w.breaks())
}

func TestTheWebIsReadThroughTheNetworksGate(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {
		calling("web_search", `{"query":"chart docs"}`),
		calling("web_fetch", `{"url":"http://refused.example/"}`),
		calling("web_fetch", `{"url":"http://docs.example/moved?key=`+testKey+`"}`),
		calling("web_fetch", `{"url":"http://docs.example/long"}`),
		{Text: goodCode},
	}})
	w.configure("search_url: http://search.example\n")
	asked := w.fakeWeb(func(out http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/search":
			fmt.Fprint(out, `{"results":[{"url":"http://docs.example/long","title":"Charts","content":"How to draw"}]}`)
		case "/moved":
			http.Redirect(out, r, "http://other.example/", http.StatusFound)
		default:
			fmt.Fprint(out, "<html><h1>Charts</h1>"+strings.Repeat("<p>Draw a bar.", 2000)+"<p>The end")
		}
	})
	r := w.start("--gates", "none", "greet me")
	search := r.gate("code")
	same(t, search.Commands, `search "chart docs"`)
	same(t, asked())
	r.decide(search, "always", "")
	refused := r.gate("code")
	same(t, refused.Commands, "fetch http://refused.example/")
	r.decide(refused, "reject", "not that one")
	r.approve("code", "code")
	r.gate("accept")
	r.ends(0)
	calls := w.called("code", 5)
	contains(t, calls[1].Last(), "Charts\n  http://docs.example/long\n  How to draw")
	contains(t, calls[3].Last(), "it leads on to http://other.example/")
	contains(t, calls[4].Last(), "# Charts\n\nDraw a bar.", `call read_file with path="output:`)
	lacks(t, calls[4].Last()+strings.Join(asked(), " "), "The end", "refused.example", "other.example", testKey)
}

func TestAnOutsidePageIsShownAsAReference(t *testing.T) {
	needsBrowser(t)
	w := newWorld(t, scripted.Script{"spec": {
		calling("browse", `{"url":"http://shop.example/moved"}`), calling("browse", `{"url":"http://shop.example/","screenshot":true}`), {Text: spec},
	}})
	w.configure("models:\n  scripted: {images: true}\n")
	asked := w.fakeWeb(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(out, r, "http://other.example/", http.StatusFound)
		}
		fmt.Fprint(out, "<html><h1>Shop</h1>")
	})
	r := w.start("--gates", "none", "make a page like http://shop.example/")
	r.approve("spec", "spec")
	r.gate("accept")
	calls := w.called("spec", 3)
	contains(t, calls[1].Last(), "it leads on to http://other.example/")
	contains(t, calls[2].Prompt, "Shop")
	lacks(t, strings.Join(asked(), " "), "other.example")
	if !slices.ContainsFunc(w.called("code", 1)[0].Messages, func(m scripted.Message) bool { return m.Images > 0 }) {
		t.Error("the engineer did not get the screenshot")
	}
}
