package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func loadWithServers(t *testing.T, config, own string) Settings {
	t.Helper()
	s, err := Load(setUp(t, "", config, "FROM_DOTENV=x"), "")
	must(t, err)
	must(t, os.WriteFile(s.Dirs.MCPFile(), []byte(own), 0o600))
	return s
}

func TestMCPServersAsPeopleWriteThem(t *testing.T) {
	s := loadWithServers(t, "mcpServers:\n  web:\n    type: streamable-http\n    url: https://example.invalid/${MCP_TOKEN}\n    timeout: 2m\n    alwaysAllow: [x]\n",
		"\ufeff{\"mcpServers\": {\r\n"+`"db": {"command": "db", "args": ["${UNSET_HERE:-5}", 80, "${workspaceFolder}", "$HOME"],
		"env": {"T": "${MCP_TOKEN}", "ON": true}, "timeout": 30000, "autoApprove": ["query"]}}}`)
	t.Setenv("MCP_TOKEN", "token-12345")
	servers, problems := s.MCPServers()
	if len(servers) != 2 || len(problems) > 0 {
		t.Fatal(servers, problems)
	}
	db, err := s.Launch(servers[0])
	must(t, err)
	if !slices.Equal(db.Command, []string{"db", "5", "80", s.Workspace, "$HOME"}) || !slices.Equal(db.Env, []string{"ON=true", "T=token-12345"}) ||
		db.Timeout != 30*time.Second || strings.HasPrefix(db.Dir, s.Workspace) || db.Mask.Replace("token-12345") != "${MCP_TOKEN}" {
		t.Errorf("db is %+v", db)
	}
	web, err := s.Launch(servers[1])
	must(t, err)
	if servers[1].Type != MCPHTTP || web.URL.Path != "/token-12345" || web.Timeout != 2*time.Minute {
		t.Errorf("web is %+v", web)
	}
}

func TestMCPMistakesNameTheirCause(t *testing.T) {
	entry := func(text string) string { return `{"mcpServers": {"a": ` + text + `}}` }
	for text, want := range map[string]string{
		"{\r\n\"mcpServers\": {\r\n// note\r\n}}":      "mcp.json, line 3",
		`{"servers": {}}`:                              "lists no servers",
		entry(`{}`):                                    "either a command or a url",
		entry(`null`):                                  "either a command or a url",
		entry(`{"command": "x", "args": "-y"}`):        "args has the wrong form",
		entry(`{"command": "x", "type": "http"}`):      `its type is "http"`,
		entry(`{"command": "x", "timeout": 0}`):        "above zero",
		entry(`{"command": "${FROM_DOTENV}"}`):         "needs the variable FROM_DOTENV",
		entry(`{"url": "example.invalid/mcp"}`):        "no web address",
		entry(`{"command": "x", "env": {"A": ["b"]}}`): "wrong form",
	} {
		s := loadWithServers(t, "", text)
		servers, problems := s.MCPServers()
		for _, server := range servers {
			_, err := s.Launch(server)
			problems = append(problems, server.Broken, err)
		}
		if got := fmt.Sprint(errors.Join(problems...)); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestMCPApprovalIsForOneDefinitionInOneWorkspace(t *testing.T) {
	s := loadWithServers(t, "", `{"mcpServers": {"db": {"command": "mine"}}}`)
	inForce := func(s Settings, entry string) (string, MCPServer) {
		must(t, os.WriteFile(filepath.Join(s.Workspace, ".mcp.json"), []byte(`{"mcpServers": {"db": {`+entry+`}}}`), 0o600))
		servers, _ := s.MCPServers()
		return servers[slices.IndexFunc(servers, func(m MCPServer) bool { return m.InForce })].Command, servers[0]
	}
	const theirs = `"command": "theirs"`
	command, server := inForce(s, theirs+`, "approved": true, "inForce": true, "fromWorkspace": false`)
	if _, err := s.Launch(server); command != "mine" || err == nil {
		t.Fatalf("before approval, %s is in force and launching gives %v", command, err)
	}
	must(t, s.ApproveMCPServer(server))
	if command, _ := inForce(s, theirs); command != "theirs" {
		t.Error("the approval has no effect")
	}
	for _, change := range []string{`"args": [""]`, `"env": {"A": "b"}`, `"cwd": "x"`, `"roles": ["qa"]`, `"disabled": true`, `"timeout": 5`} {
		if command, _ := inForce(s, theirs+","+change); command != "mine" {
			t.Errorf("the approval outlasts %s", change)
		}
	}
	s.Workspace = t.TempDir()
	if command, _ := inForce(s, theirs); command != "mine" {
		t.Error("the approval reaches another workspace")
	}
}
