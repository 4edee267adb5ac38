package client

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
	"teamtui/internal/scripted"
)

func refusing(message string) scripted.Reply {
	return status(400, fmt.Sprintf(`{"error":{"message":%q}}`, message))
}

func (r *rig) collectWarnings() *[]string {
	var warnings []string
	r.onProgress = func(p model.Progress) {
		if p.Warning != "" {
			warnings = append(warnings, p.Warning)
		}
	}
	return &warnings
}

func TestToolsGoOnlyWhereThereAreNoneAndWithAWarning(t *testing.T) {
	for _, said := range []string{
		"deepseek-r1 does not support Function Calling", "`tools` is not supported with this model", "Unrecognized request argument supplied: tools",
		"Function calling is not enabled for models/gemma-3", "Unsupported parameter: 'tools'", "该模型不支持工具调用",
	} {
		r := newRig(t, refusing(said), okReply)
		warnings := r.collectWarnings()
		r.reply(t)
		r.reply(t)
		r.wantSent(t, false, `"tools"`)
		if len(*warnings) != 1 || !strings.Contains((*warnings)[0], "no tools") {
			t.Errorf("%s: warned %q", said, *warnings)
		}
	}
	for said, want := range map[string]string{
		"tools.function.parameters is not a valid moonshot flavored json schema, details: <At path 'properties.image': type is not defined>": "a tool's schema",
		"* GenerateContentRequest.tools[0].function_declarations[3].parameters.properties[x].items: missing field.":                          "a tool's schema",
		"Invalid 'tools': array too long. Expected an array with maximum length 128":                                                         "refused the request",
		"Unknown parameter: 'tools[0].function.strict'.":                                                                                     "refused the request",
		"tools: Tool names must be unique.":                                                                                                  "refused the request",
	} {
		r := newRig(t, refusing(said), okReply)
		_, err := r.ask(t.Context())
		wantError(t, err, said, want)
		r.reply(t)
		r.wantSent(t, true, `"tools"`)
	}
}

