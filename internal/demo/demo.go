// Package demo is the script that `teamtui demo` plays: a snake game whose
// first version has a real fault, which QA's test really finds. Another of
// those tests cannot fail, and is really caught. It also has the speeches of `teamtui demo debate`.
package demo

import (
	"embed"
	"encoding/json"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/scripted"
)

// Request is what the demo asks of the team.
const Request = "Write a snake game for the terminal, with tests"

// Motion is what it asks of the debate.
const Motion = "Should a team of five review every change before it is merged?"

// Label says on screen that no model is at work.
const Label = "demo: scripted model"

// Each file is named after a step, with _2 for its second turn, and holds its reasoning, a line of ---, and its reply.
// A first line that starts with "$ " is a command that the role runs before that.
// What stands between « and » is translated.
//
//go:embed replies/*.md
var replies embed.FS

var phrase = lazy.Regexp(`«[^»]*»`)

func translated(reply string) string {
	return phrase().ReplaceAllStringFunc(reply, func(marked string) string { return locale.T(strings.Trim(marked, "«»")) })
}

// Script returns the replies by step, in the human's language.
func Script() scripted.Script {
	script := scripted.Script{}
	entries, _ := replies.ReadDir("replies")
	for _, entry := range entries {
		data, _ := replies.ReadFile("replies/" + entry.Name())
		step, _, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".md"), "_")
		reasoning, text, _ := strings.Cut(translated(string(data)), "\n---\n")
		if rest, runs := strings.CutPrefix(reasoning, "$ "); runs {
			var command string
			command, reasoning, _ = strings.Cut(rest, "\n")
			arguments, _ := json.Marshal(map[string]string{"command": command})
			script[step] = []scripted.Reply{{Calls: []scripted.Call{{Name: "run", Arguments: string(arguments)}}}}
		}
		script[step] = append(script[step], scripted.Reply{Reasoning: reasoning, Text: text})
	}
	return script
}
