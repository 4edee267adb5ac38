package tool

import (
	"slices"

	"teamtui/agents/patchtext"
	"teamtui/internal/lazy"
)

const applyPatch = "apply_patch"

func init() {
	type arguments struct {
		Input string `json:"input" also:"patch patchtext diff"`
	}
	define(definition{
		name: applyPatch, access: ChangesFiles, place: 55, comesWith: editFile,
		description: "Apply a patch, all of it or none. Between the lines `*** Begin Patch` and `*** End Patch` it has `*** Add File: PATH` with + lines, " +
			"`*** Delete File: PATH`, or `*** Update File: PATH` with an optional `*** Move to: PATH` and hunks: `@@`, then lines that start with a space, - or +.",
		schema: `{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`,
	}, func(files Files, a arguments) (Result, error) { return patched(files, a.Input) })
}

func patched(files Files, text string) (Result, error) {
	parts, err := patchtext.Parse(text)
	if err != nil {
		return Result{}, err
	}
	return staged(files.Patch(parts))
}

// patchCommand is a script that only hands a patch to apply_patch, which is a program in those models' own harness.
var patchCommand = lazy.Regexp(`(?s)\Aapply_patch *<<-? *\S+\s*\*\*\* Begin Patch\r?\n.*\n\*\*\* End Patch\s*\w*\z`)

var trainedOnPatches = lazy.Regexp(`(?i)(?:^|[^a-z0-9])(?:gpt-?(?:4\.1|[5-9]|oss)|codex|o[34](?:$|-))`)

// OfferedTo adds apply_patch to a role's tools if the role edits files, and its model was trained on that tool.
func OfferedTo(model string, names []string) []string {
	if slices.Contains(names, editFile) && trainedOnPatches().MatchString(model) {
		return append(slices.Clip(names), applyPatch)
	}
	return names
}
