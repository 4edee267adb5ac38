package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents/mcp"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func mcpCommand() *cobra.Command {
	var dir string
	command := func(use, short string, arguments int, run func(context.Context, settings.Settings, []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(arguments), RunE: func(cmd *cobra.Command, args []string) error {
			s, err := loadSettings(workspace.RealPath(cmp.Or(dir, ".")), "")
			if err != nil {
				return err
			}
			return run(cmd.Context(), s, args)
		}}
		addWorkspaceFlag(cmd, &dir)
		return cmd
	}
	cmd := command("mcp", "List the MCP servers that give roles more tools", 0, listMCPServers)
	cmd.Args = cobra.NoArgs
	cmd.AddCommand(
		command("tools SERVER", "Start a server and list its tools", 1, listMCPTools),
		command("approve SERVER", "Allow a server that this workspace defines", 1, approveMCPServer),
	)
	return cmd
}

func listMCPServers(_ context.Context, s settings.Settings, _ []string) error {
	servers, problems := s.MCPServers()
	if len(servers)+len(problems) == 0 {
		fmt.Println(locale.F("No MCP server is configured. Add one under \"mcpServers\" in %s", visible.Line(s.Dirs.MCPFile())))
	}
	for _, server := range servers {
		if server.Broken != nil {
			problems = append(problems, server.Broken)
		} else {
			printMCPServer(server, mcpStanding(server))
		}
	}
	return errors.Join(problems...)
}

func mcpStanding(server settings.MCPServer) string {
	switch {
	case !server.Approved:
		return locale.T("not approved; to allow it, use `teamtui mcp approve`")
	case !server.InForce:
		return locale.T("replaced by another of this name")
	case server.Disabled:
		return locale.T("disabled")
	case server.FromWorkspace:
		return locale.T("approved for this workspace")
	}
	return locale.T("yours")
}

// printMCPServer quotes each word, so that none can pass for two. Variables stay as they are written.
func printMCPServer(server settings.MCPServer, standing string) {
	fmt.Printf("%s: %s\n", visible.Line(server.Name), standing)
	line := func(label, text string) {
		if text != "" {
			fmt.Printf("  %s %s\n", padded(label, 8), visible.Line(text))
		}
	}
	line(locale.T("from"), server.File)
	line("roles", cmp.Or(strings.Join(server.Roles, ", "), locale.T("only those whose team file names it")))
	if server.Type == settings.MCPStdio {
		words := fmt.Sprintf("%q", server.Command)
		for _, arg := range server.Args {
			words += fmt.Sprintf(" %q", arg)
		}
		line("command", words)
	} else {
		line(server.Type, server.URL)
	}
	line("cwd", server.Cwd)
	line("timeout", string(server.Timeout))
	line("env", mcpPairs(server.Env, server.FromWorkspace))
	line("headers", mcpPairs(server.Headers, server.FromWorkspace))
}

// mcpPairs shows values only on request: the user's may be keys, while a workspace's must be read to be approved.
func mcpPairs[Text ~string](pairs map[string]Text, withValues bool) string {
	names := slices.Sorted(maps.Keys(pairs))
	for i, name := range names {
		if withValues {
			names[i] = fmt.Sprintf("%s=%q", name, pairs[name])
		}
	}
	return strings.Join(names, " ")
}

func listMCPTools(ctx context.Context, s settings.Settings, args []string) error {
	pool := mcp.New(s)
	defer pool.Close()
	tools, err := pool.Tools(ctx, args[0])
	if err != nil {
		_, problems := s.MCPServers()
		return errors.Join(append(problems, err)...)
	}
	if len(tools) == 0 {
		fmt.Println(locale.F("%s has no tools", visible.Line(args[0])))
	}
	for _, tool := range tools {
		summary, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		fmt.Println(visible.Line(strings.TrimSpace(fmt.Sprintf("mcp:%s/%s  %s", args[0], tool.Name, summary))))
	}
	return nil
}

func approveMCPServer(_ context.Context, s settings.Settings, args []string) error {
	servers, problems := s.MCPServers()
	i := slices.IndexFunc(servers, func(server settings.MCPServer) bool { return server.FromWorkspace && server.Name == args[0] })
	if i < 0 {
		return errors.Join(append(problems,
			locale.Errorf("this workspace defines no MCP server %q, and your own need no approval: `teamtui mcp` lists them", args[0]))...)
	}
	if err := s.ApproveMCPServer(servers[i]); err != nil {
		return err
	}
	printMCPServer(servers[i], locale.T("approved for this workspace"))
	fmt.Println(locale.T("It works outside the sandbox, with your rights. If this definition changes, it needs approval again."))
	return nil
}
