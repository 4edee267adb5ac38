package team

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"teamtui/internal/effort"
)

// meanings are what an editor shows for each key, by the type that holds it.
var meanings = map[reflect.Type]map[string]string{
	reflect.TypeFor[file](): {
		"extends":  "The team that this one changes: a name, or a path from this file.",
		"remove":   "Inherited roles and steps to take out.",
		"name":     "Defaults to the file's name.",
		"about":    "One line, for the list of teams.",
		"rounds":   "Turns in all that routes may lead to before you take over.",
		"packages": "Python packages to install with the kernel, where there is none.",
		"rules":    "Part of every role's system prompt.",
		"words":    "Other spellings of headings and choices.",
		"roles":    "The agents. One with an inherited name changes only the keys given.",
		"steps":    "The flow, in any order. One with an inherited name changes only the keys given.",
	},
	reflect.TypeFor[Role](): {
		"name":        "What steps and @messages call it.",
		"title":       "Heads its pane. Defaults to its name.",
		"profile":     "Who it is.",
		"goal":        "What it works towards.",
		"constraints": "What it must and must not do.",
		"terse":       "Takes the place of the constraints for a small model.",
		"model":       "A model's name, never an address.",
		"effort":      "How hard its model thinks.",
		"tools":       "Native tools, and mcp:SERVER or mcp:SERVER/TOOL.",
		"sees":        "The only steps whose handoffs it may get.",
		"like":        "The role that fills in the keys left out.",
	},
	reflect.TypeFor[fileStep](): {
		"name":              "What other steps call it.",
		"kind":              "What it does. Defaults to a role's turn.",
		"role":              "Who takes the turn.",
		"needs":             "It runs after these, and again whenever one of them did.",
		"before":            "Steps that are to need and see this one.",
		"sees":              "Steps whose handoffs its role gets. Defaults to its needs.",
		"when":              "It is skipped unless this holds.",
		"on_demand":         "It runs only when a route leads to it, or you write to its role.",
		"rounds":            "How often routes may lead to it before you take over. With speakers, how often each speaks.",
		"speakers":          "Copies of its role that speak in this order, and hear each other.",
		"routes":            "Where its handoff goes out of turn. The first that fits is taken.",
		"for_each":          "One turn for each task of a list, by copies of its role.",
		"prompt":            "What its role is asked to do.",
		"headings":          "Its reply needs all of these.",
		"terse":             "Takes the place of the prompt for a small model.",
		"optional_for_bugs": "Headings that the reply may leave out if a criterion is marked (bug).",
		"questions":         "The heading under which it may ask you to choose.",
		"choices":           "Headings under which one of some words stands.",
		"produces":          "What it hands on beside text.",
		"criteria":          "The heading that lists acceptance criteria.",
		"program":           "The heading that says how to start the program.",
		"keeps":             "No other role can change the files it hands on.",
		"blind":             "Its first turn reads files as they were before the request.",
		"saves":             "The path at which its document lands in the workspace.",
		"talks":             "Any reply is a handoff, and the roles that see it get every one.",
		"loose":             "Unmarked python and sh blocks are proposed for running.",
		"apart":             "Its handoff is a candidate, written only if it is picked.",
		"votes":             "The heading under which it names the candidate that it prefers.",
		"world":             "A built-in world's name, or {run: COMMAND}.",
		"seats":             "Each role's number of seats in the world. With 0 the world names them.",
		"options":           "Passed to the world as they are.",
		"hands_on":          "Has no effect: a role always has its tools.",
	},
	reflect.TypeFor[FanOut](): {
		"step":     "The step that lists the tasks.",
		"heading":  "The heading under which it lists them.",
		"parallel": "Turns at once. Defaults to 4.",
	},
	reflect.TypeFor[Condition](): {
		"step":      "Whose handoff is looked at. A route looks at its own step's.",
		"heading":   "Holds if this heading is filled in.",
		"is":        "Holds if this choice stands under the heading.",
		"ends_with": "Holds if this word ends the handoff.",
	},
	reflect.TypeFor[Route](): {
		"when":     "Taken only if this holds.",
		"evidence": "What the reply must bring too: a dispute that names a test and quotes the request, or a finding that a command or a quoted line shows.",
		"on":       "Taken only after this result.",
		"to":       "A turn, the checks or acceptance.",

		"until_round": "Not taken once its step has handed on this often, so that the loop ends and the flow goes on.",
	},
}

type object = map[string]any

// Schema is the JSON Schema of a team file. It covers keys and types; Load also checks names and the flow.
func Schema() []byte {
	schema := schemaOf(reflect.TypeFor[file](), "")
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "A teamtui team"
	data, _ := json.MarshalIndent(schema, "", "  ") // only maps, lists and texts
	return append(data, '\n')
}

func schemaOf(t reflect.Type, key string) object {
	if own, hasOwnForm := reflect.New(t).Interface().(ownForm); hasOwnForm {
		return own.schema()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), key)
	case reflect.String:
		return textSchema(key)
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int:
		return object{"type": "integer", "minimum": 0}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": schemaOf(t.Elem(), "")}
	case reflect.Slice:
		item := schemaOf(t.Elem(), key)
		list := object{"type": "array", "items": item}
		if t.Elem().Kind() == reflect.String {
			return object{"anyOf": []object{item, list}}
		}
		return list
	}
	properties := object{}
	for name, field := range keysOf(t).fields {
		property := schemaOf(field.Type, name)
		property["description"] = meanings[t][name]
		if field.Type.Kind() == reflect.Pointer {
			property["type"] = []string{"object", "null"} // null clears an inherited one
		}
		properties[name] = property
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if required := map[string][]string{"roles": {"name"}, "steps": {"name"}, "routes": {"to"}, "for_each": {"step", "heading"}}[key]; required != nil {
		schema["required"] = required
	}
	return schema
}

func textSchema(key string) object {
	if values := map[string][]string{"kind": kinds, "on": results, "evidence": evidences, "produces": products, "effort": effort.Levels}[key]; values != nil {
		return object{"enum": values}
	} else if key == "tools" {
		return object{"type": "string", "pattern": "^(" + strings.Join(slices.Concat(nativeTools, []string{"mcp:.+"}), "|") + ")$", "examples": nativeTools}
	}
	return object{"type": "string"}
}