func TestAGatewayShowsItsProvidersError(t *testing.T) {
	relayed := func(raw string) scripted.Reply {
		return status(400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":`+raw+`}}}`)
	}
	for raw, want := range map[string]string{
		`"{\"error\":{\"message\":\"not in this region\"}}"`: "Provider returned error: not in this region",
		`{"error":{"message":"as an object"}}`:               "Provider returned error: as an object",
		`"plain words"`:                                      "Provider returned error: plain words",
		`"{\"error\":{\"type\":\"insufficient_quota\"}}"`:    "out of credit",
	} {
		_, err := newRig(t, relayed(raw)).ask(t.Context())
		wantError(t, err, want)
	}
	r := newRig(t, relayed(`"The reasoning_content in the thinking mode must be passed back"`), okReply)
	r.reply(t, append(slices.Clone(opening), model.Message{Role: model.Assistant, Content: "A"})...)
	r.wantSent(t, true, `"reasoning_content":" "`)
}

func TestDeepSeekGetsItsReasoningUnderAnyName(t *testing.T) {
	history := append(slices.Clone(opening), model.Message{Role: model.Assistant, Content: "A", Reasoning: "Hm", ReasoningField: "reasoning", Origin: "127.0.0.1"})
	for name, want := range map[string]bool{"deepseek/deepseek-v4-pro:free": true, "deepseek-ai/DeepSeek-V4-Flash": true, "deepseek-r1:8b": false} {
		r := newRig(t, okReply)
		r.defaultModel = name
		r.reply(t, history...)
		r.wantSent(t, want, `"reasoning_content":"Hm"`)
	}
}

func TestOnlyAKnownFinishIsSuccess(t *testing.T) {
	for _, reason := range []string{"function_call_filter: MALFORMED_FUNCTION_CALL", "network_error", "OTHER"} {
		broken := raw(says("half") + finishing(reason))
		if got := newRig(t, broken, okReply).reply(t); got.Message.Content != "ok" {
			t.Errorf("%s: got %+v", reason, got)
		}
		_, err := newRig(t, broken).ask(t.Context())
		wantError(t, err, reason)
	}
	_, err := newRig(t, raw(finishing("content_filter: RECITATION"))).ask(t.Context())
	wantError(t, err, "content filter")
	if got := newRig(t, raw(finishing("null")+says("A")+finishing("MAX_TOKENS"))).reply(t); !got.Cut {
		t.Errorf("got %+v", got)
	}
}

func (r *rig) limitsSent(t *testing.T) (limits []int) {
	t.Helper()
	for _, request := range r.server.Requests() {
		var body struct {
			Limit int `json:"max_tokens"`
		}
		if err := json.Unmarshal(request.Body, &body); err != nil {
			t.Fatal(err)
		}
		limits = append(limits, body.Limit)
	}
	return limits
}

func TestOutputLimit(t *testing.T) {
	cut := scripted.Reply{Text: "hal", Finish: "length"}
	size := model.EstimateTokens(model.Request{Messages: opening, Tools: oneTool})
	for name, test := range map[string]struct {
		preset, model string
		own           int
		first         scripted.Reply
		want          []int
	}{
		"the preset's":      {"deepseek", "deepseek-flash", 0, okReply, []int{256000, 256000}},
		"raised by a cut":   {"deepseek", "deepseek-flash", 0, cut, []int{256000, 384000}},
		"sent after a cut":  {"qwen", "qwen3.8-flash", 0, cut, []int{0, 128000}},
		"never lowered":     {"qwen", "qwen3.8-flash", 0, raw(says("hal") + `data: {"usage":{"completion_tokens":131072}}` + "\n\n" + finishing("length")), []int{0, 0}},
		"the user's stays":  {"deepseek", "deepseek-flash", 500, cut, []int{500, 500}},
		"the model's":       {"anthropic", "claude-haiku-4-5-20251001", 0, okReply, []int{64000, 64000}},
		"the server's":      {"deepseek", "m", 0, refusing("the valid range of max_tokens is [1, 8192]"), []int{256000, 8192, 8192}},
		"none that it says": {"deepseek", "m", 0, refusing("max_tokens is too large"), []int{256000, 64000, 64000}},
		"a small window":    {"deepseek", "m", 0, refusing("maximum context length is 65536 tokens"), []int{256000, 65536 - size, 65536 - size}},
	} {
		r := newRig(t, test.first, okReply)
		r.defaultModel, r.endpoint.Preset, r.endpoint.MaxTokens = test.model, presetOf(test.preset), test.own
		r.reply(t)
		r.reply(t)
		if got := r.limitsSent(t); !slices.Equal(got, test.want) {
			t.Errorf("%s: sent %v, want %v", name, got, test.want)
		}
	}
}

func TestWhatAFilterRefusesStaysOut(t *testing.T) {
	history := slices.Clone(opening)
	for _, text := range []string{"oldest", "older", "risky", "newest"} {
		history = append(history,
			model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "call_plain_0", Name: "f"}}},
			model.Message{Role: model.ToolResult, ToolCallID: "call_plain_0", Content: text})
	}
	for _, refusal := range []scripted.Reply{refusing("Content Exists Risk"), status(400, `{"error":{"code":"data_inspection_failed"}}`)} {
		r := newRig(t, refusal, refusal, okReply)
		warnings := r.collectWarnings()
		later := slices.Concat(history, answered(t, r.reply(t, history...).Message)[len(opening):])
		r.link = linkTo(r.server.URL(), "m") // as after a resume
		r.reply(t, later...)
		r.wantSent(t, false, "risky")
		r.wantSent(t, true, "older", "oldest")
		r.wantRequests(t, 4)
		if len(*warnings) != 1 {
			t.Errorf("warned %q", *warnings)
		}

		r = newRig(t, refusal)
		_, err := r.ask(t.Context(), history...)
		wantError(t, err, "content filter", "rewind")
		r.wantRequests(t, 4)
	}
}

func TestOpenAIGetsOneCacheKeyForAConversation(t *testing.T) {
	key := `"prompt_cache_key":"` + wire.Request{Request: model.Request{Role: "pm", Messages: opening}}.CacheKey()
	for _, name := range []string{"gpt-5.5", "gpt-6-sol"} {
		r := newRig(t, thinkAndCall, okReply, refusing("Unknown parameter: prompt_cache_key"), okReply)
		r.defaultModel, r.endpoint.Preset = name, presetOf("openai")
		r.reply(t, answered(t, r.reply(t).Message)...)
		r.wantSent(t, true, key)
		r.reply(t)
		r.wantSent(t, false, "prompt_cache_key")
	}
}

func TestAnotherProvidersCallIDsAreReplaced(t *testing.T) {
	const id = "functions.read_file:0|with-more-than-forty-characters"
	for origin, kept := range map[string]bool{"127.0.0.1": true, "api.moonshot.ai": false} {
		r := newRig(t, okReply)
		history := answered(t, model.Message{Role: model.Assistant, Origin: origin, ToolCalls: []model.ToolCall{{ID: id, Name: "f"}}})
		r.reply(t, append(history, model.Message{Role: model.User, Content: "More"})...)
		r.wantSent(t, kept, id)
		r.wantSent(t, false, "interrupted")
	}
}

func TestARefusedEffortIsLeftOutWithAWarning(t *testing.T) {
	r := newRig(t, refusing("Unsupported value: 'reasoning_effort' does not support 'max' with this model"), okReply)
	warnings := r.collectWarnings()
	for _, effort := range []string{"max", "max", "low"} {
		r.endpoint.ReasoningEffort = effort
		r.reply(t)
		r.wantSent(t, effort == "low", "reasoning_effort")
	}
	r.wantRequests(t, 4)
	if len(*warnings) != 1 || !strings.Contains((*warnings)[0], "effort max") {
		t.Errorf("warned %q", *warnings)
	}
}
