package settings

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"teamtui/internal/effort"
	"teamtui/internal/locale"
)

// config is config.yaml.
type config struct {
	BaseURL         string `yaml:"base_url"`
	APIKey          string `yaml:"api_key"`
	Model           string `yaml:"model"`
	MaxTokens       int    `yaml:"max_tokens"`
	ReasoningEffort string `yaml:"reasoning_effort"`
	Tools           *bool  `yaml:"tools"`
	CommandTimeout  string `yaml:"command_timeout"`

	Roles            map[string]string     `yaml:"roles"`
	Efforts          map[string]string     `yaml:"efforts"`
	Models           map[string]ModelFacts `yaml:"models"`
	MaxCost          float64               `yaml:"max_cost"`
	MaxSessionTokens int                   `yaml:"max_session_tokens"`

	MCPServers map[string]any `yaml:"mcpServers"`
	SearchURL  string         `yaml:"search_url"`
	SearchKey  string         `yaml:"search_key"`

	Preferences `yaml:",inline"`
}

// ModelFacts overrides what teamtui knows of a model.
type ModelFacts struct {
	// Window is in tokens; 0 means not set.
	Window int `yaml:"window"`
	// Prices are in US dollars for a million tokens. Input and Output are set together.
	Input  *float64 `yaml:"input"`
	Cached *float64 `yaml:"cached"`
	Output *float64 `yaml:"output"`
	// Images says whether the model accepts them.
	Images *bool `yaml:"images"`
}

func readConfig(path string) (config, error) {
	text, err := readText(path)
	if err != nil {
		return config{}, locale.Errorf("read the settings: %w", err)
	}
	c, err := parseConfig(path, text)
	if err != nil {
		return config{}, err
	}
	return c, nil
}

func parseConfig(path, text string) (config, error) {
	c, err := decodeConfig(configFile(path, text))
	if err != nil {
		return c, err
	}
	for _, value := range []*string{&c.BaseURL, &c.APIKey, &c.Model, &c.ReasoningEffort} {
		*value = strings.TrimSpace(*value)
	}
	c.ReasoningEffort = strings.ToLower(c.ReasoningEffort)
	c.tidy()
	switch {
	case c.MaxTokens < 0:
		return c, locale.Errorf("max_tokens in %s is negative: remove it to use the server's limit", path)
	case c.APIKey != "" && c.BaseURL == "":
		return c, locale.Errorf("api_key in %s has no address: add one, such as base_url: %s", path, deepSeek.BaseURL)
	case !slices.Contains([]string{"", "auto", FullPrompts, TersePrompts}, c.Prompts):
		return c, locale.Errorf("prompts in %s is %q: write full, terse or auto", path, c.Prompts)
	case !isAmount(&c.MaxCost) || c.MaxSessionTokens < 0:
		return c, locale.Errorf("max_cost or max_session_tokens in %s is no amount: write a number above zero, or remove it", path)
	}
	for role, model := range c.Roles {
		c.Roles[role] = strings.TrimSpace(model)
		if err := checkModel(c.Roles[role]); err != nil {
			return c, locale.Errorf("roles in %s: %w", path, err)
		}
	}
	for role, written := range c.Efforts {
		var known bool
		if c.Efforts[role], known = effort.Parse(written); !known {
			return c, locale.Errorf("efforts in %s: %q is no effort; write one of %s", path, written, strings.Join(effort.Levels, ", "))
		}
	}
	for name, facts := range c.Models {
		if err := facts.check(); err != nil {
			return c, locale.Errorf("the model %q in %s %w", name, path, err)
		}
	}
	return c, nil
}

func (m ModelFacts) check() error {
	switch {
	case m.Window < 0 || !isAmount(m.Input) || !isAmount(m.Cached) || !isAmount(m.Output):
		return locale.Errorf("has a window or price that is no amount: write a number, zero or above")
	case (m.Input == nil) != (m.Output == nil) || m.Cached != nil && m.Input == nil:
		return locale.Errorf("has only part of a price: give both input and output, in US dollars for a million tokens")
	}
	return nil
}

// isAmount accepts a number that is absent, or finite and not negative.
func isAmount(n *float64) bool { return n == nil || *n >= 0 && !math.IsInf(*n, 1) }

// pair returns base_url and api_key as they are written.
func (c config) pair(dirs Dirs) pair {
	return pair{address: c.BaseURL, key: c.APIKey, addressName: dirs.setting("base_url"), keyName: dirs.setting("api_key"), family: openAI}
}

func (c config) source(dirs Dirs, stored storedKeys) source {
	p := stored.complete(c.pair(dirs))
	if p.host() == hostOf(deepSeek.BaseURL) {
		p.family = deepSeek
		return source{deepSeek: p, model: c.Model}
	}
	return source{openAI: p, model: c.Model}
}

// fields lists the settings of config.yaml, in order.
func (c config) fields() (names []string, values map[string]reflect.Value) {
	values = map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[config]()) {
		if !field.Anonymous {
			name := field.Tag.Get("yaml")
			names, values[name] = append(names, name), reflect.ValueOf(c).FieldByIndex(field.Index)
		}
	}
	return names, values
}
