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
		{`{"allOf": [{"properties": {"const": true}}, {"properties": {"b": {}}}], "required": ["b", "gone"]}`, `{"properties":{"b":{},"const":{}},"required":["b"]}`},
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
