package browser

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
)

func TestMain(m *testing.M) {
	sandbox.Main()
	os.Exit(m.Run())
}

func write(t testing.TB, dir string, files map[string]string) {
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
}

func start(t testing.TB, files map[string]string, options Options) (b *Browser, dir string) {
	dir = t.TempDir()
	write(t, dir, files)
	box := sandbox.New(sandbox.Config{Workspace: dir, Cache: t.TempDir()})
	program, err := Find(box, os.Getenv("TEAMTUI_TEST_BROWSER"))
	if err != nil || box.Level() != "namespaces" {
		t.Skip("needs a browser and user namespaces")
	}
	if b, err = Start(t.Context(), box, program, sandbox.Spec{}, options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b, dir
}

// visit takes the steps as text.
func visit(t testing.TB, b *Browser, text string) Page {
	t.Helper()
	list, err := steps.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	address, _ := steps.Address(list[0].What)
	if address.Host == "" {
		address = FileAddress(*address)
	}
	page, err := b.Visit(Visit{Address: address, Steps: list, WantsTree: true})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestWhatCountsAsAFault(t *testing.T) {
	outside := t.TempDir()
	write(t, outside, map[string]string{"private.js": "throw new Error('read')"})
	b, dir := start(t, map[string]string{
		"site/sound.html": `<link rel=icon href=none.png><link rel=stylesheet href="https://fonts.example/a.css"><script type=module src="/js/main.js?v=1"></script>
			<script>console.error("a warning"); const late = Promise.reject(1); setTimeout(() => late.catch(() => {}), 50)</script>`,
		"site/js/main.js": `import "./数据 1.js"; await (await fetch("d.json")).json(); await navigator.serviceWorker.register("w.js"); document.body.append("all loaded")`,
		"site/js/数据 1.js": "", "site/d.json": "{}", "site/w.js": "",
		"chart.html":   "<script src='https://cdn.example/chart.js?v=4'></script>\n<script>new Chart()</script>",
		"missing.html": `<script src=gone.js></script><img src=gone.png><script src=link.js></script>`,
		"late.html":    `<script>setTimeout(() => Promise.reject(new Error("late")), 50); try { null.x } catch (e) { console.error("caught", e) }</script>`,
		"client.html":  `<script>fetch("/api/items")</script>`,
		"weather.html": `<script>fetch("https://api.example/now").catch(console.error)</script>`,
		"gbk.html":     "<meta charset=gbk><p>\xc4\xe3\xba\xc3",
	}, Options{})
	if err := os.Symlink(filepath.Join(outside, "private.js"), filepath.Join(dir, "link.js")); err != nil {
		t.Fatal(err)
	}

	sound := visit(t, b, "browse site/sound.html\nawait \"all loaded\"")
	if len(sound.Faults) > 0 || sound.Unfinished != "" || fmt.Sprint(sound.Blocked, sound.Said) != "[https://fonts.example/a.css] [console.error: a warning]" {
		t.Errorf("the sound page gave %+v", sound)
	}
	chart := visit(t, b, "browse chart.html")
	contains(t, fmt.Sprint(chart.Faults), "the sandbox blocked a script from another host: https://cdn.example/chart.js",
		"script error: ReferenceError: Chart is not defined (chart.html:2)")
	contains(t, fmt.Sprint(visit(t, b, "browse missing.html").Faults), "request failed: gone.js (HTTP 404)", "gone.png (HTTP 404)", "link.js (HTTP 404)")
	contains(t, fmt.Sprint(visit(t, b, "browse late.html").Faults), "script error: Error: late", "script error: caught TypeError")
	contains(t, fmt.Sprint(visit(t, b, "browse none.html").Faults), "request failed: none.html (HTTP 404)")
	contains(t, visit(t, b, "browse gbk.html").Tree, "你好")
	if weather := visit(t, b, "browse weather.html"); len(weather.Faults) > 0 || len(weather.Blocked) != 1 {
		t.Errorf("a page that does without its data gave %+v", weather)
	}
	asFile, err := b.Visit(Visit{Address: FileAddress(url.URL{Path: "site/sound.html"}), AsFile: true})
	contains(t, fmt.Sprint(asFile.Faults, err), "opened as a file cannot load a module or data: /js/main.js")
	if !visit(t, b, "browse client.html").NeedsServer || chart.NeedsServer {
		t.Error("only the page that calls an API needs a server")
	}
}

const tracker = `<!doctype html><title>记账</title><h1>Expenses</h1>
<form><label>Amount <input name=amount value=old></label><input name=day type=date aria-label=Day>
<select name=kind aria-label=Kind><option>Food<option value=t>Travel<option>Rent</select><label><input type=checkbox name=paid>Paid</label><button>Add</button></form>
<ul></ul><canvas width=50 height=50></canvas>
<script>
if (localStorage.seen) document.body.append("seen before");
localStorage.seen = 1;
onkeydown = event => { if (event.key == "ArrowLeft") null.move() };
document.forms[0].onsubmit = event => {
  event.preventDefault();
  const item = document.createElement("li"), button = document.createElement("button");
  button.append("Delete");
  button.onclick = () => confirm("Sure?") && item.remove();
  item.append([...new FormData(event.target).values()].join("|"), button);
  document.querySelector("ul").append(item);
};
</script>`

func TestStepsUseAPageAsAPersonWouldAndDoTheSameAgain(t *testing.T) {
	b, _ := start(t, map[string]string{"index.html": tracker}, Options{})
	const list = `browse index.html
		type "午餐 12" into Amount
		type 2027-01-02 into Day
		type Travel into Kind
		click Paid
		click Add
		type 2 into amount
		press Enter
		click Rent
		type 3 into "textbox \"Amount\""
		click "button \"Add\""
		click "Delete #2"
		screenshot`
	page := visit(t, b, list)
	contains(t, page.Tree, `page "记账"`, `heading "Expenses"`, `textbox "Amount" = "3"`, `checkbox "Paid" checked`, `"午餐 12|2027-01-02|t|on"`, `"3|2027-01-02|Rent|on"`, `button "Delete" #2`)
	if strings.Contains(page.Tree, `"2|`) || page.Unfinished != "" || len(page.Faults) > 0 || fmt.Sprint(page.Said) != "[confirm, accepted: Sure?]" {
		t.Errorf("got %s%q %v %v", page.Tree, page.Unfinished, page.Faults, page.Said)
	}
	if shot, err := png.DecodeConfig(bytes.NewReader(page.Screenshot)); err != nil || shot.Width != width || shot.Height != height {
		t.Errorf("the screenshot is %+v, %v", shot, err)
	}
	if again := visit(t, b, list); again.Tree != page.Tree {
		t.Errorf("the same steps gave\n%s\nand then\n%s", page.Tree, again.Tree)
	}

	page = visit(t, b, "browse index.html\nclick Canvas\npress Left\nclick Export\nclick Add\nscreenshot")
	contains(t, fmt.Sprint(page.Faults), "reading 'move'", "(index.html:8)")
	contains(t, page.Unfinished, "click Export", "no such thing")
	if strings.Contains(page.Tree, "Delete") || page.Screenshot == nil {
		t.Errorf("after a step that fails, only the screenshot is taken:\n%s", page.Tree)
	}
}

func TestAHungPageAndAnEndlessRedirectAreRefused(t *testing.T) {
	b, _ := start(t, map[string]string{
		"hang.html": "<script>for (;;);</script>", "loop.html": "<script>location.reload()</script>", "sound.html": "<p>still here",
		"button.html": "<button onclick='for (;;);'>Go</button>",
	}, Options{Patience: 4 * time.Second})
	contains(t, fmt.Sprint(visit(t, b, "browse hang.html").Faults), "it hangs")
	contains(t, fmt.Sprint(visit(t, b, "browse button.html\nclick Go").Faults), "it hangs")
	contains(t, fmt.Sprint(visit(t, b, "browse loop.html").Faults), "without end")
	contains(t, visit(t, b, "browse sound.html").Tree, "still here")
}

const app = `from http.server import *
class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response({"/": 200, "/me": 401, "/loop": 302}.get(self.path, 500))
        self.send_header("Content-Type", "text/html")
        self.send_header("Location", "/loop")
        self.end_headers()
        self.wfile.write(b"<p>served<script>fetch('/me'); fetch('/api?t=1')</script>")
ThreadingHTTPServer(("127.0.0.1", 8472), Handler).serve_forever()
`

func TestAServerRunsBesideTheBrowserAndNothingIsLeft(t *testing.T) {
	if _, err := osexec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	b, _ := start(t, map[string]string{"app.py": app}, Options{Server: "echo 'it starts'\npython3 app.py"})
	ports, err := b.Listening()
	if err != nil || len(ports) != 1 || ports[0].Port != 8472 { // so the browser has no port
		t.Fatalf("got %v, %v", ports, err)
	}
	page := visit(t, b, "browse localhost:8472")
	if contains(t, page.Tree+b.ServerOutput(), "served", "it starts"); fmt.Sprint(page.Faults) != "[request failed: /api (HTTP 500)]" {
		t.Errorf("got %v", page.Faults)
	}
	contains(t, fmt.Sprint(visit(t, b, "browse localhost:8472/loop").Faults), "it redirects without end: /loop")
	b.Close()
	if left, _ := filepath.Glob(filepath.Join(temp, "teamtui-*")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	if response, err := http.Get(fmt.Sprint("http://127.0.0.1:", ports[0].HostPort)); err == nil {
		response.Body.Close()
		t.Error("the server still answers")
	}

	b, _ = start(t, nil, Options{Server: "python3 -c 'import not_installed'"})
	_, err = b.Listening()
	contains(t, fmt.Sprint(err), "it ended before it listened: ModuleNotFoundError")
}

func TestOtherHostsAreAskedOnlyThroughOutside(t *testing.T) {
	asked := make(chan string, 100)
	b, _ := start(t, nil, Options{Away: true, Outside: func(request *http.Request, isPage bool) (*http.Response, error) {
		asked <- fmt.Sprint(request.URL, " ", isPage)
		response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: http.NoBody}
		switch request.URL.String() {
		case "https://a.example/":
			response.StatusCode, response.Header["Location"] = http.StatusFound, []string{"/home"}
		case "https://a.example/home":
			response.Body = io.NopCloser(strings.NewReader(`<link rel=icon href="data:,"><body><script src="https://b.example/s.js"></script><img src="http://localhost:8473/p">`))
		case "https://b.example/s.js":
			response.Body = io.NopCloser(strings.NewReader(`document.body.append("from b")`))
		default:
			return nil, errors.New("not approved")
		}
		return response, nil
	}})
	page := visit(t, b, "browse https://a.example/")
	contains(t, page.Tree+fmt.Sprint(page.Faults), "from b", "http://localhost:8473/p (not approved)")
	b.Close()
	var all []string
	for len(asked) > 0 {
		all = append(all, <-asked)
	}
	if contains(t, strings.Join(all, "\n"), "https://a.example/home true", "https://b.example/s.js false"); len(all) != 4 {
		t.Errorf("the browser asked for more than the page did: %q", all)
	}
}

func TestFindingAndStartingSayWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	box := sandbox.New(sandbox.Config{Workspace: t.TempDir(), Cache: t.TempDir()})
	write(t, dir, map[string]string{"own/chrome": "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n"})
	program, err := Find(box, filepath.Join(dir, "own/chrome"))
	if err == nil {
		_, err = Start(t.Context(), box, program, sandbox.Spec{}, Options{})
	}
	contains(t, fmt.Sprint(err), "the browser did not start: libnss3.so")
	if _, err := Find(box, filepath.Join(dir, "none")); !errors.Is(err, ErrNotSet) {
		t.Errorf("got %v", err)
	}

	installed := names
	t.Cleanup(func() { names = installed })
	names = []string{filepath.Join(dir, "chromium-browser"), filepath.Join(dir, "google-chrome")}
	for _, step := range []struct {
		file, content string
		want          error
	}{{"other", "", ErrMissing}, {"chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n", ErrSnap}, {"google-chrome", "#!/bin/sh\n", nil}} {
		write(t, dir, map[string]string{step.file: step.content})
		if _, err := Find(box, ""); !errors.Is(err, step.want) {
			t.Errorf("with %s: got %v, want %v", step.file, err, step.want)
		}
	}
}

func BenchmarkStartAndOpenAPage(b *testing.B) {
	for b.Loop() {
		browser, _ := start(b, map[string]string{"index.html": tracker}, Options{})
		if _, err := browser.Visit(Visit{Address: FileAddress(url.URL{Path: "index.html"}), Steps: steps.List{{Do: steps.Screenshot}}}); err != nil {
			b.Fatal(err)
		}
		browser.Close()
	}
}

func TestAReloadADoubleClickAndASizeReachThePage(t *testing.T) {
	b, _ := start(t, map[string]string{"a.html": `<p id=p></p><button ondblclick="localStorage.twice = 'clicked twice'">Edit</button>
<script>onresize = () => p.textContent = localStorage.twice + " " + innerWidth</script>`}, Options{})
	page := visit(t, b, "browse a.html\ndouble-click Edit\nreload\nresize 375x667\nwait 0.1")
	if contains(t, page.Tree, "clicked twice 375"); page.Done != 5 {
		t.Errorf("got %+v", page)
	}
}
