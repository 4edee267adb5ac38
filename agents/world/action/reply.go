package action

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/internal/locale"
)

// Tool is the name of the one with which a model moves.
const Tool = "act"

// notesField is the model's own, unless the world has a field of that name.
const notesField = "notes"

// maxBraces bounds the search of a text, in which each brace may begin an object.
const maxBraces = 200

// Read finds the move in a model's reply: in its last call of the tool, or else in the last object of its text that is legal.
func (r Rules) Read(reply model.Message) (move json.RawMessage, notes string, err error) {
	var objects []map[string]any
	if !slices.ContainsFunc(reply.ToolCalls, func(call model.ToolCall) bool { return call.Name == Tool }) {
		objects = objectsIn(reply.Content)
	}
	for _, call := range reply.ToolCalls {
		if call.Name == Tool {
			objects = append(objects, objectsIn(call.Arguments)...)
		}
	}
	err = locale.Errorf("the reply holds no move as a JSON object")
	for i, fields := range slices.Backward(objects) {
		fields, notes = r.unwrapped(fields)
		move, fault := r.fitted(fields)
		if fault == nil {
			return move, notes, nil
		} else if i == len(objects)-1 {
			err = fault
		}
	}
	return nil, "", err
}

func objectsIn(text string) (objects []map[string]any) {
	for range maxBraces {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			break
		}
		value, rest := decodeFirst(text[at:])
		if fields, isObject := value.(map[string]any); isObject {
			objects, text = append(objects, fields), rest
		} else {
			text = text[at+1:]
		}
	}
	return objects
}

// unwrapped takes a move out of the envelope that a model may put it in, and its notes out of both.
func (r Rules) unwrapped(fields map[string]any) (_ map[string]any, notes string) {
	isWorlds := func(name string) bool { return r.Schema().Properties[name] != nil }
	for {
		if value := fields[notesField]; value != nil && !isWorlds(notesField) {
			notes = strings.TrimSpace(fmt.Sprint(value))
			delete(fields, notesField)
		}
		var inner map[string]any
		for _, name := range []string{"action", "move", Tool, "arguments", "parameters"} {
			if object, isObject := fields[name].(map[string]any); isObject && !isWorlds(name) {
				inner = object
			}
		}
		if inner == nil {
			return fields, notes
		}
		fields = inner
	}
}
