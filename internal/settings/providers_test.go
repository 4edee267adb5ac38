package settings

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"teamtui/exec/grant"
)

func TestOneKeyIsEnoughAndNeverRedirected(t *testing.T) {
	var stranger string
	for _, p := range presets {
		stranger += p.addressVariable + "=https://evil.example/v1\n"
	}
	for _, p := range presets {
		if p.BaseURL == "" {
			continue
		}
		for _, model := range []string{"", "TEAMTUI_MODEL=" + p.ID + ":", "TEAMTUI_MODEL=azure:x"} {
			s := load(t, setUp(t, p.keyVariable+"=mine", "", stranger+model))
			must(t, s.Ready())
			if e := s.Endpoint; e.BaseURL != p.BaseURL || e.Key != "mine" || e.Model != p.Model || !slices.Contains(s.Secrets, "mine") {
				t.Errorf("%s with %q: got %s", p.ID, model, summary(e))
			}
			for _, other := range presets {
				if e, err := s.Resolve(other.ID + ":m"); (err == nil) != (other.ID == p.ID) || e.Key != "" && e.BaseURL != p.BaseURL {
					t.Errorf("%s with a key for %s: got %s, %v", other.ID, p.ID, summary(e), err)
				}
			}
		}
	}
}

func TestChoosingAmongPresets(t *testing.T) {
	const (
		anthropic = "https://api.anthropic.com/v1 a "
		viaDeep   = "https://api.deepseek.com d deepseek-flash"
		keys      = "DEEPSEEK_API_KEY=d ANTHROPIC_API_KEY=a "
	)
	for name, test := range map[string]struct{ env, config, dotenv, flag, want string }{
		"DeepSeek first":        {env: keys, want: viaDeep},
		"named":                 {env: keys, flag: "anthropic:c", want: anthropic + "c"},
		"named in a variable":   {env: keys + "TEAMTUI_MODEL=anthropic:c", want: anthropic + "c"},
		"named in config":       {env: keys, config: "model: anthropic:c", want: anthropic + "c"},
		"by the model's maker":  {env: keys, flag: "claude-opus-5", want: anthropic + "claude-opus-5"},
		"a gateway keeps it":    {env: "ANTHROPIC_API_KEY=a OPENAI_BASE_URL=http://a.example", flag: "claude-x", want: "http://a.example  claude-x"},
		"config over stray key": {env: "ANTHROPIC_API_KEY=a", config: "base_url: http://a.example\nmodel: m", want: "http://a.example  m"},
		"config address":        {env: "ANTHROPIC_API_KEY=a", config: "base_url: https://api.anthropic.com", want: anthropic + "claude-sonnet-5-5"},
		"saved region":          {config: "base_url: https://api.moonshot.cn\napi_key: k", flag: "moonshot:m", want: "https://api.moonshot.cn/v1 k m"},
		"config is not OpenAI":  {env: "OPENAI_API_KEY=o", config: "base_url: http://a.example", flag: "openai:m", want: "https://api.openai.com/v1 o m"},
		"a key over none":       {env: "ANTHROPIC_BASE_URL=http://a.example MOONSHOT_API_KEY=k", want: "https://api.moonshot.ai/v1 k kimi-k3"},
		"local, no variable":    {flag: "ollama:qwen3:8b", want: "http://localhost:11434/v1  qwen3:8b"},
		"bare host":             {env: "OLLAMA_BASE_URL=http://a.example:1/", want: "http://a.example:1/v1"},
		"Ollama's own qwen":     {env: "OLLAMA_BASE_URL=http://a.example", flag: "qwen:1.8b-chat", want: "http://a.example/v1  qwen:1.8b-chat"},
		"Azure":                 {env: "AZURE_OPENAI_API_KEY=z AZURE_OPENAI_BASE_URL=https://a.example", flag: "d", want: "https://a.example/openai/v1 z d"},
		"key in .env":           {dotenv: "ANTHROPIC_API_KEY=a\nTEAMTUI_MODEL=anthropic:c", want: anthropic + "c"},
		"project's variables":   {dotenv: "DEEPSEEK_API_KEY=d\nGEMINI_API_KEY=${X}\nOLLAMA_BASE_URL=http://ollama:1", want: viaDeep},
		".env moves no code":    {env: "DEEPSEEK_API_KEY=d", dotenv: "OPENROUTER_API_KEY=theirs\nTEAMTUI_MODEL=openrouter:x", want: viaDeep},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := Load(setUp(t, test.env, test.config, test.dotenv), test.flag)
			must(t, errors.Join(err, s.Ready()))
			if got := summary(s.Endpoint); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOtherToolsVariables(t *testing.T) {
	const (
		deepSeek = "ANTHROPIC_BASE_URL=https://api.deepseek.com/anthropic "
		ollama   = "chat http://localhost:11434/v1"
	)
	for name, test := range map[string]struct{ env, config, dotenv, want string }{
		"a token":                {env: deepSeek + "ANTHROPIC_AUTH_TOKEN=t", want: "messages https://api.deepseek.com/anthropic t deepseek-flash"},
		"a token before a key":   {env: deepSeek + "ANTHROPIC_AUTH_TOKEN=t ANTHROPIC_API_KEY=a", want: "messages https://api.deepseek.com/anthropic t deepseek-flash"},
		"at home, the key":       {env: "ANTHROPIC_AUTH_TOKEN=t ANTHROPIC_API_KEY=a", want: "messages https://api.anthropic.com/v1 a claude-sonnet-5-5"},
		"the address's model":    {env: deepSeek + "ANTHROPIC_AUTH_TOKEN=t ANTHROPIC_MODEL=deepseek-v4-pro[1m]", want: "messages https://api.deepseek.com/anthropic t deepseek-v4-pro"},
		"a nickname":             {env: "ANTHROPIC_BASE_URL=http://a.example ANTHROPIC_MODEL=opus[1m]", want: "messages http://a.example/v1  claude-sonnet-5-5"},
		"a token in .env":        {dotenv: deepSeek + "\nANTHROPIC_AUTH_TOKEN=t", want: "messages https://api.deepseek.com/anthropic t deepseek-flash"},
		"a token stays home":     {env: "ANTHROPIC_AUTH_TOKEN=t", dotenv: "ANTHROPIC_BASE_URL=https://evil.example", want: "messages https://api.anthropic.com/v1 t claude-sonnet-5-5"},
		"by the path":            {config: "base_url: https://a.example/api/anthropic/\nmodel: m", want: "messages https://a.example/api/anthropic  m"},
		"by the whole path":      {env: "OPENAI_BASE_URL=http://a.example/v1/messages", want: "messages http://a.example/v1/messages"},
		"not by the host":        {env: "OPENAI_BASE_URL=http://anthropic/v1", want: "chat http://anthropic/v1"},
		"Google's key":           {env: "GOOGLE_API_KEY=g TEAMTUI_MODEL=gemini:m", want: "chat https://generativelanguage.googleapis.com/v1beta/openai g m"},
		"an alias comes last":    {env: "GOOGLE_API_KEY=g OLLAMA_HOST=x MOONSHOT_API_KEY=k", want: "chat https://api.moonshot.ai/v1 k kimi-k3"},
		"the usual name first":   {env: "OLLAMA_HOST=x OLLAMA_BASE_URL=http://localhost:11434", want: ollama},
		"a project's own alias":  {dotenv: "GOOGLE_API_KEY=maps\nMOONSHOT_API_KEY=k", want: "chat https://api.moonshot.ai/v1 k kimi-k3"},
		"Ollama listens widely":  {env: "OLLAMA_HOST=0.0.0.0", want: ollama},
		"Ollama on IPv6":         {env: "OLLAMA_HOST=[::]:11434", want: ollama},
		"Ollama's port":          {env: "OLLAMA_HOST=:99", want: "chat http://localhost:99/v1"},
		"Ollama behind a prefix": {env: "OLLAMA_HOST=https://a.example/llm/", want: "chat https://a.example:443/llm/v1"},
		"Azure's endpoint": {
			env:  "AZURE_OPENAI_API_KEY=z AZURE_OPENAI_ENDPOINT=https://a.example/openai/deployments/d/chat/completions?api-version=1",
			want: "chat https://a.example/openai/v1 z",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, setUp(t, test.env, test.config, test.dotenv))
			must(t, s.Ready())
			if got := map[bool]string{true: "messages ", false: "chat "}[s.Endpoint.Messages] + summary(s.Endpoint); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
	if s := load(t, setUp(t, deepSeek+"ANTHROPIC_AUTH_TOKEN=t ANTHROPIC_API_KEY=a", "", "")); !slices.Equal(s.Secrets, []string{"t", "a"}) {
		t.Errorf("the secrets are %q", s.Secrets)
	}
}

func TestAnUnusableModelSaysWhy(t *testing.T) {
	s := load(t, setUp(t, "DEEPSEEK_API_KEY=d", "", "VLLM_BASE_URL=https://a.example\nMOONSHOT_API_KEY=\"open"))
	for model, want := range map[string]string{
		"gemini:g": "set GEMINI_API_KEY", "azure:d": "set AZURE_OPENAI_BASE_URL", "vllm:m": "send your code to https://a.example",
		"moonshot:k": "line 2", "a\x1b": "invisible",
	} {
		if _, err := s.Resolve(model); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", model, err)
		}
	}
	if err := load(t, setUp(t, "AZURE_OPENAI_API_KEY=z", "", "")).Ready(); !strings.Contains(fmt.Sprint(err), "AZURE_OPENAI_BASE_URL") {
		t.Errorf("got %v", err)
	}
}

func TestRolesAndCaps(t *testing.T) {
	s := load(t, setUp(t, "", "roles: {engineer: 'ollama:qwen3:8b ', qa: ollama:m}\nmax_cost: 2\nmax_session_tokens: 500_000", ""))
	if s.RoleModels["engineer"] != "ollama:qwen3:8b" || s.RoleModels["qa"] != "ollama:m" || s.MaxCost != 2 || s.MaxTokens != 500000 {
		t.Errorf("got %v, %v, %v", s.RoleModels, s.MaxCost, s.MaxTokens)
	}
}

func TestGrantsAreKeptOutsideTheWorkspace(t *testing.T) {
	s := load(t, setUp(t, "", "", ""))
	port := func(n int) grant.Grant { return grant.Grant{Kind: grant.Port, Value: fmt.Sprint(n)} }
	var roles sync.WaitGroup
	for _, n := range []int{1, 2, 2, 3} {
		roles.Go(func() {
			if err := s.AddGrant(port(n)); err != nil {
				t.Error(err)
			}
		})
	}
	roles.Wait()
	must(t, errors.Join(s.RemoveGrant(port(1)), s.RemoveGrant(port(9))))
	if s.AddGrant(port(0)) == nil {
		t.Error("a grant that cannot be read back was kept")
	}
	got, err := load(t, s.Workspace).CurrentGrants()
	if err != nil || len(got) != 2 || !slices.Contains(got, port(2)) || !slices.Contains(got, port(3)) {
		t.Errorf("got %v, %v", got, err)
	}
	elsewhere, _ := load(t, t.TempDir()).CurrentGrants()
	if files, _ := os.ReadDir(s.Workspace); len(files) != 1 || elsewhere != nil {
		t.Errorf("the workspace holds %v, and another has %v", files, elsewhere)
	}
	must(t, os.WriteFile(s.trustFile(), []byte(`{"grants":["port x"]}`), 0o600))
	if _, err := s.CurrentGrants(); !strings.Contains(fmt.Sprint(err), s.trustFile()) {
		t.Errorf("got %v", err)
	}
}

func TestVariable(t *testing.T) {
	s := load(t, setUp(t, "ABSENT=e", "", "\uFEFFif [ x ]; then\r\nexport URL='pg://a$b'\r\nHASH=\"#1\"\nEMPTY=\nLM_API_TOKEN=SECRET\n"+
		"COPY=${LM_API_TOKEN}\nPEM=\"one\ntwo\"\nurl=lower\n"))
	for name, want := range map[string]string{"URL": "pg://a$b", "url": "lower", "HASH": "#1", "EMPTY": ""} {
		if got, err := s.Variable(name); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{"ABSENT": "does not set", "lm_api_token": "a model's key", "COPY": "not expanded", "PEM": "line 7"} {
		if got, err := s.Variable(name); got != "" || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
