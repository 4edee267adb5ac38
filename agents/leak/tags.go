package leak

import (
	"encoding/json"
	"strings"

	"teamtui/internal/lazy"
)

// These forms look like XML, but a value is raw text: nothing in it is escaped.

const parameterTag = `<(` + namespace + `)parameter(?:\s+name\s*)?=\s*["']?([\w.-]+)["']?(?:\s+string="(true|false)")?\s*>`

var (
	parameter     = atStart(parameterTag)
	parameterEdge = lazy.Regexp(`(?i)` + parameterTag + `|</(` + namespace + `)parameter>`)
	argumentKey   = atStart(`<arg_key>\s*([\w.-]+)\s*</arg_key>\s*<arg_value>`)
	argumentEdge  = lazy.Regexp(`(?i)</?arg_value>`)
)

// parameters reads the arguments of DeepSeek's DSML, and of Anthropic's and Qwen's forms.
func (s *scanner) parameters(name string) {
	written, arguments := s.rest, map[string]any{}
	for m := s.take(parameter); m != nil; m = s.take(parameter) {
		// Plain tags within DSML are text.
		value, ok := s.until(parameterEdge, func(tag string) bool { return isDSML(tag) == isDSML(m[1]) })
		switch key, isString := m[2], strings.ToLower(m[3]); {
		case !ok:
			s.giveUp(name, written)
			return
		case isString == "true":
			arguments[key] = value
		case isString == "false":
			arguments[key] = decoded(value)
		default:
			arguments[key] = s.typed(name, key, unframed(value))
		}
	}
	s.end(name, written, arguments, s.sees(invoked) || s.sees(closing) || s.sees(invoking) || len(arguments) > 0 && isBlank(s.rest))
}

func isDSML(tag string) bool { return strings.ContainsAny(tag, "｜|‖") }

// keysAndValues reads the arguments of GLM's form.
func (s *scanner) keysAndValues(name string) {
	written, arguments := s.rest, map[string]any{}
	for m := s.take(argumentKey); m != nil; m = s.take(argumentKey) {
		value, ok := s.until(argumentEdge, func(string) bool { return true })
		if !ok {
			s.giveUp(name, written)
			return
		}
		arguments[m[1]] = s.typed(name, m[1], value)
	}
	s.end(name, written, arguments, s.sees(closing) || isBlank(s.rest))
}

// elements reads a call whose tags are the names of the tool and of its arguments.
func (s *scanner) elements() bool {
	tool := s.take(asElement)
	if tool == nil || !offers(s.tools, tool[1]) {
		return false
	}
	arguments := map[string]any{}
	for m := s.take(asElement); m != nil; m = s.take(asElement) {
		value, rest, ok := strings.Cut(s.rest, "</"+m[1]+">")
		if !ok || len(arguments) == 0 && s.typeOf(tool[1], m[1]) == nil {
			return false
		}
		arguments[m[1]], s.rest = s.typed(tool[1], m[1], unframed(value)), rest
	}
	rest, isClosed := strings.CutPrefix(strings.TrimLeft(s.rest, space), "</"+tool[1]+">")
	if isClosed {
		s.rest = rest
		s.end(tool[1], "", arguments, true)
	}
	return isClosed
}

// until consumes a value and its closing tag. Pairs of such tags within the value are part of it.
func (s *scanner) until(edge lazy.Pattern, counts func(tag string) bool) (string, bool) {
	for at, depth := 0, 1; ; {
		found := edge().FindStringIndex(s.rest[at:])
		if found == nil {
			return "", false
		}
		start, end := at+found[0], at+found[1]
		switch tag := s.rest[start:end]; {
		case !counts(tag):
		case strings.HasPrefix(tag, "</"):
			depth--
		default:
			depth++
		}
		if at = end; depth == 0 {
			value := s.rest[:start]
			s.rest = s.rest[end:]
			return value, true
		}
	}
}

func (s *scanner) end(name, written string, arguments map[string]any, isWhole bool) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // the model reads its calls again
	if !isWhole || encoder.Encode(arguments) != nil {
		s.giveUp(name, written)
		return
	}
	s.add(name, strings.TrimSpace(encoded.String()))
}

// unframed drops the line ends that put a value's tags on lines of their own.
func unframed(value string) string {
	if strings.HasPrefix(value, "\r\n") {
		value = strings.ReplaceAll(value, "\r\n", "\n")
	}
	if inner, isFramed := strings.CutPrefix(value, "\n"); isFramed {
		return strings.TrimSuffix(inner, "\n")
	}
	return value
}

// typed gives a value the type that its tool declares, since the markup does not tell 5 from "5".
func (s *scanner) typed(tool, key, value string) any {
	if declared := s.typeOf(tool, key); declared == nil || strings.Contains(string(declared), `"string"`) {
		return value
	}
	return decoded(value)
}

// typeOf returns the type in an argument's schema, or that schema if it is a choice of types, or nil.
func (s *scanner) typeOf(tool, key string) json.RawMessage {
	for _, offered := range s.tools {
		var schema struct {
			Properties map[string]struct{ Type, AnyOf json.RawMessage }
		}
		if offered.Name != tool || json.Unmarshal(offered.Parameters, &schema) != nil {
			continue
		}
		if property := schema.Properties[key]; property.Type != nil {
			return property.Type
		}
		return schema.Properties[key].AnyOf
	}
	return nil
}

func decoded(value string) any {
	switch trimmed := strings.TrimSpace(value); {
	case strings.EqualFold(trimmed, "true"), strings.EqualFold(trimmed, "false"): // Qwen writes Python's
		return strings.EqualFold(trimmed, "true")
	case json.Valid([]byte(trimmed)):
		return json.RawMessage(trimmed)
	}
	return value
}
