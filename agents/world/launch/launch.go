// Package launch opens a team's world, built in or a command, and checks each frame that it gives.
package launch

import (
	"context"
	"slices"

	"teamtui/agents"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
)

// Open starts nothing until the first Play. The caller closes the world.
func Open(host agents.Host, program team.Program) (builtin.World, error) {
	if program.Run != "" {
		return checked{&process{host: host, script: program.Run}}, nil
	}
	kept, err := host.Settings.CurrentGrants()
	if err != nil {
		return nil, err
	}
	rules := host.State().Rules
	machine := builtin.Host{
		Dirs: host.Settings.Dirs, Sandbox: host.Sandbox(), Grants: slices.Concat(kept, rules.Grants),
		AllowExposed: rules.AllowExposed || host.Settings.AllowExposed,
	}
	return checked{builtin.Named(program.Name).Open(machine)}, nil
}

// Missing is what a world still needs installed, or the zero Install.
func Missing(host agents.Host, program team.Program) (builtin.Install, error) {
	if install := builtin.Named(program.Name).Install; install != nil {
		return install(host.Settings.Dirs)
	}
	return builtin.Install{}, nil
}

type checked struct{ builtin.World }

func (c checked) Play(ctx context.Context, request world.Request) (world.Frame, error) {
	frame, err := c.World.Play(ctx, request)
	if err == nil {
		err = frame.Check(request)
	}
	return frame, err
}
