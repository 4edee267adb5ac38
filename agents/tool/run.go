package tool

import "strings"

func init() {
	type arguments struct {
		Command string `json:"command"`
	}
	define(definition{
		name: "run", access: Runs, place: 80,
		description: "Run a shell command in your own copy of the workspace, which has what you have staged, and get its output. " +
			"What it changes is staged too. Git is read-only.",
		schema: `{"type":"object","properties":{"command":{"type":"string"}},"required":["command"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		command := strings.TrimSpace(a.Command)
		if command == "" {
			return missing("command")
		}
		return Result{Command: command}, nil
	})
}
