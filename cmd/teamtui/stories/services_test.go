package stories

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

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
	w := newWorld(t, scripted.Script{"tests": says(check(fetches(service.URL, "up") + "\nsh greet.sh | grep hello"))})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec", "code", "tests")
	report := r.gate("check")
	contains(t, report.Text, "0 of 1")
	r.decide(report, "grant", port)
	r.approve("check", "review")
	contains(t, r.gate("accept").Text, "✓ Check 1 passed", "**AC1** unproven", "broken code never gets")
	r.ends(1)

	w.write("greet.sh", "echo goodbye\n") // on the old code it is proved with its grant
	contains(t, w.unattended(1, "greet me").stopReason(), "Handed back")
	output, _ := w.plain("", "grants", "add", port)
	contains(t, output, port)
	w.write("greet.sh", "echo goodbye\n")
	w.unattended(0, "greet me")
}

func TestAGrantedVariableReachesTheCommandAndNobodyElse(t *testing.T) {
	w := newWorld(t, scripted.Script{"tests": says(check(`echo "it is $TOKEN"; test "${#TOKEN}${OTHER:-}" = 12; sh greet.sh | grep hello`))})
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

func TestTheNetworkGrantApprovesOnlyWhileItHolds(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + "```sh run network\ntrue\n```")})
	w.plain("", "grants", "add", "network")
	w.unattended(0, "greet me")
	w.start("greet me").ends(3)
	w.plain("", "grants", "remove", "network")
	same(t, w.unattended(3, "--resume", "last").gateSteps(), "code")
}

func TestAnMCPCallPassesAGateAndIsNotRepeatedUnasked(t *testing.T) {
	var calls atomic.Int32
	type query struct {
		Word string `json:"word"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil)
	release := make(chan struct{})
	sdk.AddTool(server, &sdk.Tool{Name: "find"}, func(_ context.Context, _ *sdk.CallToolRequest, q query) (*sdk.CallToolResult, any, error) {
		if calls.Add(1) == 1 {
			<-release
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "all about " + q.Word}}}, nil, nil
	})
	site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(site.Close)
	t.Cleanup(func() { close(release) })
	find := func(word string) scripted.Call {
		return scripted.Call{Name: "mcp__docs__find", Arguments: `{"word":"` + word + `"}`}
	}
	w := newWorld(t, scripted.Script{"spec": {{Calls: []scripted.Call{find("secrets"), find("greetings")}}, {Text: spec}}})
	w.configure(fmt.Sprintf("mcpServers: {docs: {url: %q, roles: [pm]}}\n", site.URL))
	r := w.start("--gates", "none", "greet me")
	r.decide(r.gate("spec"), "reject", "not that")
	gate := r.gate("spec")
	contains(t, gate.Kind+gate.Text, "tool", "mcp__docs__find", `"word": "greetings"`)
	r.decide(gate, "approve", "")
	w.eventually("the tool is called", func() bool { return calls.Load() == 1 })
	r.kill()

	r = w.start("--resume", "last", "--network")
	gate = r.gate("spec")
	contains(t, gate.Notice, "interrupted")
	r.decide(gate, "approve", "")
	r.ends(0)
	body := string(w.called("spec", 2)[1].Body)
	contains(t, body, "not that", "all about greetings")
	lacks(t, body+string(w.called("code", 1)[0].Body), "all about secrets")
	lacks(t, string(w.calls("code")[0].Body), "mcp__")
}
