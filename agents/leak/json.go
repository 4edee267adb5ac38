package leak

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"teamtui/agents/model"
	"teamtui/internal/lazy"
)

// jsonValue consumes one JSON value.
func (s *scanner) jsonValue() (json.RawMessage, bool) {
	rest := strings.TrimLeft(s.rest, space)
	decoder := json.NewDecoder(strings.NewReader(rest))
	var value json.RawMessage
	if decoder.Decode(&value) != nil {
		return nil, false
	}
	s.rest = rest[decoder.InputOffset():]
	return value, true
}

func (s *scanner) jsonArguments(name string) {
	isFenced := s.take(openFence) != nil
	if s.sees(closing) {
		s.add(name, "{}")
		return
	}
	value, ok := s.jsonValue()
	if !ok {
		s.giveUp(name, s.rest)
		return
	}
	s.add(name, string(value))
	if isFenced {
		s.take(closeFence)
	}
}

var nameField = lazy.Regexp(`^\s*\[?\s*\{\s*"name"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters)"`)

// jsonCalls reads an object that names a tool, or a list of them. With no markup around it, only the name tells it from other data.
func (s *scanner) jsonCalls(isMarked bool) bool {
	if !s.sees(inJSON) {
		return false
	}
	written := s.rest
	value, ok := s.jsonValue()
	if !ok {
		m := nameField().FindStringSubmatch(written)
		if ok = m != nil && (isMarked || offers(s.tools, m[1])); ok {
			s.giveUp(m[1], written)
		}
		return ok
	}
	calls := decodeCalls(value)
	if len(calls) == 0 || !isMarked && !(run{calls: calls}).isOffered(s.tools) {
		s.rest = written
		return false
	}
	s.calls = append(s.calls, calls...)
	return true
}

// jsonCall has every key that a call is written with. An object with another, such as a tool's description, is none.
type jsonCall struct {
	Name, Tool, Type string
	ToolName         string `json:"tool_name"`
	ID, Index        any

	Arguments, Parameters, Args, Input json.RawMessage

	Function  *jsonCall
	ToolCalls []jsonCall `json:"tool_calls"`
}

func decodeCalls(value json.RawMessage) []model.ToolCall {
	if value[0] == '{' {
		value = json.RawMessage("[" + string(value) + "]")
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.DisallowUnknownFields()
	var list []jsonCall
	if decoder.Decode(&list) != nil {
		return nil
	}
	if len(list) == 1 && list[0].ToolCalls != nil {
		list = list[0].ToolCalls
	}
	var calls []model.ToolCall
	for _, c := range list {
		if c.Function != nil {
			c = *c.Function
		}
		name := strings.TrimPrefix(cmp.Or(c.Name, c.ToolName, c.Tool), "functions.")
		arguments := cmp.Or(string(c.Arguments), string(c.Parameters), string(c.Args), string(c.Input), "{}")
		_ = json.Unmarshal([]byte(arguments), &arguments) // OpenAI's form has them in a string.
		if name == "" {
			return nil
		}
		calls = append(calls, model.ToolCall{Name: name, Arguments: arguments})
	}
	return calls
}
