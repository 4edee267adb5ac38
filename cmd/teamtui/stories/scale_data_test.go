package stories

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
	"teamtui/session"
)

// author writes text with the mix of words, markup and escapes that models and test runners produce.
type author struct{ *rand.Rand }

func newAuthor() author { return author{rand.New(rand.NewPCG(1, 2))} }

func (a author) word() string {
	words := [...]string{"order", "customer", "total", "price", "item", "parse", "store", "the", "value", "record", "update", "limit", "invoice", "status"}
	return words[a.IntN(len(words))]
}

func (a author) prose(paragraphs int) string {
	var text strings.Builder
	for range paragraphs {
		fmt.Fprintf(&text, "The **%s** goes through `%s_%s`, 订单会被保存, and", a.word(), a.word(), a.word())
		for range 40 {
			text.WriteString(" " + a.word())
		}
		text.WriteString(".\n\n")
	}
	return text.String()
}

// function is five lines of Python.
func (a author) function() string {
	return fmt.Sprintf("def %s_%s_%d(%s, options=None):\n    \"\"\"Return the %s of one %s, within its limit.\"\"\"\n"+
		"    result = lookup(%q, %d) or default_for(options)\n    return result if result < %d else None\n\n",
		a.word(), a.word(), a.IntN(1e6), a.word(), a.word(), a.word(), a.word(), a.IntN(1e6), a.IntN(1e6))
}

func (a author) functions(n int) []string {
	functions := make([]string, n)
	for i := range functions {
		functions[i] = a.function()
	}
	return functions
}

// revised replaces every other function.
func (a author) revised(functions []string) string {
	for i := 0; i < len(functions); i += 2 {
		functions[i] = a.function()
	}
	return strings.Join(functions, "")
}

func pythonFile(path, code string) string { return "```python path=" + path + "\n" + code + "```\n\n" }

// longSession runs the default team through job after job until the log has so many events, of about 5 KB each.
// The last job waits for acceptance.
func longSession(b *testing.B, events int) *world {
	const report = `i=0; while [ $i -lt 400 ]; do i=$((i+1)); printf 'tests/test_orders.py::test_total_%d \033[32mPASSED\033[0m [%3d%%]\n' $i $((i/4)); done` + "\n"
	a, script, modules := newAuthor(), scripted.Script{}, map[int][]string{}
	for job := range events / 50 {
		if modules[job%12] == nil {
			modules[job%12] = a.functions(200)
		}
		// A file that is gone can be written whole without being read first.
		script["code"] = append(script["code"], runs(fmt.Sprintf("rm -f shop/part%d.py", job%12)))
		for step, text := range map[string]string{
			"spec":   a.prose(8) + strings.Replace(spec, "it prints hello", "it is a fine shop (human)", 1),
			"code":   a.prose(4) + pythonFile(fmt.Sprintf("shop/part%d.py", job%12), a.revised(modules[job%12])),
			"tests":  a.prose(2) + pythonFile(fmt.Sprintf("test_shop%d.py", job), strings.Join(a.functions(25), "")) + file("test_all.sh", report) + check("sh test_all.sh && grep -q result shop/part0.py"),
			"review": passingReview + "\n\n" + a.prose(6),
		} {
			script[step] = append(script[step], scripted.Reply{Raw: wholeReply(text)})
		}
		script["tests"] = append(script["tests"], says("Those lines need no test.")...)
	}
	w := worldAtPace(b, script, 0)
	w.configure("models:\n  scripted: {window: 100000}\n")
	w.unattended(0, "--max-tokens", "9999999999", "build a shop")
	opened := w.openSession()
	for job := 1; opened.State().Seq < events; job++ {
		w.tell(opened, engine.Approve{Gate: opened.State().Gates[0].ID})
		w.settles(opened)
		w.tell(opened, orders.Say{Text: fmt.Sprint("make change ", job)})
		if w.settles(opened); len(opened.State().Gates) == 0 {
			b.Fatalf("job %d stopped: %s", job, opened.State().Halts())
		}
	}
	if err := opened.Close(); err != nil {
		b.Fatal(err)
	}
	return w
}

func (w *world) store() session.Store {
	return session.Store{Dir: filepath.Join(w.home, "data", "sessions")}
}

// logSize counts the events of the last session, and their bytes.
func (w *world) logSize() (events, size int) {
	last, _ := w.store().Last(w.dir)
	log, err := w.store().Open(last.ID, w.dir)
	if err != nil {
		w.t.Fatal(err)
	}
	defer log.Close()
	measure := func(record session.Record) (int, error) { return len(record.Data), nil }
	if err := session.Replay(log, 0, measure, func(n int) { events, size = events+1, size+n }); err != nil {
		w.t.Fatal(err)
	}
	return events, size
}

// manySessions copies a real session's summary, with a request of its own for each. Listing reads no log.
func manySessions(b *testing.B, n int) *world {
	w, a := worldAtPace(b, nil, 0), newAuthor()
	w.unattended(0, "the first request")
	first, _ := w.store().Last(w.dir)
	summary, err := os.ReadFile(filepath.Join(w.store().Dir, first.ID+".json"))
	for i := 1; i < n && err == nil; i++ {
		path := filepath.Join(w.store().Dir, fmt.Sprintf("20260101-%08x", i))
		text := strings.Replace(string(summary), "the first request", fmt.Sprint("Mend the ", a.word(), " #", i), 1)
		text = strings.Replace(text, "the first request", strings.ReplaceAll(a.prose(4), "\n", " "), 1)
		if err = os.WriteFile(path+".json", []byte(text), 0o600); err == nil {
			err = os.WriteFile(path+".db", nil, 0o600)
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	return w
}

// wholeReply sends a text as one event, where streaming it by tokens would take minutes.
func wholeReply(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		quoted, _ := json.Marshal(text)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", quoted)
	}
}
