package settings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Setting is one line of Describe.
type Setting struct {
	// Name is as in config.yaml.
	Name string
	// Value is "" if it is not set, and never a key.
	Value string
	// Source is a flag, a variable, a file, a preset, Keyring or Default.
	Source string
}

// The sources that are no flag, variable or file.
const (
	Default = "default"
	Keyring = "keyring"
)

// Describe lists every setting with the value in force, and where that came from.
func (s Settings) Describe() []Setting {
	e := s.Endpoint
	layered := map[string]Setting{
		"base_url": {Value: e.BaseURL, Source: e.addressSource},
		"api_key":  s.describeKey(),
		"model":    {Value: e.Model, Source: s.modelSource()},
	}
	if e.addressSource == "" && e.BaseURL != "" {
		layered["base_url"] = Setting{Value: e.BaseURL, Source: e.Preset.Name}
	}
	if s.config.SearchKey != "" {
		layered["search_key"] = Setting{Value: "set", Source: s.Dirs.ConfigFile()}
	} else if s.Search.Key != "" {
		layered["search_key"] = Setting{Value: "set", Source: braveKeyVariable}
	}
	names, values := s.config.fields()
	var all []Setting
	for _, name := range names {
		setting, isLayered := layered[name]
		if !isLayered && !values[name].IsZero() {
			setting = Setting{Value: brief(values[name].Interface()), Source: s.Dirs.ConfigFile()}
		}
		if name == "command_timeout" {
			if s.CommandTimeout == 0 {
				continue // Load has reported it.
			}
			setting.Value = s.CommandTimeout.String()
			if strings.TrimSpace(os.Getenv(timeoutVariable)) != "" {
				setting.Source = timeoutVariable
			}
		}
		if setting.Source == s.Dirs.setting(name) {
			setting.Source = s.Dirs.ConfigFile()
		}
		all = append(all, Setting{name, setting.Value, cmp.Or(setting.Source, Default)})
	}
	return all
}

func (s Settings) describeKey() Setting {
	e := s.Endpoint
	if e.Key == "" {
		return Setting{}
	}
	key := Setting{Value: "set", Source: e.KeySource}
	if e.KeySource == setupSource {
		key.Source = s.Dirs.KeysFile()
		if stored, _ := readKeys(s.Dirs); stored[e.BaseURL].Item != "" {
			key.Source = Keyring
		}
	}
	return key
}

// modelSource returns the strongest source that names the session's model.
func (s Settings) modelSource() string {
	for _, source := range []struct{ name, model string }{
		{"--model", strings.TrimSpace(s.ModelFlag)},
		{modelVariable, s.from.environment.model},
		{s.Dirs.ConfigFile(), s.from.config.model},
		{modelVariable + " (" + filepath.Join(s.Workspace, ".env") + ")", s.from.workspace.model},
	} {
		if provider, name, _ := splitModel(source.model); source.model != "" && cmp.Or(name, provider.Model) == s.Endpoint.Model {
			return source.name
		}
	}
	if slices.ContainsFunc(s.from.environment.others, func(p pair) bool { return p.model != "" && p.model == s.Endpoint.Model }) {
		return anthropicModelVariable
	}
	return ""
}

// brief leaves out the values of an open-ended mapping, since an MCP server's may hold a key.
func brief(value any) string {
	switch value := value.(type) {
	case *bool:
		return fmt.Sprint(*value)
	case map[string]string:
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			pairs = append(pairs, name+": "+value[name])
		}
		return strings.Join(pairs, ", ")
	case map[string]ModelFacts:
		return strings.Join(slices.Sorted(maps.Keys(value)), ", ")
	case map[string]any:
		return strings.Join(slices.Sorted(maps.Keys(value)), ", ")
	}
	return fmt.Sprint(value)
}
