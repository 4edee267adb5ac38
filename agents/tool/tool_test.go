package tool

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"teamtui/agents/model"
)

func TestEachToolIsFullyDefined(t *testing.T) {
	for i, tool := range all {
		var schema jsonschema.Schema
		if err := json.Unmarshal([]byte(tool.schema), &schema); err != nil || schema.Type != "object" {
			t.Errorf("%s has the schema %s: %v", tool.name, tool.schema, err)
		}
		for _, name := range schema.Required {
			if schema.Properties[name] == nil {
				t.Errorf("%s requires %s, which it does not describe", tool.name, name)
			}
		}
		// Only an argument that the tool reads can have the wrong type.
		for name := range schema.Properties {
			got := Call(nil, Names(), model.ToolCall{Name: tool.name, Arguments: `{"` + name + `":[[]]}`})
			if !strings.Contains(got.Text, "not the JSON object") {
				t.Errorf("%s with a list as %s gave %+v", tool.name, name, got)
			}
		}
		if tool.access == Unknown || tool.description == "" {
			t.Errorf("%s lacks its access or description", tool.name)
		}
		if slices.ContainsFunc(all[:i], func(other definition) bool { return other.name == tool.name || other.place == tool.place }) {
			t.Errorf("%s shares its name or place with another tool", tool.name)
		}
	}
}

func TestToolsAreDescribedInOneOrder(t *testing.T) {
	var got []string
	for _, tool := range Describe([]string{"run", "mcp:server", "edit_file", "search", "list_files"}) {
		got = append(got, tool.Name)
	}
	if want := []string{"list_files", "search", "edit_file", "run"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAccessIsDeclaredAndNotGuessedFromTheName(t *testing.T) {
	for name, want := range map[string]Access{"read_file": Reads, "rename_file": ChangesFiles, "run": Runs, "mcp:disk/write_file": Unknown} {
		if got := AccessOf(name); got != want {
			t.Errorf("%s has access %d, want %d", name, got, want)
		}
	}
}

func TestARoleCanCallOnlyItsOwnTools(t *testing.T) {
	call := model.ToolCall{Name: "run", Arguments: `{"command":" ls "}`}
	if got := Call(nil, []string{"run"}, call); got.Command != "ls" {
		t.Errorf("got %+v", got)
	}
	got := Call(nil, []string{"search", "read_file"}, call)
	if got.Command != "" || got.Text != `Error: you have no tool called "run"; yours are: search, read_file` {
		t.Errorf("got %+v", got)
	}
}

func TestPatchesAreOfferedToTheModelsTrainedOnThem(t *testing.T) {
	for name, want := range map[string]bool{
		"gpt-5.1": true, "openai/GPT-4.1-mini": true, "codex-mini-latest": true, "o3": true, "gpt-oss:20b": true,
		"gpt-4o": false, "deepseek-chat": false, "claude-sonnet-4-5": false, "olmo3": false,
	} {
		if got := len(Describe(OfferedTo(name, []string{"edit_file"}))) == 2; got != want || len(OfferedTo(name, []string{"search"})) != 1 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
