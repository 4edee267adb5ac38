package stories

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/scripted"
)

// censusBinary is the program with testdata/census.go added, since nothing outside it can count its goroutines or heap.
var censusBinary = sync.OnceValues(func() (string, error) {
	_, _ = os.Stat("testdata/census.go") // for go's test cache
	return build("census", "-overlay=testdata/census.json")
})

// holdings must not grow with the length of a session.
type holdings struct{ Goroutines, Files, Children, TempFolders int }

type census struct {
	holdings
	Heap uint64
}

func (d *desk) census() (c census) {
	path := filepath.Join(d.home, "census")
	_ = os.Remove(path)
	_ = syscall.Kill(d.pid, syscall.SIGUSR1)
	d.eventually("the census is taken", func() bool {
		data, _ := os.ReadFile(path)
		return json.Unmarshal(data, &c) == nil
	})
	return c
}

// workday has a model for so many jobs, each with a spec that is sent back, a server, a command and a fix.
func workday(t testing.TB, jobs int) *world {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	a, script := newAuthor(), scripted.Script{"architect": {{Text: "Let me think", Hold: make(chan struct{})}}, "reflect": says("## Lessons\nNone.")}
	for job := range 2 * jobs { // a step whose draft is dropped is asked twice
		module := pythonFile(fmt.Sprintf("shop/part%d.py", job), strings.Join(a.functions(12), ""))
		script["spec"] = append(script["spec"], scripted.Reply{Text: fmt.Sprintf("%s\n\nRevision %d.", spec, job), Reasoning: a.prose(1)})
		script["code"] = append(script["code"], says(a.prose(1)+module+badCode+command("seq 300")+"```sh serve\npython3 -um http.server 0 --bind 127.0.0.1\n```")...)
		script["tests"] = append(script["tests"], says(file("test_greet.sh", fmt.Sprintf("seq %d 900; sh greet.sh | grep hello\n", job))+check("sh test_greet.sh"))...)
	}
	w := worldAtPace(t, script, 0)
	var err error
	if w.binary, err = censusBinary(); err != nil {
		t.Fatal(err)
	}
	w.configure("models:\n  scripted: {window: 32000}\n")
	w.env = append(w.env, "TEST_CENSUS="+filepath.Join(w.home, "census"), "TMPDIR="+t.TempDir(), "SHELL=/bin/sh", "LANG=C.UTF-8", "LANGUAGE=en")
	return w
}

func (w *world) startsWork() *desk {
	return w.sitDown("--gates", "documents", "--draft-ahead", "--max-tokens", "9999999999").shows("? help")
}

func (d *desk) doesJob(job int) {
	const specGate, acceptance, done = "Product manager → code, tests", "Accept the work?", "a new request"
	const accept = "\t\x19" // Tab, Ctrl-Y
	d.types(fmt.Sprintf("job %d in greet.sh and test_greet.sh\r", job)).shows(specGate, fmt.Sprintf("Revision %d.", 2*job)).types("\tr").shows("enter send")
	d.types("be brief\r").shows(specGate, fmt.Sprintf("Revision %d.", 2*job+1), "tab, then").types("\ta").shows(acceptance, "tab, then")
	d.types(fmt.Sprintf("!seq 2000; echo end of $((%d))\r", job)).shows(fmt.Sprint("end of ", job), "tab, then").hides("esc stop")
	d.pty.Resize(120+job%80, 40+job%10)
	d.types("/theme " + []string{"dracula", "nord", "github"}[job%3] + "\x1b[13u") // an Enter that the next keys cannot make part of a paste
	d.types(accept).shows(done).hides("esc stop")
	if job%2 == 0 {
		d.types("\x12").shows("restored.").types("\r").shows("y/n").types("y").shows("Rewound", acceptance, "tab, then").types(accept).shows(done).hides("esc stop")
	}
	d.types("@architect any thoughts?\r").shows("Let me think", "esc stop").types("\x03").hides("esc stop")
	d.types("/accept\r").shows(acceptance, "tab, then").types(accept).shows(done).hides("esc stop")
}

// holdsNoMoreThan waits, since what has just ended takes a moment to go.
func (d *desk) holdsNoMoreThan(was holdings) (now census) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		now = d.census()
		if now.Goroutines <= was.Goroutines && now.Files <= was.Files && now.Children <= was.Children && now.TempFolders <= was.TempFolders {
			return now
		} else if time.Now().After(deadline) {
			d.t.Fatalf("it held %+v, and now holds %+v", was, now.holdings)
		}
	}
}

func TestJobAfterJobLeavesNothingBehind(t *testing.T) {
	needsOwnLoopback(t)
	t.Parallel()
	const jobs = 3
	w := workday(t, jobs)
	// How many connections lie idle is a matter of chance, so none is kept.
	model, _ := url.Parse(strings.TrimSuffix(w.model.URL(), "/v1"))
	gateway := httptest.NewServer(httputil.NewSingleHostReverseProxy(model))
	gateway.Config.SetKeepAlivesEnabled(false)
	t.Cleanup(gateway.Close)
	w.env = append(w.env, "OPENAI_BASE_URL="+gateway.URL+"/v1")
	d := w.startsWork()
	d.doesJob(0)
	was := d.census()
	for job := 1; job < jobs; job++ {
		d.doesJob(job)
	}
	d.holdsNoMoreThan(was.holdings)
}

// BenchmarkWorkday does 240 jobs, one for every two minutes of eight hours, and compares the end with the 40th.
func BenchmarkWorkday(b *testing.B) {
	const warm, jobs = 40, 240
	for b.Loop() {
		d := workday(b, jobs).startsWork()
		var was census
		for job := range jobs {
			if d.doesJob(job); job+1 == warm {
				was = d.census()
			}
		}
		now := d.holdsNoMoreThan(was.holdings)
		d.leaves()
		_, size := d.logSize()
		b.Logf("after %d jobs %+v, after %d %+v", warm, was, jobs, now)
		b.ReportMetric(float64(now.Heap-was.Heap)/1e3/(jobs-warm), "heap-KB/job")
		b.ReportMetric(float64(size)/1e3/jobs, "log-KB/job")
	}
}

func TestAWaitForAnMCPServerIsNamed(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": {{Hold: make(chan struct{})}}})
	server, started := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil), make(chan struct{})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		select {
		case <-started:
			handler.ServeHTTP(rw, r)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(site.Close)
	w.configure(fmt.Sprintf("mcpServers: {docs: {url: %q, roles: [pm]}}\n", site.URL))
	d := w.sitDown("greet me").shows("starting its MCP servers")
	close(started)
	d.shows("awaits its model").hides("MCP")
}
