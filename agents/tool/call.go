package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

// Result is a tool's answer.
type Result struct {
	Text string
	// Pictures go to the model with Text, and to the role's pane.
	Pictures []picture.Picture
	// Command, if it is set, is a script that the caller must run. Its outcome is then the answer.
	Command string
	// Cell says that Command is Python for the kernel.
	Cell bool
	// Label is one line about the call, for the role's pane. Call sets it.
	Label string
}

// Call answers a call by a role that may use the allowed tools. A failure is an answer too, since the role can act on it.
func Call(files Files, allowed []string, call model.ToolCall) Result {
	arguments := []byte(cmp.Or(strings.TrimSpace(call.Arguments), "{}"))
	label := phrase.OneLine(call.Name + " " + subjectOf(arguments))

	tool, found := find(call.Name)
	if !found || !slices.Contains(allowed, cmp.Or(tool.comesWith, call.Name)) {
		return failed(label, fmt.Errorf("you have no tool called %q; yours are: %s", call.Name, strings.Join(allowed, ", ")))
	}
	result, err := tool.call(files, arguments)
	if err != nil {
		return failed(label, err)
	}
	if patchCommand().MatchString(result.Command) && slices.Contains(allowed, editFile) {
		if result, err = patched(files, result.Command); err != nil {
			return failed(applyPatch, err)
		}
		label = applyPatch
	}
	result.Label = label
	return result
}

// subjectOf is the pattern and the path of a call, under any of their names. The tool reports broken arguments.
func subjectOf(arguments []byte) string {
	var given map[string]json.RawMessage
	var subject searchArguments
	_ = json.Unmarshal(arguments, &given)
	for name, value := range given {
		one, _ := json.Marshal(map[string]json.RawMessage{name: value})
		_ = decode(one, &subject)
	}
	return subject.Pattern + " " + subject.Path
}

func failed(label string, err error) Result {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return Result{Text: "Error: " + err.Error(), Label: label + ": " + cause}
}

// staged is the answer of a tool that changes files.
func staged(err error) (Result, error) { return Result{Text: "Done."}, err }

func missing(argument string) (Result, error) {
	return Result{}, fmt.Errorf("the argument %s is missing", argument)
}
