package client

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
)

func wantOverflow(t *testing.T, err error, window int) {
	t.Helper()
	if overflow, ok := errors.AsType[*OverflowError](err); !ok || overflow.Window != window {
		t.Errorf("got %#v, want an overflow of %d", err, window)
	}
}

func TestOverflow(t *testing.T) {
	for wording, window := range map[string]int{
		"This model's maximum context length is 8192 tokens. However, you requested 9000": 8192,
		"context_length_exceeded": 0, "exceeds the context window": 0, "no user query found": 0,
		`prompt is too long: 210000 tokens \u003e 200000 maximum`:                                200000,
		"The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)": 1048576,
		"Range of input length should be [1, 30720]":                                             30720,
		"exceeded model token limit: 262144":                                                     262144,
		`too big","type":"exceed_context_size_error","n_prompt_tokens":5000,"n_ctx":4096,"x":"`:  4096,
		"the model is loaded with context length of only 4096 tokens":                            4096,
	} {
		body := `{"error":{"message":"` + wording + `"}}`
		for _, fault := range []scripted.Reply{status(400, body), status(500, body), raw("data: " + body)} {
			r := newRig(t, fault)
			_, err := r.ask(t.Context())
			wantError(t, err, "too long for the model's context window")
			wantOverflow(t, err, window)
			r.wantRequests(t, 1)
			if got := r.facts(t.Context(), "m").Window; got != window {
				t.Errorf("%s: the window is now %d", wording, got)
			}
		}
	}
}

func TestStillTooLongAfterCompaction(t *testing.T) {
	full := status(400, "maximum context length is 4096")
	r := newRig(t, scripted.Reply{Reasoning: "Hm", Calls: []scripted.Call{{Name: "f"}}}, full, full, okReply)
	history := answered(t, r.reply(t).Message)
	for _, summary := range []string{"all of it", "less"} {
		history[1].Content = summary
		_, err := r.ask(t.Context(), history...)
		wantOverflow(t, err, 4096)
	}
	r.reply(t, history...)
	r.wantSent(t, true, `"reasoning_content":"Hm"`, `"tools"`)
}

func counting(prompt int) scripted.Reply {
	return raw(says("A") + finishing("stop") + fmt.Sprintf(`data: {"usage":{"prompt_tokens":%d,"completion_tokens":1}}`, prompt))
}

func TestSilentTruncation(t *testing.T) {
	long := append(slices.Clone(opening), model.Message{Role: model.User, Content: strings.Repeat("word ", 10000)})
	thoughtful := append(slices.Clone(opening), model.Message{Role: model.Assistant, Content: "A", Reasoning: long[2].Content})
	for name, test := range map[string]struct {
		preset           string
		messages         []model.Message
		reply            scripted.Reply
		overflow, warned bool
	}{
		"at Ollama":          {"ollama", long, counting(4000), true, false},
		"at any server":      {"vllm", long, counting(4000), false, true},
		"at a provider":      {"openai", long, counting(4000), false, false},
		"a true count":       {"ollama", long, counting(10020), false, false},
		"a stand-in's count": {"ollama", long, counting(9), false, false},
		"unread reasoning":   {"ollama", thoughtful, counting(300), false, false},
		"LM Studio's empty":  {"lmstudio", long, raw(stopping), true, false},
		"another's empty":    {"ollama", long, raw(stopping), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			r, warned := newRig(t, test.reply), false
			r.endpoint.Preset = presetOf(test.preset)
			r.onProgress = func(p model.Progress) { warned = warned || strings.Contains(p.Warning, "only 4000 tokens") }
			_, err := r.ask(t.Context(), test.messages...)
			if _, overflow := errors.AsType[*OverflowError](err); overflow != test.overflow || warned != test.warned || overflow && r.text.Len() > 0 {
				t.Errorf("got %v, warned %v, showing %q", err, warned, &r.text)
			}
		})
	}
}

func TestLocalServersTellTheirWindow(t *testing.T) {
	for id, test := range map[string]struct{ path, body string }{
		"ollama":   {"/api/ps", `{"models":[{"name":"other","context_length":1},{"name":"gpt-5.5:latest","context_length":4096}]}`},
		"llamacpp": {"/props", `{"default_generation_settings":{"n_ctx":4096}}`},
		"lmstudio": {"/api/v1/models", `{"models":[{"key":"gpt-5.5","max_context_length":9,"loaded_instances":[{"config":{"context_length":4096}}]}]}`},
		"vllm":     {"/v1/models", `{"data":[{"id":"gpt-5.5","max_model_len":4096}]}`},
	} {
		mux := http.NewServeMux()
		mux.HandleFunc("GET "+test.path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, test.body) })
		server := httptest.NewServer(mux)
		l := linkTo(server.URL+"/v1", "gpt-5.5")
		l.endpoint.Preset = presetOf(id)
		first := l.facts(t.Context(), "")
		server.Close()
		if again := l.facts(t.Context(), ""); first != (Facts{Window: 4096}) || again != first {
			t.Errorf("%s: got %+v, then %+v", id, first, again)
		}
	}
}

func TestEstimateCoversEveryPartAndChinese(t *testing.T) {
	hundred := strings.Repeat("汉", 100)
	got := model.EstimateTokens(model.Request{
		Messages: []model.Message{{Content: hundred, Reasoning: hundred, ToolCalls: []model.ToolCall{{Arguments: hundred}}}},
		Tools:    []model.Tool{{Description: hundred, Parameters: []byte(hundred)}},
	})
	if got < 500 || got > 550 {
		t.Errorf("500 characters make %d tokens", got)
	}
}
