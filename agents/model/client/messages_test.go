package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

func messagesRig(t testing.TB, replies ...scripted.Reply) *rig {
	t.Helper()
	r := newRig(t, replies...)
	r.endpoint.Preset, r.endpoint.Messages, r.defaultModel = presetOf("anthropic"), true, "claude-sonnet-5-5"
	return r
}

// blocks gives the events of whole content blocks, and the end of the message.
func blocks(reason string, whole ...string) (objects []string) {
	for i, block := range whole {
		objects = append(objects,
			fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, i, block),
			fmt.Sprintf(`{"type":"content_block_stop","index":%d}`, i))
	}
	return append(objects, `{"type":"message_delta","delta":{"stop_reason":"`+reason+`"}}`)
}

func TestMessagesToolLoop(t *testing.T) {
	r := messagesRig(t, thinkAndCall, okReply)
	first := r.reply(t).Message
	r.reply(t, append(answered(t, first), model.Message{Role: model.User, Content: "See", Images: [][]byte{[]byte("\x89PNG\r\n\x1a\n")}})...)
	const mark = `"cache_control":{"type":"ephemeral"},`
	want := `{"max_tokens":128000,"messages":[{"content":[{"text":"Hi",` + mark + `"type":"text"}],"role":"user"},` +
		`{"content":[{"signature":"` + first.Thoughts[0].Signature + `","thinking":"Hm","type":"thinking"},{"text":"Look","type":"text"},` +
		`{"id":"call_1_0","input":{"n":1},"name":"f","type":"tool_use"},{"id":"call_1_1","input":{},"name":"g","type":"tool_use"}],"role":"assistant"},` +
		`{"content":[{"tool_use_id":"call_1_0","content":[{"text":"(no output)","type":"text"}],"type":"tool_result"},` +
		`{"tool_use_id":"call_1_1","content":[{"text":"(no output)","type":"text"}],"type":"tool_result"},` +
		`{"source":{"data":"iVBORw0KGgo=","media_type":"image/png","type":"base64"},"type":"image"},{"text":"See",` + mark + `"type":"text"}],"role":"user"}],` +
		`"model":"claude-sonnet-5-5","system":[{"text":"Be brief.",` + mark + `"type":"text"}],"thinking":{"display":"summarized","type":"adaptive"},` +
		`"tools":[{"input_schema":{"type":"object"},"name":"read_file"}],"stream":true}`
	if got := r.lastRequest(); string(got.Body) != want || got.Path != "/v1/messages" || got.Step != "spec" || got.Header.Get("Anthropic-Version") == "" {
		t.Errorf("sent %s\nwant %s\nto %s with %v", got.Body, want, got.Path, got.Header)
	}
	r.wantRequests(t, 2)
	r.defaultModel = "claude-opus-5-5"
	r.reply(t, answered(t, first)...)
	r.wantSent(t, false, "Hm")
}

func TestThinkingGoesBackWhereItStood(t *testing.T) {
	content := []string{
		`{"signature":"A","thinking":"一","type":"thinking"}`, `{"text":"先看","type":"text"}`,
		`{"data":"sealed","type":"redacted_thinking"}`, `{"text":"再看","type":"text"}`,
		`{"id":"a","input":{"n":1},"name":"f","type":"tool_use"}`,
		`{"signature":"B","thinking":"","type":"thinking"}`, `{"id":"b","input":{},"name":"g","type":"tool_use"}`,
	}
	r := messagesRig(t, events(blocks("tool_use", content...)...), okReply)
	m := r.reply(t).Message
	if m.Content != "先看\n\n再看" {
		t.Errorf("got %+v", m)
	}
	r.reply(t, answered(t, m)...)
	r.wantSent(t, true, `"content":[`+strings.Join(content, ",")+`]`)
}

func TestThinkingOutlivesACompaction(t *testing.T) {
	r := messagesRig(t, thinkAndCall)
	history := answered(t, r.reply(t).Message)
	history[1].Content = "A recap."
	for range 3 {
		history = append(history, answered(t, r.reply(t, history...).Message)[len(opening):]...)
	}
	r.wantRequests(t, 5) // One is refused.
	if body := string(r.lastRequest().Body); strings.Count(body, `"signature"`) != 2 {
		t.Errorf("sent %s", body)
	}
}

