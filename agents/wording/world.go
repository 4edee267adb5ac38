package wording

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// Audience says who alone was told something. It is "" for all.
func Audience(to world.Audience) string {
	switch {
	case to.All:
		return ""
	case to.IsWatcher():
		return locale.T("only you")
	}
	return locale.F("to %s", locale.List(phrase.Listed(to.Seats)))
}

// Move tells the human what they can type for an ask, in a line for each field.
func Move(ask world.Ask) (lines []string) {
	rules := action.Must(ask.Action)
	for _, name := range rules.Fields() {
		takes := kindOf(rules.Schema().Properties[name])
		if choices := rules.Choices(name); len(choices) > 0 {
			takes = numbered(choices, name == rules.MainField())
		}
		if !slices.Contains(rules.Schema().Required, name) {
			takes += locale.F(" (%s)", locale.T("optional"))
		}
		if len(rules.Fields()) > 1 {
			takes = name + ": " + takes
		}
		lines = append(lines, takes)
	}
	return lines
}

func numbered(choices []string, takesNumbers bool) string {
	for i, number := range action.Numbers(choices) {
		if takesNumbers && number != "" && !strings.HasSuffix(choices[i], number) {
			choices[i] = number + " " + choices[i]
		}
	}
	return strings.Join(choices, " · ")
}

func kindOf(schema *jsonschema.Schema) string {
	switch {
	case schema == nil || schema.Type == "string" || schema.Type == "":
		return locale.T("any text")
	case schema.Type == "boolean":
		return locale.T("yes or no")
	case schema.Type == "array":
		return locale.T("a list")
	case schema.Type == "object":
		return "JSON"
	case schema.Minimum != nil && schema.Maximum != nil:
		return locale.F("a number from %v to %v", *schema.Minimum, *schema.Maximum)
	}
	return locale.T("a number")
}
