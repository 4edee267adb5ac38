package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// useStandIn lends the copy the dependency folders that it lacks. Only mounts can
// put the copy at the workspace's path, so elsewhere it becomes the workspace.
func useStandIn(p *plan) error {
	if !isFolder(p.StandIn) || within(p.Workspace, p.StandIn) {
		return fmt.Errorf("%s is not a copy of the workspace", p.StandIn)
	}
	dependencies := survey(p.Workspace, p.Hidden, nil).dependencies
	if active := realPath(activePython()); activePython() != "" && within(active, p.Workspace) && !slices.Contains(dependencies, active) {
		dependencies = append(dependencies, active)
	}
	for _, path := range dependencies {
		if err := lend(p, path); err != nil {
			return err
		}
	}
	if !p.hasOwnMounts() {
		p.Hidden = append(p.Hidden, p.Workspace)
		p.Workspace = p.StandIn
	}
	return nil
}

func lend(p *plan, path string) error {
	place := rebase(path, p.Workspace, p.StandIn)
	if parent := filepath.Dir(place); !isFolder(parent) || realPath(parent) != parent {
		return nil // the package that it serves is newer than the copy
	}
	// An earlier command leaves a link or an empty folder. A full one is the copy's own.
	if err := os.Remove(place); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if target, err := os.Readlink(path); err == nil {
		return os.Symlink(target, place) // a command may have made it, so it opens nothing
	}
	if p.hasOwnMounts() {
		p.Lent = append(p.Lent, path)
		return os.Mkdir(place, 0o755)
	}
	p.Read = append(p.Read, path)
	return os.Symlink(path, place)
}

// preferStandIn puts the copy ahead of editable installs, which name the real workspace.
func (env variables) preferStandIn(standIn string) {
	paths := filepath.Join(standIn, "src") + ":" + standIn
	if env["PYTHONPATH"] != "" {
		paths += ":" + env["PYTHONPATH"]
	}
	env["PYTHONPATH"] = paths
}
