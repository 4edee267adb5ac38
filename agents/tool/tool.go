// Package tool has the tools that roles call, each in a file of its own with its schema, its access and its call.
// A tool touches nothing but the Files that it is given, so the package does no I/O.
package tool

import (
	"cmp"
	"encoding/json"
	"slices"

	"teamtui/agents/model"
)

// Access is what a tool can do to a role's copy.
type Access int

// The kinds of access. Unknown is that of a name that is no tool here, such as an MCP server's.
const (
	Unknown Access = iota
	Reads
	ChangesFiles
	Runs
)

type definition struct {
	name, description string
	// One of these follows the description, by whether the model takes images.
	sighted, sightless string
	// schema is the JSON Schema of the arguments.
	schema string
	access Access
	// place orders the tools in a request. Any change to that order makes prompt caches miss.
	place int
	// comesWith names the tool that a role must have to call this one, which team files do not name.
	comesWith string
	call      func(files Files, arguments []byte) (Result, error)
}

// all is in the order of place.
var all []definition

// define adds a tool, whose call gets its arguments decoded. Each tool's file calls it at start.
func define[Arguments any](tool definition, call func(Files, Arguments) (Result, error)) {
	tool.call = func(files Files, written []byte) (Result, error) {
		var arguments Arguments
		if err := decode(written, &arguments); err != nil {
			return Result{}, err
		}
		return call(files, arguments)
	}
	all = append(all, tool)
	slices.SortStableFunc(all, func(a, b definition) int { return cmp.Compare(a.place, b.place) })
}

func find(name string) (tool definition, found bool) {
	i := slices.IndexFunc(all, func(tool definition) bool { return tool.name == name })
	if i < 0 {
		return definition{}, false
	}
	return all[i], true
}

// Names lists the tools that a team file can name.
func Names() []string {
	var names []string
	for _, tool := range all {
		if tool.comesWith == "" {
			names = append(names, tool.name)
		}
	}
	return names
}

// NamesWith lists the tools that have an access.
func NamesWith(access Access) []string {
	return slices.DeleteFunc(Names(), func(name string) bool { return AccessOf(name) != access })
}

// AccessOf says what the named tool can do.
func AccessOf(name string) Access {
	tool, _ := find(name)
	return tool.access
}

// Describe gives the named tools as a model gets them, always in the same order and bytes.
func Describe(names []string) []model.Tool {
	var described []model.Tool
	for _, tool := range all {
		if slices.Contains(names, tool.name) {
			described = append(described, model.Tool{Name: tool.name, Description: tool.description + tool.sighted, Parameters: json.RawMessage(tool.schema)})
		}
	}
	return described
}

// WithoutSight amends described tools for a model that takes no images.
func WithoutSight(described []model.Tool) []model.Tool {
	for i := range described {
		tool, _ := find(described[i].Name)
		described[i].Description = tool.description + tool.sightless
	}
	return described
}
