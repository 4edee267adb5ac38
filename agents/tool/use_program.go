package tool

import (
	"strings"

	"teamtui/exec/steps"
)

// UseProgram is offered only where there is a program to use.
const UseProgram = "use_program"

func init() {
	type arguments struct {
		Command commandLine `json:"command" also:"cmd script start"`
		Window  bool        `json:"window" also:"gui"`
		withSteps
	}
	define(definition{
		name: UseProgram, access: Runs, place: 88,
		description: "Start a program on your copy, use it as a person would, and get its screen and how it ended. Nothing lasts between calls. " +
			"It runs in an 80x24 terminal or, with window, on a virtual display, where you can also click. " +
			"text is what to type or await, the keys to press (Up Up Enter Ctrl+X), the seconds to wait, a size (40x12), or where to click (120,40).",
		schema: `{"type":"object","properties":{"command":{"type":"string"},"window":{"type":"boolean"},"steps":{"type":"array","items":{"type":"object","properties":` +
			`{"do":{"type":"string","enum":["type","press","await","wait","resize","click","double-click","screenshot"]},"text":{"type":"string"}},"required":["do"]}}},"required":["command"]}`,
		sightless: " A terminal's screenshot is text. You cannot see a window's, but take one for the developer, who sees it at acceptance.",
	}, func(_ Files, a arguments) (Result, error) {
		first := steps.Step{Do: steps.Start, What: strings.TrimSpace(string(a.Command))}
		if first.What == "" {
			return missing("command")
		} else if a.Window {
			first.Do = steps.Window
		}
		return a.after(first)
	})
}
