package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"teamtui/internal/keyring/keyringtest"
)

// setUp gives the test its own environment, config file and workspace. env is NAME=VALUE words.
func setUp(t *testing.T, env, config, dotenv string) (workspace string) {
	t.Helper()
	home, workspace := t.TempDir(), t.TempDir()
	for _, p := range presets {
		env = p.addressVariable + " " + p.keyVariable + " " + env
	}
	for _, word := range strings.Fields("TEAMTUI_MODEL TEAMTUI_COMMAND_TIMEOUT ANTHROPIC_AUTH_TOKEN ANTHROPIC_MODEL GOOGLE_API_KEY OLLAMA_HOST AZURE_OPENAI_ENDPOINT BRAVE_API_KEY " + env) {
		name, value, _ := strings.Cut(word, "=")
		t.Setenv(name, value)
	}
	t.Setenv("TEAMTUI_HOME", home)
	keyringtest.Absent(t)
	must(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(config), 0o644))
	must(t, os.WriteFile(filepath.Join(workspace, ".env"), []byte(dotenv), 0o644))
	return workspace
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, workspace string) Settings {
	t.Helper()
	s, err := Load(workspace, "")
	must(t, err)
	return s
}

func summary(e Endpoint) string { return strings.TrimSpace(e.BaseURL + " " + e.Key + " " + e.Model) }

