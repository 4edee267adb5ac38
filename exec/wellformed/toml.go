package wellformed

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func parseTOML(text string) *fault {
	var value map[string]any
	err := toml.Unmarshal([]byte(text), &value)
	if err == nil {
		return nil
	}
	found := &fault{1, strings.TrimPrefix(err.Error(), "toml: ")}
	if syntax, isSyntax := errors.AsType[*toml.DecodeError](err); isSyntax {
		found.line, _ = syntax.Position()
	}
	return found
}
