package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"teamtui/exec/grant"
	"teamtui/exec/workspace"
)

// findings are the paths that need care in the real folders that a command can reach.
type findings struct {
	ReadOnly []string // .git and .teamtui, and where they lead
	Secret   []string // secret files, where they lead, and folders that cannot be searched for them
}

func (f findings) protected() []string { return slices.Concat(f.ReadOnly, f.Secret) }

// survey searches the listings of folders.
func (s *Sandbox) survey(tops ...string) (found findings, err error) {
	for _, top := range tops {
		folder, err := s.Listing(top)
		if err != nil {
			return found, err
		}
		names, secrets := folder.NamesAndSecrets()
		for _, name := range secrets {
			found.Secret = append(found.Secret, withTarget(filepath.Join(top, name))...)
		}
		for _, entry := range names {
			if !entry.Closed {
				continue
			}
			if path := filepath.Join(top, entry.Path); grant.IsReadOnlyName(filepath.Base(path)) {
				found.ReadOnly = slices.Concat(found.ReadOnly, withTarget(path), gitFolders(path, top))
			} else if isLocked(path) {
				found.Secret = append(found.Secret, path)
			}
		}
	}
	return found, nil
}

// Listing sees a real folder by the rules of a workspace, without teamtui's own folders or a workspace inside it.
// It is kept for the next command.
func (s *Sandbox) Listing(top string) (*workspace.Workspace, error) {
	if known, ok := s.surveyed.Load(top); ok {
		return known.(*workspace.Workspace), nil
	}
	skipped := s.Hidden()
	if own := realPath(s.config.Workspace); own != top {
		skipped = append(skipped, own)
	}
	folder, err := workspace.Open(top, skipped...)
	if err == nil {
		s.surveyed.Store(top, folder)
	}
	return folder, err
}

// isLocked reports a folder that cannot be searched, but whose mode a command might change.
func isLocked(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode()&0o500 != 0o500
}

func withTarget(path string) []string {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 && exists(path) {
		return []string{path, realPath(path)}
	}
	return []string{path}
}

// gitFolders returns those below top to which a .git file points.
func gitFolders(path, top string) []string {
	_, folders := workspace.Repository(filepath.Dir(path))
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == path || !within(folder, top) })
}
