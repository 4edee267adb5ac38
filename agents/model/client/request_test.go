package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
)

func (r *rig) lastRequest() scripted.Request {
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

func (r *rig) wantSent(t *testing.T, want bool, parts ...string) {
	t.Helper()
	body := string(r.lastRequest().Body)
	for _, part := range parts {
		if strings.Contains(body, part) != want {
			t.Errorf("%s sent: %v, in %s", part, !want, body)
		}
	}
}

// answered is the conversation after a reply, as it reads back from a session.
func answered(t *testing.T, m model.Message) (restored []model.Message) {
	t.Helper()
	messages := append(slices.Clone(opening), m)
	for _, call := range m.ToolCalls {
		messages = append(messages, model.Message{Role: model.ToolResult, ToolCallID: call.ID})
	}
	stored, _ := json.Marshal(messages)
	if err := json.Unmarshal(stored, &restored); err != nil {
		t.Fatal(err)
	}
	return restored
}

func TestRequestCarriesOnlyWhatIsSet(t *testing.T) {
	r := newRig(t, okReply)
	const step = "规格\r\nX-Other: 1"
	if _, err := r.complete(t.Context(), model.Request{Role: "pm", Step: step, Model: "o3", Messages: opening}, nil); err != nil {
		t.Fatal(err)
	}
	got := r.lastRequest()
	want := `{"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Hi"}],` +
		`"model":"o3","stream":true,"stream_options":{"include_usage":true}}`
	if string(got.Body) != want || got.Step != step || got.Header.Get("Authorization") != "Bearer "+testKey {
		t.Errorf("got %s with %v", got.Body, got.Header)
	}
	r.endpoint.MaxTokens, r.endpoint.ReasoningEffort, r.endpoint.NoTools = 99, "low", true
	r.reply(t)
	r.wantSent(t, true, `"max_tokens":99`, `"reasoning_effort":"low"`)
	r.wantSent(t, false, `"tools"`)
}

func TestHistoryIsShaped(t *testing.T) {
	r := newRig(t, okReply)
	history := append(slices.Clone(opening),
		model.Message{Role: model.Assistant, Reasoning: "only thought"},
		model.Message{Role: model.System, Content: "late"},
		model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "a", Name: "f", Arguments: `{"x`}, {ID: "b", Name: "f"}, {ID: "c", Name: "f"}}},
		model.Message{Role: model.User, Content: "teammate"},
		model.Message{Role: model.ToolResult, ToolCallID: "b", Content: "B"},
		model.Message{Role: model.ToolResult, ToolCallID: "a"},
		model.Message{Role: model.Assistant, Content: "half"},
	)
	before := slices.Clone(history)
	r.reply(t, history...)
	var got []string
	for _, m := range r.lastRequest().Messages {
		got = append(got, m.Role+": "+m.Content)
	}
	want := []string{
		"system: Be brief.", "user: Hi\n\nlate", "assistant: ", "tool: (no output)", "tool: B",
		"tool: (interrupted: the call has no result)", "user: teammate", "assistant: half", "user: Continue.",
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(before, history); diff != "" {
		t.Error(diff)
	}
}

func TestABlankResultWithoutItsCallIsNoEmptyMessage(t *testing.T) {
	r := newRig(t, okReply)
	r.endpoint.Messages = true
	r.reply(t, append(slices.Clone(opening), model.Message{Role: model.Assistant, Content: "a"}, model.Message{Role: model.ToolResult, Content: " "})...)
	r.wantSent(t, true, "(no output)")
}

func TestAnyHistoryPassesAStrictServer(t *testing.T) {
	r := newRig(t, okReply)
	r.server.Enforce(scripted.Signatures, scripted.KnownFields, scripted.NoTemperature, scripted.NoMaxTokens, scripted.Alternation)
	word := rapid.SampledFrom([]string{"", " ", "a", "a_2", "{}", "null"})
	message := rapid.Custom(func(t *rapid.T) model.Message {
		m := model.Message{
			Role:    rapid.SampledFrom([]string{model.System, model.User, model.Assistant, model.ToolResult}).Draw(t, "role"),
			Content: word.Draw(t, "content"), ToolCallID: word.Draw(t, "answers"),
		}
		for m.Role == model.Assistant && rapid.Bool().Draw(t, "calls") {
			m.ToolCalls = append(m.ToolCalls, model.ToolCall{ID: word.Draw(t, "id"), Name: "f", Arguments: word.Draw(t, "arguments")})
		}
		return m
	})
	r.endpoint.Preset.Responses, r.endpoint.Preset.StandInSignature = "responses", presetOf("gemini").StandInSignature
	rapid.Check(t, func(t *rapid.T) {
		r.defaultModel = rapid.SampledFrom([]string{"chat", "responses", "messages"}).Draw(t, "model")
		r.endpoint.Messages = r.defaultModel == "messages"
		history := rapid.SliceOf(message).Draw(t, "history")
		for i := range history {
			if r.endpoint.Messages {
				history[i].Origin = "other.example" // Its own ids would be well formed.
			}
		}
		if _, err := r.ask(t.Context(), slices.Concat(opening, history)...); err != nil {
			t.Fatal(err)
		}
	})
}