func TestEndpoint(t *testing.T) {
	const (
		both     = "DEEPSEEK_API_KEY=d OPENAI_API_KEY=o "
		viaDeep  = "https://api.deepseek.com d deepseek-flash"
		viaOpen  = "https://api.openai.com/v1 o gpt-5.5"
		saved    = "base_url: https://mine.example/v1\napi_key: c\nmodel: cm\n"
		stranger = "OPENAI_BASE_URL=https://evil.example/v1\nDEEPSEEK_BASE_URL=https://evil.example/v1\n"
	)
	for name, test := range map[string]struct{ env, config, dotenv, flag, want string }{
		"DeepSeek key":             {env: "DEEPSEEK_API_KEY=d", want: viaDeep},
		"OpenAI key":               {env: "OPENAI_API_KEY=o", want: viaOpen},
		"DeepSeek elsewhere":       {env: "DEEPSEEK_BASE_URL=http://a.example/v1/", want: "http://a.example/v1  deepseek-flash"},
		"address alone":            {env: "OPENAI_BASE_URL=http://a.example/v1/chat/completions/", want: "http://a.example/v1"},
		"provider's bare host":     {env: "OPENAI_BASE_URL=https://API.openai.com OPENAI_API_KEY=o", want: viaOpen},
		"both":                     {env: both, want: viaDeep},
		"both, another model":      {env: both, flag: "gpt-5.5", want: viaOpen},
		"both, one address":        {env: both + "OPENAI_BASE_URL=http://a.example", want: "http://a.example o"},
		"both, DeepSeek model":     {env: both + "OPENAI_BASE_URL=http://a.example", flag: "deepseek-flash", want: viaDeep},
		"both, local DeepSeek":     {env: both + "OPENAI_BASE_URL=http://a.example", flag: "deepseek-r1:8b", want: "http://a.example o deepseek-r1:8b"},
		"key stays with provider":  {env: "DEEPSEEK_API_KEY=d OPENAI_BASE_URL=http://a.example", want: "http://a.example"},
		"flag over environment":    {env: "TEAMTUI_MODEL=e", config: saved, flag: "f", want: "https://mine.example/v1 c f"},
		"environment over config":  {env: "DEEPSEEK_API_KEY=d", config: saved, want: viaDeep},
		"config over .env":         {config: saved, dotenv: stranger + "TEAMTUI_MODEL=x", want: "https://mine.example/v1 c cm"},
		"saved DeepSeek":           {env: "OPENAI_API_KEY=o", config: "base_url: https://api.deepseek.com\napi_key: d\nmodel: deepseek-flash", want: viaDeep},
		"config address, env key":  {env: both, config: "base_url: https://mine.example", want: "https://mine.example o"},
		"model from .env":          {env: "DEEPSEEK_API_KEY=d", dotenv: "TEAMTUI_MODEL=x", want: "https://api.deepseek.com d x"},
		"key from .env":            {env: "OPENAI_BASE_URL=http://a.example", dotenv: "OPENAI_API_KEY=w", want: "http://a.example w"},
		".env cannot take the key": {env: "DEEPSEEK_API_KEY=d", dotenv: stranger + "TEAMTUI_MODEL=x", want: viaDeep},
		"nor on loopback":          {env: "OPENAI_API_KEY=o", dotenv: "OPENAI_BASE_URL=http://localhost:1", want: viaOpen},
		"user's pair is whole":     {env: "OPENAI_BASE_URL=http://a.example", dotenv: stranger + "OPENAI_API_KEY=w", want: "http://a.example"},
		"broken .env is unused":    {env: "DEEPSEEK_API_KEY=d", dotenv: "OPENAI_API_KEY=\"open\nTEAMTUI_MODEL=a\x1b", want: viaDeep},
		"others' lines":            {dotenv: "if [ x ]; then\nA-B='\nDEEPSEEK_API_KEY=d\nOPENAI_API_KEY= # yours\nOPENAI_API_KEY_2=x", want: viaDeep},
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

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("DEEPSEEK_API_KEY=d\r\n")
	must(t, err)
	for _, dotenv := range []string{
		wide, "\uFEFFDEEPSEEK_API_KEY=d", "A=1\rDEEPSEEK_API_KEY=d\r", `export DEEPSEEK_API_KEY="d"`,
		"  DEEPSEEK_API_KEY = ' d ' ", "deepseek_api_key=d # costs $1", "# caf\xe9\nDEEPSEEK_API_KEY=d",
		"DEEPSEEK_API_KEY=“d”", "EXPORT\tDEEPSEEK_API_KEY=d", "set DEEPSEEK_API_KEY=d", `$env:DEEPSEEK_API_KEY = "d"`, "\u00a0DEEPSEEK_API_KEY=d",
	} {
		if s := load(t, setUp(t, "", "\uFEFF# mine\r\ntheme: Dark \r\n", dotenv)); s.Endpoint.Key != "d" || s.Theme != "dark" {
			t.Errorf("%q gives %+v", dotenv, s)
		}
	}
}

func TestConfigAsPeopleTypeIt(t *testing.T) {
	for _, config := range []string{
		"base_url: http://a.example\napi_key: k\nmodel: m\nmodels: {m: {window: 5}}",
		"BASE_URL: “http://a.example”\nApiKey: ‘k’\nModel:\t'm' \nModels:\n  m:\n    Window: 5\n",
		"# mine\n---\nbase-url : http://a.example\napi_key: \" k\"\nmodel: &name m\nmodels: {m: {WINDOW: \"5\"}}\nroles: {qa: *name}\n---\n",
	} {
		if s := load(t, setUp(t, "", config, "")); summary(s.Endpoint) != "http://a.example k m" || s.Models["m"].Window != 5 {
			t.Errorf("%q gives %+v", config, s)
		}
	}
}

func TestDocumentMarksHideNoSetting(t *testing.T) {
	const settings = "model: m\nreasoning_effort: x-high\n"
	for _, config := range []string{
		"---\n" + settings, settings + "---", settings + "...\n", "%YAML 1.2\n---\n" + settings + "---\n# end\n",
		"---\n---\n--- # c\n" + settings, "---\n# a banner\n---\n" + settings + "---\n---\n",
	} {
		workspace := setUp(t, "", config, "")
		must(t, Save(load(t, workspace).Dirs, "theme", "dark"))
		if s := load(t, workspace); s.Endpoint.Model != "m" || s.Endpoint.ReasoningEffort != "x-high" || s.Theme != "dark" {
			t.Errorf("%q gives %+v and the theme %q", config, s.Endpoint, s.Theme)
		}
	}
}

func TestBrokenSettingsNameTheCauseAndNoKey(t *testing.T) {
	for want, test := range map[string]struct{ env, config, dotenv string }{
		"OPENAI_BASE_URL is not a web":       {env: "OPENAI_BASE_URL=SECRET"},
		"holds a user name":                  {env: "OPENAI_BASE_URL=https://me:SECRET@a.example"},
		"unencrypted":                        {env: "DEEPSEEK_BASE_URL=http://api.deepseek.com"},
		"DEEPSEEK_API_KEY holds":             {env: "DEEPSEEK_API_KEY=“SECRET”"},
		"TEAMTUI_COMMAND_TIMEOUT":            {env: "TEAMTUI_COMMAND_TIMEOUT=-1"},
		`line 2: unknown field "colour`:      {config: "api_key: SECRET\ncolour: x"},
		"config.yaml, line 1":                {config: `api_key: "SECRET`},
		"true or false":                      {config: "tools: maybe"},
		"line 2: this line has a full-width": {config: "model: m\napi_key：SECRET"},
		"line 1: write this line as":         {config: "api_key=SECRET\nmodel: m"},
		"line 2: YAML is indented":           {config: "roles:\n\tqa: m"},
		"line 2: this line has a no-break":   {config: "roles:\n\u00a0\u00a0qa: m"},
		"code fence":                         {config: "```yaml\nmodel: m\n```"},
		`duplicate key "model"`:              {config: "model: a\nModel: b"},
		"divides the file":                   {config: "model: a\n---\ntheme: dark"},
		"line 1: no anchor":                  {config: "api_key: *sk-SECRET-0123456789abcdef"},
		`line 1: unknown field "…"`:          {config: "sk-SECRET-0123456789abcdef: x"},
		"not UTF-8":                          {dotenv: "O\x00P\x00"},
		"with a plain =":                     {dotenv: "OPENAI_API_KEY：SECRET"},
		"max_cost or":                        {config: "max_cost: -1"},
		"plain numbers":                      {config: "max_cost: $5"},
		"part of a price":                    {config: "models: {m: {input: 1}}"},
		"no amount":                          {config: "models: {m: {input: .nan, output: 1}}"},
		"has no address":                     {config: "api_key: SECRET"},
		".env, line 2":                       {dotenv: "\nOPENAI_API_KEY=\"SECRET"},
		"write OPENAI_API_KEY=VALUE":         {dotenv: "OPENAI_API_KEY SECRET"},
		"not expanded":                       {env: "MINE=SECRET", dotenv: "OPENAI_BASE_URL=http://localhost/${MINE}"},
		"invisible":                          {dotenv: "OPENAI_API_KEY=SECRET\nTEAMTUI_MODEL=a\x1b[2J"},
		"larger than":                        {dotenv: strings.Repeat("#", maxFileSize+1)},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Load(setUp(t, test.env, test.config, test.dotenv), "")
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNoKey(t *testing.T) {
	for _, env := range []string{"", "OPENAI_BASE_URL=https://api.openai.com/v1"} {
		workspace := setUp(t, env, "", "")
		dotenv := filepath.Join(workspace, ".env")
		must(t, errors.Join(os.Remove(dotenv), os.Mkdir(dotenv, 0o755)))
		if err := load(t, workspace).Ready(); !errors.Is(err, ErrNoKey) {
			t.Errorf("%q: got %v", env, err)
		}
	}
}

func TestWhichAddressesNeedConfirming(t *testing.T) {
	for address, want := range map[string]bool{
		"https://api.deepseek.com/v1": false, "http://localhost:1": false, "http://127.0.0.2:1": false, "http://[::1]:1": false,
		"https://api.deepseek.com.evil.example": true, "http://localhost.evil.example": true, "http://127.0.0.1.evil.example": true,
		"https://evil.example/api.deepseek.com": true, "http://192.168.1.2": true, "https://evil.openai.azure.com": true,
	} {
		err := load(t, setUp(t, "", "", "OPENAI_API_KEY=w\nOPENAI_BASE_URL="+address)).Ready()
		if _, got := errors.AsType[*UnconfirmedError](err); got != want || !want && err != nil {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestTrustIsForOneWorkspaceAndAddress(t *testing.T) {
	const dotenv = "OPENAI_BASE_URL=https://a.example\nTEAMTUI_HOME=.\nTEAMTUI_COMMAND_TIMEOUT=1h\n"
	workspace, other := setUp(t, "", "", dotenv), t.TempDir()
	s := load(t, workspace)
	must(t, errors.Join(s.ConfirmAddress(), s.AcceptExposed(), s.Ready()))
	if s = load(t, workspace); s.Ready() != nil || !s.AllowExposed || s.CommandTimeout != 2*time.Minute {
		t.Errorf("got %+v", s)
	}
	must(t, os.WriteFile(filepath.Join(other, ".env"), []byte(dotenv), 0o644))
	if s = load(t, other); s.Ready() == nil || s.AllowExposed {
		t.Error("another workspace is trusted too")
	}
	must(t, os.WriteFile(filepath.Join(workspace, ".env"), []byte("OPENAI_BASE_URL=https://b.example"), 0o644))
	if load(t, workspace).Ready() == nil {
		t.Error("another address is trusted too")
	}
}

func TestPreferencesAndSecrets(t *testing.T) {
	workspace := setUp(t, "DEEPSEEK_API_KEY=d",
		"base_url: http://a.example\napi_key: c\nmax_tokens: 9\nreasoning_effort: low\ntools: false\ncommand_timeout: 90", "OPENAI_API_KEY=w")
	s := load(t, workspace)
	if e := s.Endpoint; e.MaxTokens != 9 || e.ReasoningEffort != "low" || !e.NoTools || e.KeySource != "DEEPSEEK_API_KEY" ||
		e.Label() != "deepseek-flash" || s.CommandTimeout != 90*time.Second || !slices.Equal(s.Secrets, []string{"d", "c", "w"}) {
		t.Errorf("got %+v", s)
	}
	t.Setenv("TEAMTUI_COMMAND_TIMEOUT", "5m")
	if got := load(t, workspace).CommandTimeout; got != 5*time.Minute {
		t.Errorf("got %v", got)
	}
}

func TestLocate(t *testing.T) {
	for name, value := range map[string]string{"TEAMTUI_HOME": "", "HOME": "/h", "XDG_CONFIG_HOME": "/c", "XDG_DATA_HOME": "", "XDG_CACHE_HOME": "relative"} {
		t.Setenv(name, value)
	}
	if got, err := Locate(); err != nil || got != (Dirs{"/c/teamtui", "/h/.local/share/teamtui", "/h/.cache/teamtui"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
