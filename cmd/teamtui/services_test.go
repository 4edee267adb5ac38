package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"teamtui/exec/sandbox"
	"teamtui/internal/scripted"
)

func needsOwnLoopback(t *testing.T) {
	t.Helper()
	needsPython(t)
	if sandbox.New(sandbox.Config{Workspace: t.TempDir(), Cache: t.TempDir()}).Level() != "namespaces" {
		t.Skip("needs user namespaces")
	}
}

func fetches(url, want string) string {
	return fmt.Sprintf(`python -c 'import urllib.request as r; assert r.build_opener(r.ProxyHandler({})).open("%s").read().strip() == b"%s"'`, url, want)
}

func TestABlockedCheckPassesAfterOneGrant(t *testing.T) {
	needsOwnLoopback(t)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "up") }))
	t.Cleanup(service.Close)
	port := fmt.Sprint("port ", service.Listener.Addr().(*net.TCPAddr).Port)
	w := newWorld(t, scripted.Script{"tests": says(check(fetches(service.URL, "up")))})
	r := w.start("greet me")
	r.approve("spec", "code", "tests")
	report := r.gate("check")
	contains(t, report.Text, "0 of 1")
	r.decide(report, "grant", port)
	r.approve("check")
	r.ends(0)

	w.unattended(1, "greet me")
	output, _ := w.plain("", "grants", "add", port)
	contains(t, output, port)
	w.unattended(0, "greet me")
}

func TestAGrantedVariableReachesTheCommandAndNobodyElse(t *testing.T) {
	w := newWorld(t, scripted.Script{"tests": says(check(`echo "it is $TOKEN"; test "${#TOKEN}${OTHER:-}" = 12`))})
	w.write(".env", "TOKEN=s3cr3t-value\nOTHER=x\n")
	r := w.unattended(0, "--grant", "variable TOKEN", "greet me")
	contains(t, r.transcript(), "it is ")
	lacks(t, r.transcript()+string(w.called("review", 1)[0].Body), "s3cr3t")
}

func TestChecksAndTheHostReachAServerWithTheLatestCode(t *testing.T) {
	needsOwnLoopback(t)
	server := func(text string) string {
		return file("app.py", "from http.server import *\n\n\nclass H(BaseHTTPRequestHandler):\n    def do_GET(self):\n"+
			"        open('visits.txt', 'a').write('x')\n        self.send_response(200)\n        self.end_headers()\n"+
			"        self.wfile.write(b'"+text+"')\n\n\nopen('visits.txt', 'a')\nHTTPServer(('127.0.0.1', 8471), H).serve_forever()\n")
	}
	w := newWorld(t, scripted.Script{
		"code": says(server("old") + "```sh serve\npython app.py\n```"), "fix": says(server("new")), "tests": says(check(fetches("http://127.0.0.1:8471/", "new"))),
	})
	r := w.start("--gates", "none", "serve a page")
	gate := r.gate("accept")
	contains(t, gate.Text, "1 of 1")
	var url string
	for _, e := range r.events {
		if e.Type == "serving" {
			url = e.URL
		}
	}
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	same(t, []string{string(body)}, "new")
	r.decide(gate, "approve", "")
	r.await("accepted")
	r.ends(0)
}
