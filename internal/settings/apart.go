package settings

// Apart returns the same models and limits for another workspace and home, and so without
// the user's sessions, lessons, toolbox, grants and MCP servers.
func (s Settings) Apart(home, workspace string) Settings {
	// The new home does not know that the user confirmed this address.
	s.Endpoint.fromWorkspace = s.Ready() != nil
	s.Dirs, s.Workspace, s.config.MCPServers = dirsUnder(home), workspace, nil
	return s
}
