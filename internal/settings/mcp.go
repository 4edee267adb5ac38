package settings

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/internal/locale"
)

// MCPServer is one entry under mcpServers.
type MCPServer struct {
	Name string
	// File is the absolute path of the file that defines it.
	File string
	MCPDefinition
	// Broken says why the entry cannot be used.
	Broken error
	// FromWorkspace marks a server that may be a stranger's.
	FromWorkspace bool
	// Approved holds for the user's own servers, and for a workspace's whose exact definition the user has approved.
	Approved bool
	// InForce holds for at most one server of each name: the strongest of the approved ones.
	InForce bool

	approvalKey string
}

// MCPFile is where the user's own servers usually are.
func (d Dirs) MCPFile() string { return filepath.Join(d.Config, "mcp.json") }

// MCPServers reads the servers as they are now, sorted by name and then strongest first.
// A file that cannot be read is among the problems, and does not hide the others.
func (s Settings) MCPServers() (servers []MCPServer, problems []error) {
	for _, name := range []string{".teamtui/mcp.json", ".mcp.json"} {
		found, err := readMCPFile(filepath.Join(s.Workspace, name))
		for _, server := range found {
			server.FromWorkspace, server.approvalKey = true, name+": "+server.Name
			servers = append(servers, server)
		}
		problems = append(problems, err)
	}
	own, err := readMCPFile(s.Dirs.MCPFile())
	servers = slices.Concat(servers, own, decodeMCPServers(s.Dirs.ConfigFile(), s.config.MCPServers))
	slices.SortStableFunc(servers, func(a, b MCPServer) int { return cmp.Compare(a.Name, b.Name) })

	trusted, badTrust := s.readTrust()
	taken := map[string]bool{}
	for i := range servers {
		server := &servers[i]
		server.Approved = !server.FromWorkspace || server.Broken == nil && trusted.MCPServers[server.approvalKey] == server.Fingerprint()
		if server.Approved && !taken[server.Name] {
			server.InForce, taken[server.Name] = true, true
		}
	}
	return servers, slices.DeleteFunc(append(problems, err, badTrust), func(err error) bool { return err == nil })
}

// ApproveMCPServer remembers that this workspace may use the server, for as long as its definition stays the same.
func (s Settings) ApproveMCPServer(server MCPServer) error {
	if server.Broken != nil {
		return server.Broken
	}
	return s.updateTrust(func(t *trust) {
		if t.MCPServers == nil {
			t.MCPServers = map[string]string{}
		}
		t.MCPServers[server.approvalKey] = server.Fingerprint()
	})
}

// Fingerprint changes with anything in the definition that teamtui obeys.
func (m MCPServer) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %t",
		[]string{m.Type, m.Command, m.Cwd, m.URL, string(m.Timeout)}, []any{m.Args, m.Env, m.Headers, m.Roles}, m.Disabled)))
}

func readMCPFile(path string) ([]MCPServer, error) {
	text, err := readText(path)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	var file struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	err = json.Unmarshal([]byte(text), &file)
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return nil, locale.Errorf("%s, line %d: %w; JSON allows no comments, and no comma after the last item", path, line, err)
	}
	if err != nil || file.Servers == nil {
		return nil, locale.Errorf(`%s lists no servers: write {"mcpServers": {"NAME": {"command": "…"}}}`, path)
	}
	return decodeMCPServers(path, file.Servers), nil
}

// decodeMCPServers takes entries read from JSON or from YAML.
func decodeMCPServers[Entry any](path string, entries map[string]Entry) (servers []MCPServer) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		server := MCPServer{Name: name, File: path}
		data, err := json.Marshal(entries[name])
		if err = cmp.Or(err, server.decode(data)); err != nil {
			server.Broken = locale.Errorf("the MCP server %q in %s cannot be used: %w", name, path, err)
		}
		servers = append(servers, server)
	}
	return servers
}
