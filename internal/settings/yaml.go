package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

var (
	emptyDocument = lazy.Regexp(`(?m)^---((?:[ \t]*(?:#.*)?\n)+---)`)
	// mayBeKey is quoted text that is longer than any setting's name.
	mayBeKey = lazy.Regexp(`"[^"]{21,}"`)
)

// withoutEmptyDocuments keeps the line numbers. The parser would stop at an empty document, in silence.
func withoutEmptyDocuments(text string) string {
	for emptyDocument().MatchString(text) {
		text = emptyDocument().ReplaceAllString(text, "$1")
	}
	return text
}

// decodeYAML reads config.yaml. The names of settings match in any letter case, and curly quotes count as quotes.
func decodeYAML(text string, c *config) error {
	tokens := lexer.Tokenize(withoutEmptyDocuments(text))
	for _, t := range tokens {
		if t.Type == token.StringType {
			t.Value = typed.Uncurl(t.Value)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return err
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType || d.Body.Type() == ast.NullType
	})
	if len(documents) == 0 {
		return nil
	} else if len(documents) > 1 {
		return locale.Errorf("a line of --- divides the settings, and those below it would not count: remove the line, or them")
	}
	for _, setting := range entries(documents[0].Body) {
		if rename(setting, settingName) != "models" {
			continue
		}
		for _, model := range entries(setting.Value) {
			for _, fact := range entries(model.Value) {
				rename(fact, strings.ToLower)
			}
		}
	}
	return yaml.NodeToValue(documents[0].Body, c, yaml.Strict())
}

func entries(node ast.Node) []*ast.MappingValueNode {
	if mapping, is := node.(*ast.MappingNode); is {
		return mapping.Values
	}
	return nil
}

func rename(entry *ast.MappingValueNode, name func(written string) string) string {
	key, isText := entry.Key.(*ast.StringNode)
	if !isText {
		return ""
	}
	key.Value = name(key.Value)
	return key.Value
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

// explainYAML leaves out the library's excerpt of the file, and what else might show the key.
func explainYAML(path, text string, err error) error {
	located, is := errors.AsType[yaml.Error](err)
	if !is {
		return fmt.Errorf("%s: %w", path, err)
	}
	said := mayBeKey().ReplaceAllString(located.GetMessage(), `"…"`)
	if located.GetToken() == nil {
		return fmt.Errorf("%s: %s", path, said)
	}
	line := located.GetToken().Position.Line
	_, unknown := errors.AsType[*yaml.UnknownFieldError](err)
	_, mistyped := errors.AsType[*yaml.TypeError](err)
	problem := typed.YAMLSlip(text, line)
	switch {
	case problem != nil:
	case unknown:
		names, _ := config{}.fields()
		problem = locale.Errorf("%s; the keys are %s, and a model has window, input, cached, output and images", said, strings.Join(names, ", "))
	case mistyped:
		problem = locale.Errorf("this value is of the wrong kind; write plain numbers for tokens and dollars, true or false for a switch, and one text for a name")
	default:
		problem = locale.Errorf("%s; write each setting once, as `name: value`, and check the quotes and the indentation", said)
	}
	return locale.Errorf("%s, line %d: %w", path, line, problem)
}
