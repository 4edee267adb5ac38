package wellformed

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"teamtui/internal/lazy"
)

func parseJSON(text string) *fault {
	var value json.RawMessage
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &value)); isSyntax {
		return &fault{lineAt(text, int(syntax.Offset)-1), syntax.Error()}
	}
	return nil
}

// A string is matched first, so that nothing within one is taken for a comment or a comma.
var (
	comment       = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|//.*|/\*(?s:.*?)\*/`)
	trailingComma = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|,\s*[\]}]`)
)

// parseJSONC allows comments and trailing commas.
func parseJSONC(text string) *fault {
	text = comment().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " " + strings.Repeat("\n", strings.Count(match, "\n"))
	})
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return parseJSON(trailingComma().ReplaceAllStringFunc(text, func(match string) string { return strings.TrimPrefix(match, ",") }))
}

func parseJSONLines(text string) *fault {
	for i, line := range strings.Split(text, "\n") {
		if found := parseJSON(line); found != nil && strings.TrimSpace(line) != "" {
			return &fault{i + 1, found.cause}
		}
	}
	return nil
}

// parseNotebook asks for no more than every reader of notebooks needs.
func parseNotebook(text string) *fault {
	if found := parseJSON(text); found != nil {
		return found
	}
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source any    `json:"source"`
		} `json:"cells"`
	}
	if json.Unmarshal([]byte(text), &notebook) != nil || notebook.Cells == nil {
		return &fault{1, `it has no list of "cells"`}
	}
	for i, cell := range notebook.Cells {
		if cell.Type == "" || cell.Source == nil {
			return &fault{1, fmt.Sprintf(`cell %d lacks "cell_type" or "source"`, i+1)}
		}
	}
	return nil
}
