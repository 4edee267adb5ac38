package mcp

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"teamtui/internal/settings"
)

func TestNamesFitProvidersAndStayDistinct(t *testing.T) {
	long := strings.Repeat("x", 70)
	names := []string{"a", "b", "a_b", "a.b", "a b", "a__b", "a_", "_b", "搜索", "查询", "", long + "1", long + "2"}
	allowed, seen := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`), map[string]bool{}
	for _, serverName := range names {
		for _, toolName := range names {
			name := newTool(&server{definition: settings.MCPServer{Name: serverName}}, &sdk.Tool{Name: toolName}).Name
			if !allowed.MatchString(name) || !IsTool(name) || seen[name] {
				t.Errorf("%q of %q is called %q", toolName, serverName, name)
			}
			seen[name] = true
		}
	}
	if IsTool("read_file") || IsTool("mcp__a") {
		t.Error("another name passes for an MCP tool")
	}
}

func TestSchemasBecomePlain(t *testing.T) {
	for _, c := range []struct{ written, want string }{
		{`{"$ref": "#/$defs/P", "description": "own"}`, `{"description":"own","type":"integer"}`},
		{`{"const": "x"}`, `{"enum":["x"],"type":"string"}`},
		{`{"type": "integer", "enum": [1, 2]}`, `{"description":"One of [1,2].","type":"integer"}`},
		{`{"type": ["array", "null"], "items": {"type": "string", "format": "uri"}}`, `{"items":{"type":"string"},"type":"array"}`},
		{`{"oneOf": [{"type": "string"}, {"type": "number"}, {"type": "null"}]}`, `{"anyOf":[{"type":"string"},{"type":"number"}]}`},
		{`{"allOf": [{"properties": {"const": {"type": "boolean"}}}, {"properties": {"b": {"default": 1}}}], "required": ["b", "gone"]}`,
			`{"properties":{"b":{"default":1,"type":"number"},"const":{"type":"boolean"}},"required":["b"],"type":"object"}`},
		{`{"enum": [1, 2]}`, `{"description":"One of [1,2].","type":"number"}`},
		{`{"type": ["string", "array"], "items": {"type": "string"}, "description": "d"}`,
			`{"anyOf":[{"description":"d","type":"string"},{"items":{"type":"string"},"type":"array"}]}`},
		{`{"type": "object", "properties": {"a": {"type": "string"}}, "anyOf": [{"minLength": 1}, {"properties": {"b": {"maximum": 2}}, "required": ["b"]}]}`,
			`{"anyOf":[{"properties":{"a":{"type":"string"}},"type":"object"},` +
				`{"properties":{"a":{"type":"string"},"b":{"maximum":2,"type":"number"}},"required":["b"],"type":"object"}]}`},
		{`true`, `{"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},{"items":{"type":"string"},"type":"array"}]}`},
		{`{"$ref": "#/$defs/Tree"}`, `{"items":{"items":{"type":"object"},"type":"array"},"type":"array"}`},
	} {
		var schema any
		must(t, json.Unmarshal([]byte(`{"$schema": "x", "additionalProperties": false, "properties": {"p": `+c.written+`},
			"$defs": {"P": {"type": "integer"}, "Tree": {"type": "array", "items": {"$ref": "#/$defs/Tree"}}}}`), &schema))
		if got, want := string(plainSchema(schema)), `{"properties":{"p":`+c.want+`},"type":"object"}`; got != want {
			t.Errorf("%s\n got %s\nwant %s", c.written, got, want)
		}
	}
}

func TestNestedAlternativesStaySmall(t *testing.T) {
	nested := `{}`
	for range 40 {
		nested = `{"properties": {"p": ` + nested + `}, "anyOf": [{"required": ["p"], "minLength": 1}, {"description": "d"}]}`
	}
	var schema any
	must(t, json.Unmarshal([]byte(nested), &schema))
	if size := len(plainSchema(schema)); size > 200_000 {
		t.Errorf("the schema has %d bytes", size)
	}
}
