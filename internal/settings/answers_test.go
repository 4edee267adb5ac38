package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func saveAnswers(t *testing.T, workspace string, a Answers) (Endpoint, KeyPlace) {
	t.Helper()
	s := load(t, workspace)
	e, err := s.Answered(a)
	must(t, err)
	place, err := s.SaveEndpoint(t.Context(), e)
	must(t, err)
	return e, place
}

func writeConfig(t *testing.T, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(os.Getenv("TEAMTUI_HOME"), "config.yaml"), []byte(text), 0o600))
}

func TestAnswersAsPeoplePasteThem(t *testing.T) {
	s := load(t, setUp(t, "", "", ""))
	for _, key := range []string{" sk-a=\n", `"sk-a="`, "“sk-a=”", "`sk-a=`", "\u200bsk-a=\u00a0", "Bearer sk-a=", `export OPENAI_API_KEY='sk-a='`} {
		if e, err := s.Answered(Answers{Address: "a.example/v1", Key: key}); err != nil || summary(e) != "https://a.example/v1 sk-a=" {
			t.Errorf("%q gives %q, %v", key, summary(e), err)
		}
	}
	for address, want := range map[string]string{
		"localhost:5/v1/": "http://localhost:5/v1", "192.168.1.2:5": "http://192.168.1.2:5", "203.0.113.1": "https://203.0.113.1",
		"'https://a.example/v1/chat/completions'": "https://a.example/v1",
	} {
		if e, err := s.Answered(Answers{Address: address}); err != nil || e.BaseURL != want {
			t.Errorf("%q gives %q, %v", address, e.BaseURL, err)
		}
	}
	for want, a := range map[string]Answers{
		"give the server's": {}, "not a web address": {Address: "ftp://SECRET"}, "unencrypted": {Address: "http://api.deepseek.com"},
		"write it as": {Address: "sk-SECRET"}, "holds a space": {Address: "a.example", Key: "SECRET too"},
	} {
		if _, err := s.Answered(a); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%+v gives %v", a, err)
		}
	}
}

func TestEveryProviderLoadsAsItWasSaved(t *testing.T) {
	workspace := setUp(t, "", "", "")
	for _, p := range Providers() {
		address := p.BaseURL
		if p.Local || address == "" {
			address = "https://" + p.ID + ".example"
		}
		saved, place := saveAnswers(t, workspace, Answers{Provider: p, Address: address, Key: "key-" + p.ID, Model: "m"})
		s := load(t, workspace)
		named, err := s.Resolve(p.ID + ":m")
		if err != nil || place != InKeysFile || s.Endpoint.Preset != p || summary(s.Endpoint) != summary(saved) || summary(named) != summary(saved) {
			t.Errorf("%s: saved %q, loaded %q at %q, named %q, %v", p.Name, summary(saved), summary(s.Endpoint), s.Endpoint.Preset.Name, summary(named), err)
		}
		if !slices.Contains(s.Secrets, "key-deepseek") || s.Overruled(saved) != "" {
			t.Errorf("%s: secrets %q, overruled by %q", p.Name, s.Secrets, s.Overruled(saved))
		}
	}
	dirs, _ := Locate()
	config, _ := os.ReadFile(dirs.ConfigFile())
	if info, err := os.Stat(dirs.KeysFile()); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(config), "key") {
		t.Errorf("%v, %v, and config.yaml holds %s", info, err, config)
	}
}

func TestAStoredKeyGoesOnlyToItsAddress(t *testing.T) {
	for name, test := range map[string]struct{ env, config, dotenv, want string }{
		"the same address":     {env: "OPENAI_BASE_URL=https://a.example/v1/", want: "mine"},
		"another host":         {config: "base_url: https://b.example/v1"},
		"another path":         {env: "OPENAI_BASE_URL=https://a.example/other"},
		"unencrypted":          {env: "OPENAI_BASE_URL=http://a.example/v1"},
		"a workspace names it": {config: "# none", dotenv: "OPENAI_BASE_URL=https://a.example/v1"},
		"api_key comes first":  {config: "base_url: https://a.example/v1\napi_key: written", want: "written"},
	} {
		t.Run(name, func(t *testing.T) {
			workspace := setUp(t, test.env, "", test.dotenv)
			saveAnswers(t, workspace, Answers{Address: "https://a.example/v1", Key: "mine", Model: "m"})
			if test.config != "" {
				writeConfig(t, test.config)
			}
			if s := load(t, workspace); s.Endpoint.Key != test.want || !slices.Contains(s.Secrets, "mine") {
				t.Errorf("got %q, with the secrets %q", summary(s.Endpoint), s.Secrets)
			}
		})
	}
}

