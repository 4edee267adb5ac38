package mcp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// share is what one role may use of one server: the whole of it, or some tools.
type share struct {
	server settings.MCPServer
	whole  bool
	tools  []string
}

// allot returns a role's shares, sorted by server, and why it gets none of some servers meant for it.
func allot(defined []settings.MCPServer, roleNames, wanted []string) (shares []share, refused []error) {
	asked := map[string]share{}
	isRole := func(listed string) bool {
		return slices.ContainsFunc(roleNames, func(name string) bool { return strings.EqualFold(name, listed) })
	}
	for _, server := range defined {
		switch {
		case server.Disabled || !slices.ContainsFunc(server.Roles, isRole):
		case server.InForce:
			asked[server.Name] = share{whole: true}
		case !server.Approved:
			refused = append(refused, cmp.Or(server.Broken, unapproved(server)))
		}
	}
	for _, entry := range wanted {
		if entry, isMCP := strings.CutPrefix(entry, "mcp:"); isMCP {
			name, tool := split(defined, entry)
			s := asked[name]
			if s.whole = s.whole || tool == ""; tool != "" {
				s.tools = append(s.tools, tool)
			}
			asked[name] = s
		}
	}
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		s := asked[name]
		var err error
		if s.server, err = usable(defined, name); err != nil {
			refused = append(refused, err)
		} else {
			shares = append(shares, s)
		}
	}
	return shares, refused
}

// split reads SERVER or SERVER/TOOL. A server's name may hold slashes, so the longest one that fits wins.
func split(defined []settings.MCPServer, entry string) (server, tool string) {
	for _, d := range slices.Backward(defined) {
		if entry == d.Name || strings.HasPrefix(entry, d.Name+"/") {
			return d.Name, strings.TrimPrefix(entry[len(d.Name):], "/")
		}
	}
	server, tool, _ = strings.Cut(entry, "/")
	return server, tool
}

// usable returns the server that a name stands for, or why there is none.
func usable(defined []settings.MCPServer, name string) (settings.MCPServer, error) {
	err := locale.Errorf("the MCP server %q is not configured: `teamtui mcp` lists the servers and says where to add one", name)
	for _, server := range defined {
		switch {
		case server.Name != name:
		case !server.InForce:
			err = cmp.Or(server.Broken, unapproved(server))
		case server.Disabled:
			return server, locale.Errorf("the MCP server %q is disabled in %s", name, server.File)
		default:
			return server, server.Broken
		}
	}
	return settings.MCPServer{}, err
}

func unapproved(server settings.MCPServer) error {
	return locale.Errorf("the MCP server %q in %s is not approved as it stands: read it with `teamtui mcp`, "+
		"and if you trust it, allow it with `teamtui mcp approve`", server.Name, server.File)
}

func (s share) missingFrom(tools []tool) (missing []error) {
	for _, name := range s.tools {
		if !slices.ContainsFunc(tools, func(t tool) bool { return t.ownName == name }) {
			missing = append(missing, locale.Errorf("the MCP server %q has no tool %q: `teamtui mcp tools` lists those it has", s.server.Name, name))
		}
	}
	return missing
}
