package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

const testKey = "sk-test-0123456789"

var (
	opening  = []model.Message{{Role: model.System, Content: "Be brief."}, {Role: model.User, Content: "Hi"}}
	oneTool  = []model.Tool{{Name: "read_file", Parameters: []byte(`{"type":"object"}`)}}
	okReply  = scripted.Reply{Text: "ok"}
	stopping = finishing("stop") + "data: [DONE]\n\n"
)

// rig is a client, its scripted server, and what a pane would show.
type rig struct {
	*link
	server          *scripted.Server
	text, reasoning strings.Builder
	waits           []string
	waiting         bool
	onProgress      func(model.Progress)
}

func newRig(t testing.TB, replies ...scripted.Reply) *rig {
	t.Helper()
	server, err := scripted.Start(scripted.Script{"pm": replies}, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return &rig{link: linkTo(server.URL(), "m"), server: server}
}

func linkTo(address, model string) *link {
	c := newLink(settings.Endpoint{BaseURL: address, Key: testKey, KeySource: "OPENAI_API_KEY"}, nil, newHTTPClient())
	c.defaultModel = model
	c.limits.backoff = time.Microsecond
	return c
}

func (r *rig) ask(ctx context.Context, messages ...model.Message) (model.Reply, error) {
	r.text.Reset()
	r.reasoning.Reset()
	if messages == nil {
		messages = opening
	}
	return r.complete(ctx, model.Request{Role: "pm", Step: "spec", Messages: messages, Tools: oneTool}, func(p model.Progress) {
		if p.Restart {
			r.text.Reset()
			r.reasoning.Reset()
		}
		r.text.WriteString(p.Text)
		r.reasoning.WriteString(p.Reasoning)
		if r.waiting = p.Waiting != ""; r.waiting {
			r.waits = append(r.waits, p.Waiting)
		}
		if r.onProgress != nil {
			r.onProgress(p)
		}
	})
}

// reply asks, and checks that progress added up to the reply.
func (r *rig) reply(t testing.TB, messages ...model.Message) model.Reply {
	t.Helper()
	reply, err := r.ask(t.Context(), messages...)
	if err != nil {
		t.Fatal(err)
	}
	if m := reply.Message; r.text.String() != m.Content || r.reasoning.String() != m.Reasoning {
		t.Fatalf("streamed %.80q and %.80q, but the reply has %.80q and %.80q", &r.text, &r.reasoning, m.Content, m.Reasoning)
	}
	return reply
}

func (r *rig) wantRequests(t *testing.T, want int) {
	t.Helper()
	if got := len(r.server.Requests()); got != want {
		t.Errorf("%d requests, want %d", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q lacks %q", err, part)
		}
	}
	if strings.Contains(err.Error(), testKey) {
		t.Errorf("error %q holds the key", err)
	}
}

// status answers with a status, a body, and header names and values in turn.
func status(code int, body string, header ...string) scripted.Reply {
	return scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}}
}

func raw(body string) scripted.Reply { return status(http.StatusOK, body) }

// followedBy delivers body and then hands the response to next.
func followedBy(body string, next http.HandlerFunc) scripted.Reply {
	return scripted.Reply{Raw: func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, body)
		w.(http.Flusher).Flush()
		next(w, r)
	}}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func tear(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func forever(event string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, event)
		}
	}
}

func deltas(objects ...string) (events string) {
	for _, object := range objects {
		events += `data: {"choices":[{"delta":` + object + "}]}\n\n"
	}
	return events
}

func says(pieces ...string) (events string) {
	for _, piece := range pieces {
		events += deltas(fmt.Sprintf(`{"content":%q}`, piece))
	}
	return events
}

func calls(fragments ...string) (events string) {
	for _, fragment := range fragments {
		events += deltas(`{"tool_calls":[` + fragment + `]}`)
	}
	return events
}

func finishing(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + "\"}]}\n\n"
}

func presetOf(id string) settings.Provider {
	all := settings.Providers()
	return all[slices.IndexFunc(all, func(p settings.Provider) bool { return p.ID == id })]
}
