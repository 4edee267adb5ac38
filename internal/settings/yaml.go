package settings

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

func configFile(path, text string) yamlfile.File {
	return yamlfile.File{Name: path, Text: text, Advice: locale.Errorf("write each setting once, as `name: value`, and check the quotes and the indentation")}
}

// decodeConfig matches the names of settings in any letter case.
func decodeConfig(file yamlfile.File) (c config, err error) {
	root, err := file.Parse()
	if err != nil {
		return c, err
	}
	for _, setting := range root.Items {
		name := settingName(setting.Key)
		setting.DecodeAs(name)
		if name != "models" {
			continue
		}
		for _, model := range setting.Items {
			for _, fact := range model.Items {
				fact.DecodeAs(strings.ToLower(fact.Key))
			}
		}
	}
	err = root.Decode(&c, yaml.Strict())
	if _, isUnknown := errors.AsType[*yaml.UnknownFieldError](err); isUnknown {
		names, _ := config{}.fields()
		file.Advice = locale.Errorf("the keys are %s, and a model has window, input, cached, output and images", strings.Join(names, ", "))
	} else if _, isMistyped := errors.AsType[*yaml.TypeError](err); isMistyped {
		file.Advice = locale.Errorf("write plain numbers for tokens and dollars, true or false for a switch, and one text for a name")
	}
	return c, file.Explain(err)
}

// settingName returns the setting that a name such as Base-URL or baseUrl means, or else the name itself.
func settingName(written string) string {
	bare := strings.NewReplacer("_", "", "-", "")
	names, _ := config{}.fields()
	if slices.Contains(names, written) {
		return written
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(bare.Replace(name), bare.Replace(written)) }); i >= 0 {
		return names[i]
	}
	return written
}
