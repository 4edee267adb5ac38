package pane

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/internal/locale"
)

// SetOutlets says how every command can reach outside its copy.
func (g *Gates) SetOutlets(outlets app.Outlets) {
	if outlets.Unconfined != g.outlets.Unconfined || !slices.Equal(outlets.Grants, g.outlets.Grants) {
		g.outlets = outlets
		g.Reset()
	}
}

// AsksForNetwork reports whether a gate is that of a command that uses the network.
func AsksForNetwork(gate engine.Gate) bool {
	return gate.Kind == engine.CommandGate && slices.ContainsFunc(gate.Handoff.Commands, func(command reply.Command) bool { return command.Network })
}

func (g *Gates) whyItWaits(gate engine.Gate) string {
	switch {
	case AsksForNetwork(gate) && gate.Handoff.Commands[0].Builtin:
		return locale.T("It waits because it uses the network. What you see here is sent out, and the answer goes to the role. A redirect to another host waits again.")
	case AsksForNetwork(gate):
		return locale.T("It waits because it uses the network. What it installs is for the real project, and stays.")
	case gate.Routine, !g.outlets.Unconfined && len(g.outlets.Grants) == 0 && g.state.Rules.Mode == engine.EveryGate:
		return locale.T("It waits because the gate mode was every. It can change nothing outside its copy.")
	case g.outlets.Unconfined:
		return locale.T("It waits because this machine cannot confine a command to its copy. `teamtui doctor` says why.")
	case len(g.outlets.Grants) > 0:
		return locale.F("It waits because a grant lets it reach outside its copy: %s.", nameGrants(g.outlets.Grants))
	}
	return locale.T("It waits because it can reach outside its copy.")
}

func whatAlwaysApproves(gate engine.Gate) string {
	if AsksForNetwork(gate) {
		return locale.T(`"Always" approves this very command from now on, and never a diff.`)
	}
	return locale.F(`"Always" approves the commands of %s that use no network, and never a diff.`, locale.Name(gate.Base))
}
