package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"teamtui/exec/grant"
)

// outline is the part of a plan that says what the command may reach beyond the
// usual. It changes nothing on disk, so Exposed can ask for it too.
func (s *Sandbox) outline(spec Spec) (plan, error) {
	p := plan{
		machine: s.machine(), Workspace: realPath(s.config.Workspace), Hidden: s.Hidden(),
		Network: spec.Network, Alone: spec.Alone, Server: spec.Serve != nil, Values: variables{}, Copy: spec.Copy, Exchange: spec.Exchange,
		Unlisted: spec.Unlisted,
	}
	p.Container, _ = s.container() // Command reports a failure
	if p.Container == nil {
		p.PoetryEnvironment = findPoetryEnvironment(p.Workspace)
	}
	p.WatchSignals = p.Level == levelLandlock && p.ABI < abiScopes && canIntercept()
	var starting bool
	p.Servers, starting = s.serversFor(spec).others(nil)
	p.Redirect = starting || slices.ContainsFunc(p.Servers, func(f Forward) bool { return f.Port != f.HostPort })
	var err error
	for _, g := range spec.Grants {
		if cause := s.apply(&p, g, spec); cause != nil {
			err = errors.Join(err, fmt.Errorf("remove the grant %q: %w", g, cause))
		}
	}
	return p, err
}

func (s *Sandbox) apply(p *plan, g grant.Grant, spec Spec) error {
	g, err := grant.Parse(g.String()) // it may come from a file that was edited
	if err != nil {
		return err
	}
	switch g.Kind {
	case grant.Network:
		p.Network = true
	case grant.Port:
		port, _ := strconv.Atoi(g.Value)
		p.Ports = append(p.Ports, port)
	case grant.Variable:
		value, ok := spec.Values[g.Value]
		if holdsSecret(value, s.config.Secrets) {
			return errors.New("it holds the key of teamtui's own model")
		}
		if ok {
			p.Values[g.Value] = value
		}
	case grant.File: // the copy lends it
	case grant.Socket, grant.Folder:
		return p.open(g, spec.Grants)
	}
	return nil
}

// open adds a folder or a socket. One that is missing is passed over, so that a
// stopped service or an unplugged disk fails only the commands that need it.
func (p *plan) open(g grant.Grant, others []grant.Grant) error {
	info, _ := os.Stat(g.Value)
	if info == nil {
		return nil
	}
	links := map[string]string{}
	target := followLinks(g.Value, links)
	changeable := []string{p.Workspace}
	for _, other := range others {
		if other.Write {
			changeable = append(changeable, realPath(other.Value))
		}
	}
	for link := range links {
		if withinAny(link, changeable) {
			return fmt.Errorf("commands can change the link %s; grant the path that it leads to", link)
		}
	}
	switch err := grant.CheckPath(target); {
	case err != nil:
		return err
	case withinAny(target, p.Hidden) || containsAny(target, p.Hidden) || containsAny(target, []string{realPath(os.TempDir())}):
		return errors.New("it would open teamtui's own files; grant a narrower path")
	case within(realPath(homeFolder()), target):
		return errors.New("it would open your whole home folder; grant a narrower path")
	case g.Kind == grant.Socket && info.Mode().Type() == fs.ModeSocket:
		p.Sockets = append(p.Sockets, g.Value)
	case g.Kind == grant.Socket:
		return fmt.Errorf("%s is not a socket", g.Value)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", g.Value)
	case !within(target, p.Workspace):
		p.Read, p.Folders = append(p.Read, g.Value), append(p.Folders, target)
		// Only a mount can keep the real workspace from change inside an open folder.
		if g.Write && (!p.inCopy() || p.hasOwnMounts() || !within(p.Workspace, target)) {
			p.Write = append(p.Write, target)
		}
	}
	return nil
}

// reachablePorts lists the granted ports and those of the running servers.
func (p plan) reachablePorts() []int {
	ports := slices.Clone(p.Ports)
	for _, server := range p.Servers {
		ports = append(ports, server.Port, server.HostPort)
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
