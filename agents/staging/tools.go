package staging

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/mcp"
	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
	"teamtui/internal/phrase"
)

// arguments are those of all the tools.
type arguments struct {
	Path    string      `json:"path"`
	Pattern string      `json:"pattern"`
	Line    json.Number `json:"line"`
	Content *string     `json:"content"`
	Old     string      `json:"old"`
	New     *string     `json:"new"`
	To      string      `json:"to"`
	Command string      `json:"command"`
}

type tool struct {
	name, description string
	required          []string
	optional          []string
	call              func(*stager, arguments) (string, error)
}

const runTool = "run"

var tools = []tool{
	{"list_files", "List the workspace's files, or those under path.", nil, []string{"path"}, (*stager).listFiles},
	{"search", "Find lines that match a regular expression, in all UTF-8 files up to 4 MB or those under path.", []string{"pattern"}, []string{"path"}, (*stager).search},
	{"read_file", "Read a file, from its start or from line.", []string{"path"}, []string{"line"}, (*stager).readFile},
	{"write_file", "Stage a whole file.", []string{"path", "content"}, nil, func(s *stager, a arguments) (string, error) {
		if a.Content == nil {
			return "", errors.New("the argument content is missing")
		}
		return "Staged.", s.writeFile(a.Path, *a.Content)
	}},
	{"edit_file", "Stage the replacement of old, which must occur exactly once in the file, by new.", []string{"path", "old", "new"}, nil, func(s *stager, a arguments) (string, error) {
		if a.New == nil {
			return "", errors.New("the argument new is missing")
		}
		return "Staged.", s.editFile(a.Path, a.Old, *a.New, false)
	}},
	{"delete_file", "Stage the deletion of a file.", []string{"path"}, nil, func(s *stager, a arguments) (string, error) {
		return "Staged.", s.moveFile(a.Path, "")
	}},
	{"rename_file", "Stage the move of a file to another path.", []string{"path", "to"}, nil, func(s *stager, a arguments) (string, error) {
		if a.To == "" {
			return "", errors.New("the argument to is missing")
		}
		return "Staged.", s.moveFile(a.Path, a.To)
	}},
	{runTool, "Run a shell command in your own copy of the workspace, which has what you have staged, and get its output. What it changes is staged too. Git is read-only.", []string{"command"}, nil, func(*stager, arguments) (string, error) {
		return "", errors.New("the argument command is missing")
	}},
}

// Tools describes the named tools to a model, always in the same order and bytes.
func Tools(names []string) []model.Tool {
	var offered []model.Tool
	for _, tool := range tools {
		if !slices.Contains(names, tool.name) {
			continue
		}
		properties := map[string]map[string]string{}
		for _, name := range slices.Concat(tool.required, tool.optional) {
			properties[name] = map[string]string{"type": "string"}
			if name == "line" {
				properties[name]["type"] = "integer"
			}
		}
		schema, _ := json.Marshal(struct {
			Type       string                       `json:"type"`
			Properties map[string]map[string]string `json:"properties"`
			Required   []string                     `json:"required,omitempty"`
		}{"object", properties, tool.required})
		offered = append(offered, model.Tool{Name: tool.name, Description: tool.description, Parameters: schema})
	}
	return offered
}

// callTools answers calls in order, up to one that has to pass a gate.
func (s *stager) callTools() {
	for _, call := range s.Calls {
		if mcp.IsTool(call.Name) && s.Offers != nil && s.Offers(call.Name) {
			s.result.External = true
			return
		}
		var args arguments
		var text string
		err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(call.Arguments), "{}")), &args)
		i := slices.IndexFunc(tools, func(tool tool) bool { return tool.name == call.Name })
		switch command := strings.TrimSpace(args.Command); {
		case i < 0 || !slices.Contains(s.Tools, call.Name):
			err = fmt.Errorf("you have no tool called %q; yours are: %s", call.Name, strings.Join(s.Tools, ", "))
		case err != nil:
			err = fmt.Errorf("the arguments are not the JSON object that the tool takes: %w", err)
		case call.Name == runTool && command != "":
			s.result.RunCall, s.result.Run = call.ID, reply.Command{Script: command, Network: script.UsesNetworkBeside(command, s.hasPackageProgram)}
			return
		default:
			text, err = tools[i].call(s, args)
		}
		label := phrase.OneLine(call.Name + " " + args.Pattern + " " + args.Path)
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			text, label = "Error: "+err.Error(), label+": "+cause
		}
		s.result.Answers = append(s.result.Answers, engine.Answer{Call: call.ID, Text: text, Label: label})
	}
}

// hasPackageProgram looks where npx does, which in a monorepo is also above the workspace.
func (s *stager) hasPackageProgram(name string) bool {
	top, _ := workspace.Repository(s.workspace.Dir())
	for dir := s.workspace.Dir(); name == filepath.Base(name); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "node_modules", ".bin", name)); err == nil && !info.IsDir() {
			return true
		} else if top == "" || dir == top {
			break
		}
	}
	return false
}
