package mcp

import "slices"

// Started reports whether Offer would start no server for a role.
func (p *Pool) Started(roleNames, wanted []string) bool {
	defined, _ := p.settings.MCPServers()
	shares, _ := allot(defined, roleNames, wanted)
	p.mu.Lock()
	defer p.mu.Unlock()
	return !slices.ContainsFunc(shares, func(s share) bool {
		known := p.servers[s.server.Name]
		return known == nil || known.first == nil || known.definition.File != s.server.File || known.definition.Fingerprint() != s.server.Fingerprint()
	})
}
