// Package mcp gives roles the tools of the user's MCP servers.
//
// A server starts when a role first needs it, and a workspace's server only once the user has
// approved it. A server that hangs or dies fails that call alone, and no call is sent twice.
// Servers run outside the sandbox: the caller puts a gate before each Call, and must Close the pool.
package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"teamtui/agents/model"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// maxOffered leaves room for the native tools under the 128 that providers take.
const maxOffered = 120

// Pool holds the servers of one workspace. It is safe for concurrent use.
type Pool struct {
	settings settings.Settings
	// startTimeout is the least time that a server gets to start, since npx may have to download it.
	startTimeout time.Duration
	life         context.Context
	end          context.CancelFunc
	running      sync.WaitGroup

	mu      sync.Mutex
	servers map[string]*server
	warned  map[string]bool
}

// New does no I/O.
func New(s settings.Settings) *Pool {
	p := &Pool{settings: s, startTimeout: time.Minute, servers: map[string]*server{}, warned: map[string]bool{}}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Offer returns the tools that a role may use, in a fixed order: those that wanted names as "mcp:SERVER" or
// "mcp:SERVER/TOOL", and those of servers that list one of roleNames. Other entries of wanted are ignored.
// Each warning is a sentence about a server that cannot be used, and is given once.
func (p *Pool) Offer(ctx context.Context, roleNames, wanted []string) (tools []model.Tool, warnings []string) {
	granted, problems := p.granted(ctx, roleNames, wanted)
	for _, t := range granted {
		tools = append(tools, t.Tool)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, problem := range problems {
		if text := problem.Error(); !p.warned[text] && ctx.Err() == nil {
			p.warned[text] = true
			warnings = append(warnings, text)
		}
	}
	return tools, warnings
}

// Started reports whether Offer would start no server for a role.
func (p *Pool) Started(roleNames, wanted []string) bool {
	defined, _ := p.settings.MCPServers()
	shares, _ := allot(defined, roleNames, wanted)
	p.mu.Lock()
	defer p.mu.Unlock()
	return !slices.ContainsFunc(shares, func(s share) bool {
		known := p.servers[s.server.Name]
		return known == nil || known.first == nil || !known.is(s.server)
	})
}

// Call runs a tool that Offer gives to that role. The text, or the error's, is at most 48 KB.
func (p *Pool) Call(ctx context.Context, roleNames, wanted []string, name, arguments string) (Result, error) {
	granted, _ := p.granted(ctx, roleNames, wanted)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	i := slices.IndexFunc(granted, func(t tool) bool { return t.Name == name })
	if i < 0 {
		return Result{}, fmt.Errorf("this role has no tool %q: use one of the tools offered", name)
	}
	return granted[i].call(ctx, arguments)
}

// Close stops every server, and returns when their processes are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.running.Wait()
}

// granted reads the definitions afresh, so that an approval or a change counts at once.
func (p *Pool) granted(ctx context.Context, roleNames, wanted []string) (tools []tool, problems []error) {
	defined, problems := p.settings.MCPServers()
	shares, refused := allot(defined, roleNames, wanted)
	problems = append(problems, refused...)

	lists, failures := make([][]tool, len(shares)), make([]error, len(shares))
	var starting sync.WaitGroup
	for i, s := range shares {
		starting.Go(func() { lists[i], failures[i] = p.server(s.server).list(ctx) })
	}
	starting.Wait()

	taken := map[string]bool{}
	for i, s := range shares {
		if failures[i] != nil {
			problems = append(problems, failures[i])
			continue
		}
		problems = append(problems, s.missingFrom(lists[i])...)
		for _, t := range lists[i] {
			if (s.whole || slices.Contains(s.tools, t.ownName)) && !taken[t.Name] {
				tools, taken[t.Name] = append(tools, t), true
			}
		}
	}
	if len(tools) > maxOffered {
		problems = append(problems, locale.Errorf("a role has %d MCP tools and gets the first %d: name those it needs as mcp:SERVER/TOOL", len(tools), maxOffered))
		tools = tools[:maxOffered]
	}
	return tools, problems
}

// Listed is a tool under the name that its server, and a team file, uses.
type Listed struct{ Name, Description string }

// Tools starts one server and lists all its tools.
func (p *Pool) Tools(ctx context.Context, serverName string) ([]Listed, error) {
	defined, _ := p.settings.MCPServers()
	definition, err := usable(defined, serverName)
	if err != nil {
		return nil, err
	}
	tools, err := p.server(definition).list(ctx)
	listed := make([]Listed, len(tools))
	for i, t := range tools {
		listed[i] = Listed{t.ownName, t.Description}
	}
	return listed, err
}

// server returns the one server for a definition, and retires the one that it replaces.
func (p *Pool) server(definition settings.MCPServer) *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.servers[definition.Name]
	if old != nil {
		if old.is(definition) {
			return old
		}
		old.retire(old.current)
	}
	p.servers[definition.Name] = &server{pool: p, definition: definition}
	return p.servers[definition.Name]
}
