package sandbox

import (
	"slices"
	"sync"
)

const (
	levelNamespaces = "namespaces"
	levelLandlock   = "landlock"
	levelSeatbelt   = "sandbox-exec"
	levelNone       = "none"
)

// The versions of Landlock that first control each thing.
const (
	abiRename      = 2
	abiTruncate    = 3
	abiIoctl       = 5
	abiScopes      = 6 // signals and abstract sockets
	abiPathSockets = 9
)

// machine is the confinement on offer. The zero value is the human's own shell.
type machine struct {
	Level string
	ABI   int // of Landlock; 0 without it
}

var thisMachine = sync.OnceValue(func() machine {
	for _, m := range candidates() {
		if m.works() {
			return m
		}
	}
	return machine{Level: levelNone}
})

// works runs an empty command, because a machine may allow the first steps of a
// level and refuse a later one.
func (m machine) works() bool {
	temp, err := makeTemp()
	if err != nil {
		return false
	}
	p := plan{machine: m, Temp: temp, Read: systemPaths}
	p.Workspace = p.home()
	cmd, cleanup, err := p.command([]string{"/bin/sh", "-c", ":"}, nil)
	if err != nil {
		return false
	}
	defer cleanup()
	return cmd.Run() == nil
}

// Exposed returns a sentence for each promise that this machine cannot keep for
// such a command in the workspace as it is now. It is empty when all hold.
func (s *Sandbox) Exposed(spec Spec) []string {
	network := spec.hasNetwork()
	var sentences []string
	add := func(exposed bool, sentence string) {
		if exposed {
			sentences = append(sentences, sentence)
		}
	}
	m, workspace, hidden := s.machine(), realPath(s.config.Workspace), s.hidden()
	ownData := slices.Contains(hidden, workspace)
	switch m.Level {
	case levelNone:
		add(true, "Commands can change any file of yours, including .git, .env and .teamtui.")
		add(true, "Commands can read your home folder, .env files and teamtui's data and keys.")
		add(!network, "Commands can use the network.")
		add(true, "Commands can reach this machine's sockets, such as Docker and the SSH agent.")
		add(true, "Commands can leave processes behind.")
		return sentences
	case levelSeatbelt:
		add(!network, "Commands can reach servers on this machine's loopback address.")
		add(true, "Commands can leave a detached process behind.")
	case levelLandlock:
		// Landlock cannot close a part of a folder that it opens for writing.
		found := survey(workspace, hidden)
		add(len(found.readOnly) > 0, "Commands can change .git and .teamtui in the workspace.")
		add(len(found.secret) > 0, "Commands can read and change .env files in the workspace.")
		add(within(realPath(homeFolder()), workspace), "Commands can read and change your home folder, which is in the workspace.")
		add(m.ABI < abiTruncate, "Commands can empty files outside the workspace.")
		add(m.ABI < abiScopes, "Commands can signal your other processes, and so leave their own behind.")
		ownData = slices.ContainsFunc(hidden, func(path string) bool { return within(path, workspace) })
	}
	add(ownData, "Commands can read and change teamtui's data, which is in the workspace.")
	return sentences
}
