package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	levelNamespaces = "namespaces"
	levelLandlock   = "landlock"
	levelSeatbelt   = "sandbox-exec"
	levelContainer  = "container"
	levelNone       = "none"
)

// trialPatience is long, because an engine may copy an image at its first use.
const trialPatience = 3 * time.Minute

// The versions of Landlock that first control each thing.
const (
	abiRename      = 2
	abiTruncate    = 3
	abiPorts       = 4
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
		if (plan{machine: m, Read: systemPaths}).try([]string{"/bin/sh", "-c", "read -r line <" + probeFile}, nil) == nil {
			return m
		}
	}
	return machine{Level: levelNone}
})

const probeFile = "probe"

// try runs a command in the plan's workspace or one that holds only probeFile, because a machine
// may allow the first steps of a level and refuse a later one. The error holds what was printed.
func (p plan) try(argv, env []string) (err error) {
	if p.Temp, err = makeTemp(); err != nil {
		return err
	}
	// A real workspace lies in the hidden home folder, which a level must be able to open again.
	p.Workspace, p.Hidden = cmp.Or(p.Workspace, p.home()), []string{p.Temp}
	if err := os.WriteFile(filepath.Join(p.home(), probeFile), []byte("\n"), 0o600); err != nil {
		removeTree(p.Temp)
		return err
	}
	cmd, cleanup, err := p.command(argv, env, &servers{}, nil)
	if err != nil {
		return err
	}
	defer cleanup()
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(trialPatience, func() { _ = cmd.Process.Signal(syscall.SIGTERM) }).Stop()
	if err := cmd.Wait(); err != nil {
		return complaint(strings.ReplaceAll(output.String(), "teamtui: "+cannotStart, ""), err)
	}
	return nil
}

// separatesSockets reports whether the host's Unix sockets are out of reach.
func separatesSockets(p plan) bool {
	if p.Level == levelLandlock {
		return p.ABI >= abiPathSockets && scopesAbstractSockets(p)
	}
	return !p.Network || scopesAbstractSockets(p)
}

// scopesAbstractSockets is false for X11, whose clients try an abstract socket
// first and give up when it is forbidden.
func scopesAbstractSockets(p plan) bool { return p.ABI >= abiScopes && !p.X11 }

// needsPortRules reports a command that gets some of the host's network, since
// it can have none of its own.
func (p plan) needsPortRules() bool {
	return p.Level == levelLandlock && !p.Network && (p.Server || len(p.reachablePorts()) > 0)
}

type sentences []string

func (s *sentences) add(exposed bool, sentence string) {
	if exposed {
		*s = append(*s, sentence)
	}
}

// Exposed returns a sentence for each promise that this machine cannot keep for
// such a command in a copy, with the granted folders and the servers as they are now.
// It is empty when all hold.
func (s *Sandbox) Exposed(spec Spec) []string {
	p, _ := s.outline(spec) // Command reports a bad grant
	if spec.Display {
		grantDisplay(&p, variables{})
	}
	var list sentences
	switch p.Level {
	case levelNone:
		list.add(true, "Commands can change any file of yours, including .git, .env and .teamtui.")
		list.add(true, "Commands can read your home folder, .env files and teamtui's data and keys.")
		list.add(!p.Network, "Commands can use the network.")
		list.add(true, "Commands can reach this machine's sockets, such as Docker and the SSH agent.")
		list.add(true, "Commands can leave processes behind.")
		return list
	case levelSeatbelt:
		list.add(!p.Network && !p.Alone, "Commands can reach servers on this machine's loopback address.")
		list.add(true, "Commands can leave a detached process behind.")
	case levelContainer:
		found, _ := s.survey(p.Write...) // Command reports a failure
		list.addLinks(found)
		fallthrough
	case levelNamespaces:
		// With network, a display also opens the abstract sockets. That is part of asking
		// for one: X11 needs them, and itself lets a program type into any window.
		if len(p.Display) == 0 {
			list.addSockets(p)
		}
	case levelLandlock:
		for _, folder := range p.Write {
			found, _ := s.survey(folder)
			list.addFiles(folder, found)
		}
		list.add(p.ABI < abiTruncate, "Commands can empty files outside the workspace.")
		list.add(p.ABI < abiScopes && !p.WatchSignals, "Commands can signal your other processes, and so leave their own behind.")
		list.addPorts(p)
		list.addSockets(p)
	}
	return list
}

// Seals reports whether a command that is Alone, and has no grant, can change and reach nothing outside its copy.
func (s *Sandbox) Seals() bool {
	m := s.machine()
	return m.Level != levelNone && (m.Level != levelLandlock || m.ABI >= abiTruncate)
}

// addFiles names what follows from Landlock's having no way to close a part of a
// folder that it opens for writing.
func (s *sentences) addFiles(folder string, found findings) {
	s.add(len(found.ReadOnly) > 0, "Commands can change .git and .teamtui in "+folder+".")
	s.add(len(found.Secret) > 0, "Commands can read and change secret files in "+folder+".")
}

// addLinks names what follows from an engine's mounting what a link leads to, never the link.
func (s *sentences) addLinks(found findings) {
	for _, path := range found.protected() {
		_, err := os.Readlink(path)
		s.add(err == nil, fmt.Sprintf("Commands can remove or replace the link %q.", path))
	}
}

func (s *sentences) addPorts(p plan) {
	if !p.needsPortRules() {
		return
	}
	ports := strings.ReplaceAll(strings.Trim(fmt.Sprint(p.reachablePorts()), "[]"), " ", " and ")
	s.add(p.ABI < abiPorts, "Commands can make TCP connections to any port of any machine.")
	s.add(p.ABI >= abiPorts && ports != "", "Commands can reach port "+ports+" of any machine, not only of this one.")
	// Landlock does not see a socket that listens without being bound.
	s.add(true, "Commands can accept TCP connections from other machines.")
}

func (s *sentences) addSockets(p plan) {
	if len(p.hostSockets()) == 0 || separatesSockets(p) {
		return
	}
	if p.Level == levelLandlock && p.ABI < abiPathSockets {
		s.add(true, "To reach the display or a granted socket, commands can reach all of this machine's sockets, such as Docker and the SSH agent.")
	} else {
		s.add(true, "To reach the display or a granted socket, commands can reach this machine's abstract sockets, which D-Bus may use.")
	}
}
