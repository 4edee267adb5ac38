package tool

import "strings"

// LookAtData is the tool that runs Python beside the kernel. Only a step that runs cells has it.
const LookAtData = "look_at_data"

func init() {
	type arguments struct {
		Code string `json:"code" also:"python script source command"`
	}
	define(definition{
		name: LookAtData, access: Runs, place: 85,
		description: "Run Python with the kernel's variables, and get what it prints. Nothing of it lasts: no variable, import, file or notebook cell.",
		schema:      `{"type":"object","properties":{"code":{"type":"string"}},"required":["code"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		if strings.TrimSpace(a.Code) == "" {
			return missing("code")
		}
		return Result{Command: strings.Trim(a.Code, "\r\n"), Cell: true}, nil
	})
}
