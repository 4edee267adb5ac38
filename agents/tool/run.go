package tool

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"teamtui/exec/script"
)

func init() {
	type arguments struct {
		Command commandLine `json:"command" also:"cmd script"`
		Folder  string      `json:"workdir" also:"cwd directory dir workingdirectory"`
	}
	define(definition{
		name: "run", access: Runs, place: 80,
		description: "Run a shell command in your own copy of the workspace, which has your changes, and get its output, of which 12 KB are shown at once. " +
			"If your work is to write files, what it changes is part of that. Git is read-only.",
		schema: `{"type":"object","properties":{"command":{"type":"string"}},"required":["command"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		command := strings.TrimSpace(string(a.Command))
		if command == "" {
			return missing("command")
		}
		if a.Folder != "" && a.Folder != "." {
			command = "cd -- " + script.Quote(a.Folder) + " || exit\n" + command
		}
		return Result{Command: command}, nil
	})
}

// commandLine is a script, which a model may also give as a program and its arguments.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var words []string
	if json.Unmarshal(data, &words) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	if len(words) == 3 && slices.Contains([]string{"bash", "sh"}, words[0]) && slices.Contains([]string{"-c", "-lc"}, words[1]) {
		*c = commandLine(words[2])
		return nil
	}
	for i, word := range words {
		quoted, err := syntax.Quote(word, syntax.LangBash)
		if err != nil {
			return err
		}
		words[i] = quoted
	}
	*c = commandLine(strings.Join(words, " "))
	return nil
}
