package tool

import (
	"strings"

	"teamtui/exec/steps"
)

func init() {
	type arguments struct {
		onAddress
		Prompt string `json:"prompt"` // what the role looks for, which it finds for itself here
	}
	define(definition{
		name: WebFetch, access: Runs, place: 100,
		description: "Read a web page as markdown. The developer must allow each call.",
		schema:      `{"type":"object","properties":{"url":{"type":"string"}},"required":["url"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		if a.Address == "" {
			return missing("url")
		}
		list := steps.List{{Do: steps.Fetch, What: strings.TrimSpace(a.Address)}}
		return Result{Steps: list}, list.Check()
	})
}