func TestTheEnvironmentsKeyStaysWithItsProvider(t *testing.T) {
	workspace := setUp(t, "OPENAI_API_KEY=o", "", "")
	keyless, _ := saveAnswers(t, workspace, Answers{Address: "https://a.example/v1", Model: "m"})
	s := load(t, workspace)
	if s.Endpoint.BaseURL != openAI.BaseURL || s.Overruled(keyless) != "OPENAI_API_KEY" {
		t.Errorf("got %q, overruled by %q", summary(s.Endpoint), s.Overruled(keyless))
	}
	key, source := s.OwnKey(openAI.BaseURL)
	_, place := saveAnswers(t, workspace, Answers{Provider: openAI, Address: openAI.BaseURL, Key: key, Model: "m"})
	if s = load(t, workspace); source != "OPENAI_API_KEY" || place != InEnvironment || len(s.FilesWithKeys()) > 0 || summary(s.Endpoint) != openAI.BaseURL+" o m" {
		t.Errorf("the key from %q went to %d, and gives %q", source, place, summary(s.Endpoint))
	}
}

func TestAnAddressWhoseVariableIsGoneGetsNoOtherKey(t *testing.T) {
	anthropic, _ := presetNamed("anthropic")
	for env, a := range map[string]Answers{
		"ANTHROPIC_API_KEY=k": {Provider: anthropic, Address: anthropic.BaseURL, Key: "k", Model: "m"},
		"OPENAI_BASE_URL=https://a.example/v1 OPENAI_API_KEY=k": {Address: "https://a.example/v1", Key: "k", Model: "m"},
	} {
		workspace := setUp(t, env, "", "")
		saved, place := saveAnswers(t, workspace, a)
		if s := load(t, workspace); place != InEnvironment || summary(s.Endpoint) != summary(saved) {
			t.Errorf("%s: the key went to %d, and gives %q", env, place, summary(s.Endpoint))
		}
		t.Setenv("ANTHROPIC_API_KEY", "")
		t.Setenv("OPENAI_BASE_URL", "")
		t.Setenv("OPENAI_API_KEY", "for-openai")
		if e := load(t, workspace).Endpoint; e.Key == "for-openai" && e.BaseURL != openAI.BaseURL {
			t.Errorf("%s: got %q", env, summary(e))
		}
	}
}

func TestAProvidersVariableStandsInForItsUnreadKey(t *testing.T) {
	const address = "https://api.anthropic.com/v1"
	workspace := setUp(t, "ANTHROPIC_API_KEY=a", "base_url: "+address, "")
	dirs, _ := Locate()
	must(t, writeOwn(dirs.KeysFile(), storedKeys{address: {Item: "item"}}))
	if s := load(t, workspace); s.Ready() != nil || s.Endpoint.Key != "a" {
		t.Errorf("got %q, %v", summary(s.Endpoint), s.Ready())
	}
}

func TestAnUnreadKeyIsNotReplacedByAnother(t *testing.T) {
	workspace := setUp(t, "", "base_url: https://a.example/v1", "OPENAI_API_KEY=theirs")
	dirs, _ := Locate()
	must(t, writeOwn(dirs.KeysFile(), storedKeys{"https://a.example/v1": {Item: "item"}}))
	s := load(t, workspace)
	if _, unread := errors.AsType[*KeyringError](s.Ready()); !unread || s.Endpoint.Key != "" {
		t.Errorf("got %q, %v", summary(s.Endpoint), s.Ready())
	}
}

func TestSavingKeepsTheRest(t *testing.T) {
	for _, config := range []string{
		"", "# only this", "---\n# a\ntheme: dark # b\n", "{theme: dark}", "  theme: dark # b\n", "model: # b\n# c\n\"api_key\":\n",
		"# a\nModel: old # b\n\n# c\nBASE_URL: http://old.example\napi_key: old # e\ntheme: dark\n# d\n",
	} {
		workspace := setUp(t, "", config, "")
		before := load(t, workspace)
		saveAnswers(t, workspace, Answers{Address: " http://a.example/v1/ ", Key: "0123#:{\n", Model: "m: 1"})
		s := load(t, workspace)
		if summary(s.Endpoint) != "http://a.example/v1 0123#:{ m: 1" || s.Theme != before.Theme {
			t.Errorf("%q gives %+v", config, s)
		}
		if old, _ := s.OwnKey("http://old.example"); old != before.Endpoint.Key {
			t.Errorf("%q: the earlier key is now %q", config, old)
		}
		saved, _ := os.ReadFile(before.Dirs.ConfigFile())
		for line := range strings.Lines(config) {
			if _, comment, ok := strings.Cut(line, "#"); ok && !strings.Contains(string(saved), "#"+comment) {
				t.Errorf("%q lost a comment:\n%s", config, saved)
			}
		}
	}
}
