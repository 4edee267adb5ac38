package stories

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
)

func (w *world) drafting(step string, times int) {
	w.t.Helper()
	w.eventually(step+" is drafted", func() bool { return len(w.calls(step)) >= times })
}

type spending struct{ Spent, Dropped, Usage model.Usage }

// spending reads on to the next event of a type, and returns its figures.
func (r *run) spending(eventType string) (figures spending) {
	r.t.Helper()
	r.await(eventType)
	if err := json.Unmarshal(r.stdout.Bytes(), &figures); err != nil {
		r.t.Fatal(err)
	}
	return figures
}

// charged is the input that the scripted model counts for some calls.
func charged(calls ...scripted.Request) (tokens int) {
	for _, call := range calls {
		tokens += len(call.Body) / 4
	}
	return tokens
}

func (w *world) requestBodies() (bodies []string) {
	for _, call := range w.model.Requests() {
		bodies = append(bodies, string(call.Body))
	}
	slices.Sort(bodies)
	return bodies
}

func TestApprovedDraftsAreTheCallsThatWouldHaveBeenMade(t *testing.T) {
	hold := make(chan struct{})
	w := newWorld(t, scripted.Script{"code": {{Text: goodCode + command("touch ran"), Hold: hold}}})
	r := w.start("--gates", "every", "--draft-ahead", "greet me")
	gate := r.gate("spec")
	w.drafting("code", 1)
	r.await("drafts") // the tests are ready, and the code still streams
	w.holds("test_greet.sh", absent)
	lacks(t, r.transcript(), "test_greet.sh")
	r.decide(gate, "approve", "")
	r.approve("tests")
	r.handedOn("tests")
	close(hold)
	gate = r.gate("code")
	w.holds("ran", absent)
	r.decide(gate, "approve", "")
	gate = r.gate("check")
	w.drafting("review", 1)
	r.decide(gate, "approve", "")
	r.approve("review", "accept")
	if got, want := r.spending("accepted").Usage.Input, charged(w.model.Requests()...); got != want {
		t.Errorf("%d tokens are counted, and %d were charged", got, want)
	}

	off := worldAtPace(t, scripted.Script{"code": says(goodCode + command("touch ran"))}, 0)
	r = off.start("--gates", "every", "greet me")
	r.approve("spec", "tests")
	r.handedOn("tests")
	r.approve("code", "check", "review", "accept")
	r.ends(0)
	lacks(t, r.transcript(), "drafts")
	same(t, w.requestBodies(), off.requestBodies()...)
}

func TestAnEditDropsTheDraftsAndTheirCostStays(t *testing.T) {
	hold := make(chan struct{})
	w := newWorld(t, scripted.Script{"code": {{Text: badCode, Hold: hold}, {Text: goodCode}}})
	w.configure("draft_ahead: true\nmodels:\n  scripted: {input: 100, cached: 10, output: 100}\n")
	r := w.start("greet me")
	gate := r.gate("spec")
	w.drafting("code", 1)
	ready := r.spending("drafts").Spent
	r.decide(gate, "edit", spec+"\nIn French.")
	contains(t, r.gate("code").Text, "echo hello")
	r.ends(3)
	contains(t, w.called("code", 2)[1].Last(), "In French.")

	figures := w.start("--resume", "last").spending("drafts")
	if lost := figures.Dropped; lost != figures.Spent || lost.Input < ready.Input+charged(w.calls("code")[0]) || !lost.Priced || lost.Cost <= ready.Cost {
		t.Errorf("after a finished draft of %+v and a cancelled one, the figures are %+v", ready, figures)
	}
}

func TestAFinishedDraftOutlivesTheProcessButNotAChangeOfModel(t *testing.T) {
	for model, calls := range map[string]int{"scripted": 1, "other": 2} {
		t.Run(model, func(t *testing.T) {
			w := newWorld(t, nil)
			w.start("--draft-ahead", "greet me").ends(3)
			w.called("code", 1)
			w.unattended(0, "--resume", "last", "--model", model)
			same(t, []string{w.called("code", calls)[calls-1].Model}, model)
		})
	}
}

