package settings

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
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
	Models           map[string]ModelFacts `yaml:"models"`
	MaxCost          float64               `yaml:"max_cost"`
	MaxSessionTokens int                   `yaml:"max_session_tokens"`

	MCPServers map[string]any `yaml:"mcpServers"`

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
		return config{}, fmt.Errorf("read the settings: %w", err)
	}
	return parseConfig(path, text)
}

func parseConfig(path, text string) (config, error) {
	var c config
	if err := yaml.UnmarshalWithOptions([]byte(text), &c, yaml.Strict()); err != nil {
		return c, explainYAML(path, err)
	}
	for _, value := range []*string{&c.BaseURL, &c.APIKey, &c.Model, &c.ReasoningEffort} {
		*value = strings.TrimSpace(*value)
	}
	c.ReasoningEffort = strings.ToLower(c.ReasoningEffort)
	c.tidy()
	switch {
	case c.MaxTokens < 0:
		return c, fmt.Errorf("max_tokens in %s is negative: remove it to use the server's limit", path)
	case c.APIKey != "" && c.BaseURL == "":
		return c, fmt.Errorf("api_key in %s has no address: add one, such as base_url: %s", path, deepSeek.BaseURL)
	case !isAmount(&c.MaxCost) || c.MaxSessionTokens < 0:
		return c, fmt.Errorf("max_cost or max_session_tokens in %s is no amount: write a number above zero, or remove it", path)
	}
	for role, model := range c.Roles {
		c.Roles[role] = strings.TrimSpace(model)
		if err := checkModel(c.Roles[role]); err != nil {
			return c, fmt.Errorf("roles in %s: %w", path, err)
		}
	}
	for name, facts := range c.Models {
		if err := facts.check(); err != nil {
			return c, fmt.Errorf("the model %q in %s %w", name, path, err)
		}
	}
	return c, nil
}

func (m ModelFacts) check() error {
	switch {
	case m.Window < 0 || !isAmount(m.Input) || !isAmount(m.Cached) || !isAmount(m.Output):
		return errors.New("has a window or price that is no amount: write a number, zero or above")
	case (m.Input == nil) != (m.Output == nil) || m.Cached != nil && m.Input == nil:
		return errors.New("has only part of a price: give both input and output, in US dollars for a million tokens")
	}
	return nil
}

// isAmount accepts a number that is absent, or finite and not negative.
func isAmount(n *float64) bool { return n == nil || *n >= 0 && !math.IsInf(*n, 1) }

// explainYAML leaves out the excerpt of the file that the library prints, which would show the key.
func explainYAML(path string, err error) error {
	var located yaml.Error
	if !errors.As(err, &located) || located.GetToken() == nil {
		return fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	problem := located.GetMessage()
	if _, unknown := errors.AsType[*yaml.UnknownFieldError](err); unknown {
		problem += "; the keys are base_url, api_key, model, max_tokens, reasoning_effort, tools, command_timeout, " +
			"theme, language, notify, keys, draft_ahead, sandbox, sandbox_image, " +
			"roles, max_cost, max_session_tokens, mcpServers and models, where a model has window, input, cached, output and images"
	} else {
		problem += "; write each setting as `name: value`, with plain numbers for tokens and dollars, and true or false for tools and images"
	}
	return fmt.Errorf("%s, line %d: %s", path, located.GetToken().Position.Line, problem)
}

func (c config) source(path string) source {
	p := pair{address: c.BaseURL, key: c.APIKey, addressName: "base_url in " + path, keyName: "api_key in " + path, family: openAI}
	if p.host() == hostOf(deepSeek.BaseURL) {
		p.family = deepSeek
		return source{deepSeek: p, model: c.Model}
	}
	return source{openAI: p, model: c.Model}
}

// SaveEndpoint checks an address, key and model and writes them to config.yaml.
// The file's other settings and its comments stay.
func SaveEndpoint(dirs Dirs, e Endpoint) error {
	model := strings.TrimSpace(e.Model)
	e, err := pair{address: strings.TrimSpace(e.BaseURL), key: strings.TrimSpace(e.Key), addressName: "the address", keyName: "the key"}.endpoint()
	if err := errors.Join(err, checkModel(model)); err != nil {
		return err
	}
	if provider, hosted := e.Provider(); hosted && e.Key == "" {
		return fmt.Errorf("%s needs a key: paste one from your account there", provider.Name)
	}
	return save(dirs, yaml.MapSlice{{Key: "base_url", Value: e.BaseURL}, {Key: "api_key", Value: e.Key}, {Key: "model", Value: model}})
}

// Save writes one setting to config.yaml. The file's other settings and its comments stay.
func Save(dirs Dirs, name, value string) error {
	return save(dirs, yaml.MapSlice{{Key: name, Value: value}})
}

func save(dirs Dirs, values yaml.MapSlice) error {
	path := dirs.configFile()
	text, err := readText(path)
	if err != nil {
		return fmt.Errorf("read the settings: %w", err)
	}
	text, err = merge(text, values)
	if err != nil {
		return explainYAML(path, err)
	}
	if _, err := parseConfig(path, text); err != nil {
		return err
	}
	if err := writePrivate(path, []byte(text)); err != nil {
		return fmt.Errorf("save the settings: %w", err)
	}
	return nil
}

// merge sets top-level values in a YAML text.
func merge(text string, values yaml.MapSlice) (string, error) {
	file, err := parser.ParseBytes([]byte(text), parser.ParseComments)
	if err != nil {
		return "", err
	}
	node, err := yaml.ValueToNode(values)
	if err != nil {
		return "", err
	}
	update := node.(*ast.MappingNode)
	for _, doc := range file.Docs {
		mapping, ok := doc.Body.(*ast.MappingNode)
		if !ok {
			continue
		}
		// A comment at the end of a line hangs on the value that is being replaced.
		for _, old := range mapping.Values {
			for _, fresh := range update.Values {
				if fresh.Key.String() == old.Key.GetToken().Value {
					fresh.Key = old.Key
					err = errors.Join(err, fresh.Value.SetComment(old.Value.GetComment()))
				}
			}
		}
		mapping.Merge(update)
		return file.String(), err
	}
	return strings.TrimLeft(text+"\n"+update.String()+"\n", "\n"), nil
}
