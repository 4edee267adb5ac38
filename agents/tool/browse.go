package tool

import (
	"strings"

	"teamtui/exec/steps"
)

// The tools that teamtui carries out as steps. Each is offered only where it is of use.
const (
	Browse    = "browse"
	WebFetch  = "web_fetch"
	WebSearch = "web_search"
)

// onAddress is the argument of the tools that open one.
type onAddress struct {
	Address string `json:"url" also:"address uri link path file page"`
}

func init() {
	type arguments struct {
		onAddress
		Serve string `json:"serve" also:"server command"`
		withSteps
	}
	define(definition{
		name: Browse, access: Runs, place: 90,
		description: "Open a page in a fresh browser, do the steps, and get its errors and its accessibility tree. Nothing lasts between calls. " +
			"url is an HTML file in your copy, a path such as / on the server, or an outside address, which the developer must allow. " +
			"serve is a command that starts a server on your copy. A target is a name from the tree; type also picks from a list. " +
			"text is the key for press, the seconds for wait, and a size such as 375x667 for resize.",
		sightless: " You cannot see a screenshot, so judge by the tree. The developer sees it at acceptance.",
		schema: `{"type":"object","properties":{"url":{"type":"string"},"serve":{"type":"string"},"steps":{"type":"array","items":{"type":"object","properties":` +
			`{"do":{"type":"string","enum":["click","double-click","type","press","await","wait","reload","resize"]},"target":{"type":"string"},"text":{"type":"string"}},"required":["do"]}},` +
			`"screenshot":{"type":"boolean"}},"required":["url"]}`,
	}, func(_ Files, a arguments) (Result, error) {
		if a.Address == "" {
			return missing("url")
		}
		list := steps.List{{Do: steps.Browse, What: strings.TrimSpace(a.Address)}}
		if serve := strings.TrimSpace(a.Serve); serve != "" {
			list = append(list, steps.Step{Do: steps.Serve, What: serve})
		}
		return a.after(list...)
	})
}
