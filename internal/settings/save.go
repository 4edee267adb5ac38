package settings

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

// Save writes one setting to config.yaml. The file's other settings and its comments stay.
func Save(dirs Dirs, name, value string) error {
	return save(dirs, yaml.MapSlice{{Key: name, Value: value}})
}

func save(dirs Dirs, values yaml.MapSlice) error {
	path := dirs.ConfigFile()
	text, err := readText(path)
	if err != nil {
		return locale.Errorf("read the settings: %w", err)
	}
	merged, err := merge(configFile(path, text), values)
	if err != nil {
		return err
	}
	if _, err := parseConfig(path, merged); err != nil {
		return err
	}
	if err := writePrivate(path, []byte(merged)); err != nil {
		return locale.Errorf("save the settings: %w", err)
	}
	return nil
}

// merge sets top-level values in a YAML text.
func merge(config yamlfile.File, values yaml.MapSlice) (string, error) {
	file, err := config.Syntax()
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
				if fresh.Key.String() == settingName(old.Key.GetToken().Value) {
					fresh.Key = old.Key
					err = errors.Join(err, fresh.Value.SetComment(old.Value.GetComment()))
				}
			}
		}
		mapping.Merge(update)
		return file.String(), err
	}
	return strings.TrimLeft(config.Text+"\n"+update.String()+"\n", "\n"), nil
}

// KeyPlace is where SaveEndpoint has left a key.
type KeyPlace int

// The places of a key.
const (
	NoKey KeyPlace = iota
	InEnvironment
	InKeyring
	InKeysFile
)

// SaveEndpoint makes an endpoint from Answered the user's own. Ending ctx only gives up on the keyring.
// The other settings and comments of config.yaml stay, and so does its api_key, which moves to the store.
func (s Settings) SaveEndpoint(ctx context.Context, e Endpoint) (KeyPlace, error) {
	keys, err := readKeys(s.Dirs)
	if err != nil {
		return NoKey, err
	}
	values := yaml.MapSlice{{Key: "base_url", Value: e.BaseURL}, {Key: "model", Value: e.Model}}
	if s.config.APIKey != "" {
		values = append(values, yaml.MapItem{Key: "api_key", Value: ""})
		if old, err := s.config.pair(s.Dirs).endpoint(); err == nil && old.BaseURL != e.BaseURL {
			old.doubtOpenAI()
			keys.put(ctx, old, s.Dirs)
		}
	}
	place := NoKey
	// A copy of a provider's variable would outlive a change of that variable.
	if slices.ContainsFunc(s.from.environment.all(), func(p pair) bool { return e.Key != "" && p.key == e.Key && p.baseURL() == e.BaseURL }) {
		place = InEnvironment
		keys[e.BaseURL] = storedKey{InEnvironment: true, Preset: e.Preset.ID}
	} else if entry := keys.put(ctx, e, s.Dirs); entry.Item != "" {
		place = InKeyring
	} else if entry.Key != "" {
		place = InKeysFile
	}
	if err := writeOwn(s.Dirs.KeysFile(), keys); err != nil {
		return NoKey, locale.Errorf("save the settings: %w", err)
	}
	return place, save(s.Dirs, values)
}

// Overruled returns the flag or variable that keeps a saved endpoint from being the session's, or "".
func (s Settings) Overruled(saved Endpoint) string {
	fresh, err := Load(s.Workspace, s.ModelFlag)
	now := fresh.Endpoint
	_, _, namesProvider := splitModel(cmp.Or(s.ModelFlag, s.from.environment.model))
	switch {
	case err != nil: // The next start reports it.
		return ""
	case now.BaseURL != saved.BaseURL && !namesProvider:
		return cmp.Or(now.addressSource, now.KeySource)
	case now.BaseURL != saved.BaseURL || now.Model != saved.Model:
		return fresh.modelSource()
	case now.Key != saved.Key:
		return now.KeySource
	}
	return ""
}
