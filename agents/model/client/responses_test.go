package client

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
)

func responsesRig(t testing.TB, replies ...scripted.Reply) *rig {
	t.Helper()
	r := newRig(t, replies...)
	r.endpoint.Preset, r.defaultModel = presetOf("openai"), "gpt-6.1-sol"
	return r
}

func events(objects ...string) scripted.Reply {
	return raw("data: " + strings.Join(objects, "\n\ndata: ") + "\n\n")
}

var thinkAndCall = scripted.Reply{Reasoning: "Hm", Text: "Look", Calls: []scripted.Call{{Name: "f", Arguments: `{"n":1}`}, {Name: "g"}}}

func TestResponsesToolLoop(t *testing.T) {
	r := responsesRig(t, thinkAndCall, okReply)
	r.endpoint.MaxTokens, r.endpoint.ReasoningEffort, r.endpoint.Preset.CacheKey = 99, "low", false
	history := answered(t, r.reply(t).Message)
	r.reply(t, history...)
	const want = `{"include":["reasoning.encrypted_content"],"input":[` +
		`{"type":"message","role":"system","content":"Be brief."},{"type":"message","role":"user","content":"Hi"},` +
		`{"encrypted_content":"sealed-rs_1","id":"rs_1","summary":[{"type":"summary_text","text":"Hm"}],"type":"reasoning"},` +
		`{"type":"message","role":"assistant","content":"Look","phase":"commentary"},` +
		`{"type":"function_call","call_id":"call_1_0","name":"f","arguments":"{\"n\":1}"},` +
		`{"type":"function_call","call_id":"call_1_1","name":"g","arguments":"{}"},` +
		`{"type":"function_call_output","call_id":"call_1_0","output":"(no output)"},` +
		`{"type":"function_call_output","call_id":"call_1_1","output":"(no output)"}],` +
		`"max_output_tokens":99,"model":"gpt-6.1-sol","reasoning":{"effort":"low","summary":"auto"},"store":false,"stream":true,` +
		`"tools":[{"name":"read_file","parameters":{"type":"object"},"strict":false,"type":"function"}]}`
	if got := r.lastRequest(); string(got.Body) != want || got.Path != "/v1/responses" || got.Step != "spec" {
		t.Errorf("sent %s to %s", got.Body, got.Path)
	}
	for _, other := range []string{"gpt-6-luna", "gpt-5.5"} {
		r.defaultModel = other
		r.reply(t, history...)
		r.wantSent(t, false, "sealed-")
	}
}

func TestResponsesEvents(t *testing.T) {
	const message = `{"type":"response.output_item.added","item":{"type":"message"}}`
	got := responsesRig(t, events(
		`{"type":"response.output_item.done","item":{"type":"reasoning","id":"rs_bare","summary":[]}}`,
		message, `{"type":"response.output_text.delta","delta":"A"}`, message, `{"type":"response.refusal.delta","delta":"B"}`,
		`{"type":"response.yet_unknown"}`,
		`{"type":"response.output_item.done","output_index":3,"item":{"type":"function_call","call_id":"c","name":"f","arguments":"{\"n\":1}"}}`,
		`{"type":"response.completed","response":{"error":null,"usage":{"input_tokens":4000000,"output_tokens":1000000,`+
			`"input_tokens_details":{"cached_tokens":1000000,"cache_write_tokens":2000000}}}}`,
	)).reply(t)
	if m := got.Message; m.Content != "A\n\nB" || m.ReasoningItems != nil || len(m.ToolCalls) != 1 || m.ToolCalls[0].Arguments != `{"n":1}` ||
		got.Usage != (model.Usage{Input: 4e6, Cached: 1e6, Output: 1e6, Cost: 17.1, Priced: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestResponsesEndings(t *testing.T) {
	for _, fault := range []scripted.Reply{
		{Text: "hal", Drop: true},
		events(`{"type":"error","code":"server_error","message":"oops"}`),
		events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"oops"}}}`),
	} {
		if got := responsesRig(t, fault, okReply).reply(t); got.Message.Content != "ok" {
			t.Errorf("got %+v", got)
		}
	}
	cut := thinkAndCall
	cut.Finish = "length"
	if got := responsesRig(t, cut).reply(t); !got.Cut || got.Message.ToolCalls != nil {
		t.Errorf("got %+v", got)
	}
	for want, fault := range map[string]scripted.Reply{
		"content filter":  {Finish: "content_filter"},
		"too long":        events(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded"}}}`),
		"refused the key": events(`{"type":"error","code":401,"message":"no"}`),
		"out of credit":   events(`{"type":"error","error":{"type":"insufficient_quota"}}`),
	} {
		r := responsesRig(t, fault)
		_, err := r.ask(t.Context())
		wantError(t, err, want)
		r.wantRequests(t, 1)
	}
}

func TestResponsesDropsWhatIsRefused(t *testing.T) {
	for refusal, gone := range map[string]string{
		"Your organization must be verified to generate reasoning summaries": `"summary":"auto"`,
		"The encrypted content for item rs_1 could not be verified":          "sealed-",
	} {
		r := responsesRig(t, thinkAndCall, status(400, refusal), okReply)
		r.reply(t, answered(t, r.reply(t).Message)...)
		r.wantSent(t, false, gone)
	}
}

func TestTheAPIFollowsTheServer(t *testing.T) {
	r := responsesRig(t, okReply)
	r.defaultModel = "my-deployment"
	r.server.Enforce(scripted.NoReasoningWithTools)
	r.reply(t)
	r.wantSent(t, true, `"store":false`)

	for _, model := range []string{"gpt-6-sol", "my-deployment"} {
		r = responsesRig(t, okReply)
		r.defaultModel = model
		r.server.Enforce(scripted.NoReasoningWithTools, scripted.ChatOnly)
		r.reply(t)
		r.wantSent(t, true, `"reasoning_effort":"none"`, `"tools"`)
	}
}

// BenchmarkResponsesFlood reads 40,000 events over HTTP, in the form that OpenAI sends.
func BenchmarkResponsesFlood(b *testing.B) {
	var objects []string
	for i := range 40000 {
		objects = append(objects, fmt.Sprintf(`{"type":"response.output_text.delta","sequence_number":%d,"item_id":"msg_1",`+
			`"output_index":0,"content_index":0,"delta":"w%d ","logprobs":[],"obfuscation":"x%d"}`, i, i, i%16))
	}
	r := responsesRig(b, events(append(objects, `{"type":"response.completed"}`)...))
	b.ReportAllocs()
	for b.Loop() {
		r.reply(b)
	}
}