func TestReasoningGoesBackOnlyToItsOrigin(t *testing.T) {
	call := calls(`{"id":"call_plain_1","function":{"name":"f"},"extra_content":{"google":{"thought_signature":"SIG"}}}`)
	for want, stream := range map[string]string{
		`"reasoning_content":"Hm"`: deltas(`{"reasoning_content":"Hm"}`),
		`"reasoning":"Hm"`:         deltas(`{"reasoning":"Hm"}`),
		`"extra_content":{"google":{"thought_signature":"SIG"}}`: "",
		`"reasoning_details":[{"signature":"S","text":"Hm","type":"reasoning.text"},{"data":"D","type":"reasoning.encrypted"}]`: deltas(
			`{"reasoning_details":[{"type":"reasoning.text","text":"H","signature":""}]}`,
			`{"reasoning_details":[{"type":"reasoning.text","text":"m","signature":"S"},{"type":"reasoning.encrypted","data":"D"}]}`),
	} {
		r := newRig(t, raw(stream+call+stopping), okReply)
		history := answered(t, r.reply(t).Message)
		r.reply(t, history...)
		r.wantSent(t, true, want)
		history[2].Model = "other"
		r.reply(t, history...)
		r.wantSent(t, strings.HasSuffix(want, `"Hm"`), want) // Plain reasoning is not tied to a model.
		history[2].Origin = "other.example"
		r.reply(t, history...)
		r.wantSent(t, false, want)
	}
}

func TestDeepSeekToolLoopKeepsItsPrefix(t *testing.T) {
	r := newRig(t, scripted.Reply{Calls: []scripted.Call{{Name: "f", Arguments: "{}"}}}, okReply)
	r.defaultModel, r.endpoint.Preset = "deepseek-flash", presetOf("deepseek")
	history := answered(t, r.reply(t).Message)
	last := r.reply(t, history...)
	r.wantSent(t, true, `"reasoning_content":" "`)
	prefix, _, _ := strings.Cut(string(r.lastRequest().Body), `],"model"`)
	r.reply(t, append(history, last.Message, model.Message{Role: model.User, Content: "More"})...)
	r.wantSent(t, true, prefix)
	r.wantRequests(t, 3)
	if !last.Usage.Priced || last.Usage.Cost <= 0 {
		t.Errorf("usage %+v", last.Usage)
	}
}

func TestRefusedPartsAreDroppedAndRemembered(t *testing.T) {
	history := answered(t, model.Message{
		Role: model.Assistant, Reasoning: "Hm", ReasoningField: "reasoning", Origin: "127.0.0.1",
		ToolCalls: []model.ToolCall{{ID: "call_plain_1", Name: "f"}},
	})
	for _, test := range []struct {
		code          int
		refusal, gone string
	}{
		{400, "library/gemma does not support tools", `"tool`},
		{500, "tools param requires --jinja flag", `"tool`},
		{400, `"auto" tool choice requires --enable-auto-tool-choice`, `"tool`},
		{404, "No endpoints found that support tool use", `"tool`},
		{422, `{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs are not permitted"}]}`, "stream_options"},
		{400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens'", `"max_tokens"`},
		{400, "property 'reasoning' is unsupported", "Hm"},
	} {
		t.Run(test.refusal, func(t *testing.T) {
			r := newRig(t, okReply, status(test.code, test.refusal), okReply)
			r.endpoint.MaxTokens = 9
			for _, sent := range []bool{true, false, false} {
				r.reply(t, history...)
				r.wantSent(t, sent, test.gone)
			}
			r.wantRequests(t, 4)
		})
	}
	t.Run("but not if that did not help", func(t *testing.T) {
		refusal := status(400, "tools are not supported")
		r := newRig(t, refusal, refusal, okReply)
		_, err := r.ask(t.Context())
		wantError(t, err, "tools are not supported")
		r.reply(t)
		r.wantSent(t, true, `"tools"`)
	})
}

func TestModelComesFromTheServer(t *testing.T) {
	r := newRig(t, okReply)
	r.defaultModel = ""
	var agents sync.WaitGroup
	for range 8 {
		agents.Go(func() {
			if reply, err := r.complete(t.Context(), model.Request{Role: "pm", Messages: opening}, nil); err != nil || reply.Message.Content != "ok" {
				t.Errorf("got %+v, %v", reply, err)
			}
		})
	}
	agents.Wait()
	r.wantSent(t, true, `"model":"scripted"`)

	for list, want := range map[string]string{`{"data":[{"id":"a"},{"id":"b"}]}`: "a, b", `{"data":[]}`: "no model", "<html>": "web page"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, list) }))
		_, err := linkTo(server.URL, "").complete(t.Context(), model.Request{Messages: opening}, nil)
		server.Close()
		wantError(t, err, want, "TEAMTUI_MODEL")
	}
}

func TestStoredFormIsStable(t *testing.T) {
	got, _ := json.Marshal(model.Reply{
		Message: model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "a", Name: "f", Arguments: "{"}}, Origin: "h"},
		Cut:     true, Usage: model.Usage{Input: 3, Cached: 2, Output: 1, Cost: 0.5, Priced: true},
	})
	want := `{"message":{"role":"assistant","tool_calls":[{"id":"a","name":"f","arguments":"{"}],"origin":"h"},` +
		`"cut":true,"usage":{"input":3,"cached":2,"output":1,"cost":0.5,"priced":true}}`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}
