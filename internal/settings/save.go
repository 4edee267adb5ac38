package settings

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"teamtui/internal/locale"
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
	merged, err := merge(text, values)
	if err != nil {
		return explainYAML(path, text, err)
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
				if fresh.Key.String() == settingName(old.Key.GetToken().Value) {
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