func TestHowEachModelIsToldToThink(t *testing.T) {
	const adaptive = `{"display":"summarized","type":"adaptive"}`
	for _, test := range []struct{ model, effort, refusal, thinking, config string }{
		{"claude-opus-5-5", "max", "", adaptive, `{"effort":"max"}`},
		{"claude-sonnet-4-6", "minimal", "", adaptive, `{"effort":"low"}`},
		{"claude-sonnet-5", "none", "", `{"type":"disabled"}`, ""},
		{"claude-fable-5", "none", `"thinking.type.disabled" is not supported for this model`, adaptive, `{"effort":"low"}`},
		{"claude-haiku-4-5-20251001", "", "", "", ""},
		{"claude-sonnet-4-20250514", "low", "", `{"budget_tokens":4000,"type":"enabled"}`, ""},
		{"claude-x", "low", "adaptive thinking is not supported on this model", `{"budget_tokens":4000,"type":"enabled"}`, `{"effort":"low"}`},
		{"claude-x", "", "thinking.adaptive.display: Extra inputs are not permitted", `{"type":"adaptive"}`, ""},
		{"claude-sonnet-4-6", "xhigh", "This model does not support effort level 'xhigh'", adaptive, ""},
		{"my-deployment", "high", `"thinking.type.enabled" is not supported. Use "thinking.type.adaptive" and "output_config.effort"`, adaptive, `{"effort":"high"}`},
		{"deepseek-flash", "", "", "", ""},
		{"glm-5", "high", "output_config: unknown field", `{"budget_tokens":16000,"type":"enabled"}`, ""},
	} {
		replies := []scripted.Reply{okReply}
		if test.refusal != "" {
			replies = slices.Insert(replies, 0, refusing(test.refusal))
		}
		r := messagesRig(t, replies...)
		r.defaultModel, r.endpoint.ReasoningEffort = test.model, test.effort
		r.reply(t)
		var body map[string]json.RawMessage
		if err := json.Unmarshal(r.lastRequest().Body, &body); err != nil || string(body["thinking"]) != test.thinking || string(body["output_config"]) != test.config {
			t.Errorf("%+v: sent %s", test, r.lastRequest().Body)
		}
	}
}