func TestARewindDropsDraftsAndStartsNone(t *testing.T) {
	w := newWorld(t, nil)
	r := w.start("--gates", "every", "--draft-ahead", "greet me")
	r.approve("spec", "code", "tests")
	r.gate("check")
	r.ends(3)
	w.rewind("spec")
	r = w.start("--resume", "last")
	figures := r.spending("drafts")
	r.ends(3)
	review := w.called("review", 1)[0]
	if figures.Dropped.Input != charged(review) || figures.Spent.Input != charged(review, w.called("code", 1)[0], w.called("tests", 1)[0]) {
		t.Errorf("the figures are %+v", figures)
	}
}

func TestACapStopsDraftsButNotTheirUse(t *testing.T) {
	w := newWorld(t, nil)
	w.start("--draft-ahead", "--max-tokens", "10", "greet me").ends(3)
	w.called("code", 0)
	w.start("--resume", "last", "--max-tokens", fmt.Sprint(charged(w.calls("spec")...)+200)).ends(3)
	r := w.unattended(1, "--resume", "last")
	contains(t, r.stopReason(), "Paused")
	w.holds("greet.sh", "echo hello\n")
	w.called("code", 1)
	w.called("review", 0)
}

func TestAFailedDraftIsSilentAndNotTriedAgain(t *testing.T) {
	refusal := scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no balance", http.StatusPaymentRequired) }}
	w := newWorld(t, scripted.Script{"code": {refusal, {Text: goodCode}}})
	r := w.start("--draft-ahead", "greet me")
	r.ends(3)
	lacks(t, r.transcript(), "balance")
	w.start("--resume", "last").ends(3)
	w.called("code", 1)
	w.unattended(0, "--resume", "last")
	w.called("code", 2)
}

func TestATaskDraftsOnFilesThatAreNotWrittenYetAndOnTheToolbox(t *testing.T) {
	script := manyTasks(2, nil)
	script["design"] = says(designWith("- T1: greet (files: greet.sh)\n- T2: count rows (files: part2.txt; needs: T1)\n"))
	w := newWorld(t, script)
	w.write("count_rows.sh", "# Count rows.\nwc -l\n")
	w.plain("", "tools", "add", "count_rows.sh")
	r := w.start("--draft-ahead", "greet me")
	r.approve("spec", "design")
	r.gate("code")
	r.ends(3)
	w.holds("greet.sh", absent)
	contains(t, string(w.called("code", 2)[1].Body), "echo hello", "toolbox/count_rows.sh")
	w.unattended(0, "--resume", "last")
	w.called("code", 2)
}

func TestADraftStartsNoMCPServer(t *testing.T) {
	var contacted atomic.Bool
	server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, nil)
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		contacted.Store(true)
		handler.ServeHTTP(rw, r)
	}))
	t.Cleanup(site.Close)
	w := newWorld(t, nil)
	w.configure(fmt.Sprintf("mcpServers: {docs: {url: %q, roles: [engineer]}}\n", site.URL))
	w.start("--draft-ahead", "greet me").ends(3)
	w.called("tests", 1)
	if w.called("code", 0); contacted.Load() {
		t.Error("the server was started for a draft")
	}
	w.unattended(0, "--resume", "last")
}

// BenchmarkWaitAfterApproval times the spec's approval to the code's gate. The model gives 600 tokens at 60 a second.
func BenchmarkWaitAfterApproval(b *testing.B) {
	for _, c := range []struct {
		ahead   bool
		reading time.Duration
	}{{false, 0}, {true, 5 * time.Second}, {true, 15 * time.Second}} {
		b.Run(fmt.Sprintf("ahead=%v/reading=%v", c.ahead, c.reading), func(b *testing.B) {
			w := worldAtPace(b, scripted.Script{"code": says(strings.Repeat("A word. ", 294) + "\n\n" + goodCode)}, 60)
			var waited time.Duration
			for b.Loop() {
				r := w.start(fmt.Sprint("--draft-ahead=", c.ahead), "-C", b.TempDir(), "greet me")
				gate := r.gate("spec")
				time.Sleep(c.reading)
				approved := time.Now()
				r.decide(gate, "approve", "")
				r.gate("code")
				waited += time.Since(approved)
			}
			b.ReportMetric(waited.Seconds()/float64(b.N), "s/wait")
		})
	}
}
