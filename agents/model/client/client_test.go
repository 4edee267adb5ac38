package client

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
)

// variablePrefixes names each preset's variables, which are PREFIX_BASE_URL and mostly PREFIX_API_KEY.
var variablePrefixes = map[string]string{
	"deepseek": "DEEPSEEK", "openai": "OPENAI", "anthropic": "ANTHROPIC", "gemini": "GEMINI", "openrouter": "OPENROUTER",
	"qwen": "DASHSCOPE", "moonshot": "MOONSHOT", "azure": "AZURE_OPENAI",
	"ollama": "OLLAMA", "llamacpp": "LLAMA", "lmstudio": "LMSTUDIO", "vllm": "VLLM",
}

// clientAt loads real settings that point the given presets, and no others, at a rig's server, each with its own key.
func clientAt(t *testing.T, r *rig, config string, ids ...string) *Client {
	t.Helper()
	set := func(id, address, key string) {
		t.Setenv(variablePrefixes[id]+"_BASE_URL", address)
		t.Setenv(strings.Replace(variablePrefixes[id]+"_API_KEY", "LMSTUDIO_API_KEY", "LM_API_TOKEN", 1), key)
	}
	for id := range variablePrefixes {
		set(id, "", "")
	}
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "")
	t.Setenv("ANTHROPIC_MODEL", "")
	for _, id := range ids {
		set(id, r.server.URL(), "key-"+id)
	}
	home := t.TempDir()
	t.Setenv("TEAMTUI_HOME", home)
	t.Setenv("TEAMTUI_MODEL", "")
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := settings.Load(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	return New(s)
}

func complete(t *testing.T, c *Client, name string, messages []model.Message) model.Reply {
	t.Helper()
	reply, err := c.Complete(t.Context(), model.Request{Role: "pm", Model: name, Messages: messages, Tools: oneTool}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestEachPresetAloneRunsAToolLoop(t *testing.T) {
	demands := map[string][]scripted.Rule{
		"gemini": {scripted.Signatures, scripted.KnownFields}, "azure": {scripted.NoMaxTokens}, "moonshot": {scripted.NoMaxTokens},
	}
	for _, p := range settings.Providers() {
		t.Run(p.Name, func(t *testing.T) {
			r := newRig(t, thinkAndCall, okReply)
			r.server.Enforce(append(demands[p.ID], scripted.NoTemperature, scripted.Alternation)...)
			c := clientAt(t, r, "max_tokens: 99", p.ID)
			last := complete(t, c, "", answered(t, complete(t, c, "", opening).Message))
			r.wantRequests(t, 2)
			r.wantSent(t, false, "skip_thought")
			facts, err := c.Facts(t.Context(), "")
			// OPENAI_BASE_URL stands for any server.
			listed := p.Model != "" && p.ID != "openai"
			if err != nil || last.Usage.Priced != listed || facts.Priced != listed || (facts.Window > 0) != listed {
				t.Errorf("usage %+v, facts %+v, %v", last.Usage, facts, err)
			}
			if got := r.lastRequest(); got.Header.Get("Authorization") != "Bearer key-"+p.ID || listed && got.Model != p.Model {
				t.Errorf("asked %s with %v", got.Model, got.Header)
			}
		})
	}
}

func TestOneConversationMovesBetweenProviders(t *testing.T) {
	r := newRig(t, thinkAndCall, okReply)
	c := clientAt(t, r, "", "deepseek", "openai", "anthropic", "gemini", "openrouter", "moonshot", "ollama")
	history := answered(t, complete(t, c, "deepseek:", opening).Message)
	// The scripted server wants the reasoning of the turn in progress, whichever provider it stands for.
	history = append(history, model.Message{Role: model.User, Content: "More"})
	for _, test := range []struct{ model, key, sent string }{
		{"deepseek-v4-pro", "deepseek", `"reasoning_content":"Hm"`},
		{"qwen:7b", "deepseek", `"model":"qwen:7b"`},
		{"ollama:qwen3:8b", "ollama", `"model":"qwen3:8b"`},
		{"Anthropic:claude-opus-5", "anthropic", `"max_tokens":128000`},
		{"gemini:", "gemini", "skip_thought_signature_validator"},
		{"openrouter:anthropic/claude-sonnet-5", "openrouter", `"cache_control":{"type":"ephemeral"}`},
		{"moonshot:kimi-k3", "moonshot", `"reasoning_content":" "`},
		{"openai:gpt-6-astra", "openai", `"store":false`},
	} {
		complete(t, c, test.model, history)
		r.wantSent(t, true, test.sent)
		r.wantSent(t, test.key == "deepseek", "Hm")
		if got := r.lastRequest().Header.Get("Authorization"); got != "Bearer key-"+test.key {
			t.Errorf("%s got %s", test.model, got)
		}
	}
	r.wantRequests(t, 9)
}

func TestFacts(t *testing.T) {
	const config = `models:
  mine: {window: 8000, input: 1000000, output: 0}
  deepseek:deepseek-v4-pro: {window: 64000}
  free: {input: 0, output: 0}`
	r := newRig(t, counting(2))
	c := clientAt(t, r, config, "openai", "anthropic", "openrouter", "ollama")
	for model, want := range map[string]Facts{
		"mine": {8000, true}, "ollama:mine": {8000, true}, "free": {0, true},
		"deepseek-flash": {}, "gpt-5.5": {}, "ollama:deepseek-flash": {}, "anthropic:unheard-of": {},
		"openai:gpt-6-sol": {1050000, true}, "anthropic:claude-haiku-4-5-20251001": {200000, true}, "openrouter:a/new": {0, true},
	} {
		if got, err := c.Facts(t.Context(), model); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", model, got, err)
		}
	}
	if got := complete(t, c, "mine", opening).Usage; got.Cost != 2 || !got.Priced {
		t.Errorf("got %+v", got)
	}
	_, err := c.Facts(t.Context(), "gemini:gemini-4-argon")
	wantError(t, err, "GEMINI_API_KEY")
	if got, _ := clientAt(t, r, config, "deepseek").Facts(t.Context(), "deepseek-v4-pro"); got != (Facts{64000, true}) {
		t.Errorf("got %+v", got)
	}
}

func TestCacheHitPriceIsFoundInEitherField(t *testing.T) {
	for _, test := range []struct {
		catalogue, model string
		want             float64
	}{{"anthropic", "claude-opus-5", 0.5}, {"moonshot", "kimi-k3", 0.3}, {"moonshot", "moonshot-v1-8k", 0.2}} {
		if got := published(test.catalogue, test.model).Cached; got != test.want {
			t.Errorf("%s: got %v", test.model, got)
		}
	}
}