func TestMessagesUsage(t *testing.T) {
	const million = `{"input_tokens":1000000,"cache_read_input_tokens":2000000,"cache_creation_input_tokens":4000000,"output_tokens":1}`
	for _, counts := range [][2]string{{million, `{"output_tokens":1000000}`}, {`{"input_tokens":7000000}`, strings.Replace(million, ":1}", ":1000000}", 1)}} {
		r := messagesRig(t, events(`{"type":"message_start","message":{"usage":`+counts[0]+`}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":`+counts[1]+`}`))
		if got := r.reply(t).Usage; got != (model.Usage{Input: 7e6, Cached: 2e6, Output: 1e6, Cost: 22.2, Priced: true}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestMessagesEndings(t *testing.T) {
	for _, fault := range []scripted.Reply{
		{Text: "hal", Drop: true}, raw("data: {\"type\":\n\n"), followedBy("event: ping\ndata: {}\n\n", tear), status(529, ""),
		raw("event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\",\"message\":\"Overloaded\"}}\n\n"),
		events(blocks("pause_turn", `{"type":"text","text":"hal"}`)...), refusing("cache_control is not permitted"),
	} {
		if got := messagesRig(t, fault, okReply).reply(t); got.Message.Content != "ok" {
			t.Errorf("got %+v", got)
		}
	}
	cut := thinkAndCall
	cut.Finish = "length"
	r := messagesRig(t, cut, okReply)
	if got := r.reply(t); !got.Cut || got.Message.ToolCalls != nil || r.reply(t, answered(t, got.Message)...).Cut {
		t.Errorf("got %+v", got)
	}
	for want, fault := range map[string]scripted.Reply{
		"content filter":  {Finish: "content_filter"},
		"too long":        refusing("prompt is too long: 1000100 tokens > 1000000 maximum"),
		"refused the key": status(401, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`),
		"no such model":   status(404, `{"type":"error","error":{"type":"not_found_error","message":"model: claude-sonnet-5-5"}}`),
		"out of credit":   raw(`{"error":{"message":"Your credit balance is too low"}}`),
		"web page":        raw("<html>"),
		"redirects to":    status(307, "", "Location", "/elsewhere"),
	} {
		r := messagesRig(t, fault)
		_, err := r.ask(t.Context())
		wantError(t, err, want)
		r.wantRequests(t, 1)
	}
}

func TestAGatewayWithoutMessagesGetsChat(t *testing.T) {
	r := messagesRig(t, okReply)
	r.server.Enforce(scripted.ChatOnly)
	r.reply(t)
	if got := r.lastRequest().Path; got != "/v1/chat/completions" {
		t.Errorf("asked %s", got)
	}
}

// toLoopback sends the requests for any host to a rig's server.
type toLoopback struct{ *rig }

func (l toLoopback) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = "http", l.endpoint.Host()
	return http.DefaultTransport.RoundTrip(request)
}

func TestMessagesAtEachAddress(t *testing.T) {
	for _, test := range []struct{ address, variable, path, model, keyHeader, bearer string }{
		{"", "ANTHROPIC_API_KEY", "/v1/messages", "claude-sonnet-5-5", "k", ""},
		{"https://api.deepseek.com/anthropic", "ANTHROPIC_AUTH_TOKEN", "/anthropic/v1/messages", "deepseek-flash", "", "Bearer k"},
		{"https://a.example/anthropic/v1/messages", "ANTHROPIC_API_KEY", "/anthropic/v1/messages", "claude-sonnet-5-5", "k", "Bearer k"},
	} {
		r := newRig(t, scripted.Reply{Calls: thinkAndCall.Calls}, okReply)
		clientAt(t, r, "")
		t.Setenv("ANTHROPIC_BASE_URL", test.address)
		t.Setenv(test.variable, "k")
		s, err := settings.Load(t.TempDir(), "")
		if err != nil {
			t.Fatal(err)
		}
		c := New(s)
		c.http.Transport = toLoopback{r}
		last := complete(t, c, "", answered(t, complete(t, c, "", opening).Message))
		got := r.lastRequest()
		if got.Path != test.path || got.Model != test.model || !last.Usage.Priced ||
			got.Header.Get("X-Api-Key") != test.keyHeader || got.Header.Get("Authorization") != test.bearer {
			t.Errorf("%+v: asked %s at %s with %v", test, got.Model, got.Path, got.Header)
		}
		r.wantSent(t, test.model == "deepseek-flash", `"thinking":" "`)
	}
}

// sdkFile reads a file of the SDK's own tests from the module cache.
func sdkFile(t *testing.T, path string) []byte {
	t.Helper()
	dir, _ := osexec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/anthropics/anthropic-sdk-go").Output()
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), path))
	if err != nil {
		t.Skip("the SDK's recordings are missing:", err)
	}
	return data
}

func TestTheSDKsRecordedStreams(t *testing.T) {
	for name, streams := range map[string]int{"streaming_all": 2, "next_streaming": 1} {
		var cassette struct {
			Interactions []struct{ Response struct{ Body string } }
		}
		if err := yaml.Unmarshal(sdkFile(t, "toolrunner/testdata/cassettes/tool_runner_"+name+".yaml"), &cassette); err != nil {
			t.Fatal(err)
		}
		var replies []scripted.Reply
		for _, recorded := range cassette.Interactions[:streams] {
			replies = append(replies, raw(recorded.Response.Body))
		}
		r := messagesRig(t, replies...)
		first := r.reply(t)
		var arguments struct{ City string }
		call := append(first.Message.ToolCalls, model.ToolCall{})[0]
		if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil || call.Name != "get_weather" ||
			arguments.City != "San Francisco" || !strings.HasPrefix(call.ID, "toolu_") || first.Usage.Input < 300 || first.Usage.Output < 50 {
			t.Errorf("%s: got %+v", name, first)
		}
		second := r.reply(t, answered(t, first.Message)...)
		r.wantSent(t, true, `"tool_use_id":"`+call.ID)
		if streams == 1 {
			continue
		}
		want := strings.TrimSpace(string(sdkFile(t, "toolrunner/testdata/snapshots/tool_runner_"+name+".golden")))
		if got := first.Message.Content + "\n" + second.Message.Content; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// BenchmarkMessagesFlood reads 40,000 events over HTTP.
func BenchmarkMessagesFlood(b *testing.B) {
	var objects []string
	for i := range 40000 {
		objects = append(objects, fmt.Sprintf(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"w%d "}}`, i))
	}
	r := messagesRig(b, events(append(objects, blocks("end_turn")...)...))
	b.ReportAllocs()
	for b.Loop() {
		r.reply(b)
	}
}
