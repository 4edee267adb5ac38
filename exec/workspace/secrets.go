package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Secrets lists, sorted, the files and links that are secret by name, at any depth but not in dependency
// folders. With them come the files in the workspace that such links lead to, and hard links to .env.
func (w *Workspace) Secrets() []string {
	w.listing.Lock()
	defer w.listing.Unlock()
	w.refresh()
	return w.listedSecrets()
}

// listedSecrets needs w.listing.
func (w *Workspace) listedSecrets() []string {
	var secrets, targets []string
	w.top.each(func(in *folder, i int) bool {
		entry := in.items[i].entry
		if !entry.Secret {
			return true
		}
		if entry.Mode&fs.ModeSymlink == 0 {
			secrets = append(secrets, entry.Path)
		} else if !w.isDependency(entry.Path) {
			secrets = append(secrets, entry.Path)
			if target := RealPath(filepath.Join(w.dir, entry.Path)); target != w.dir && Within(target, w.dir) {
				targets = append(targets, target[len(w.dir)+1:])
			}
		}
		return true
	})
	var env unix.Stat_t
	isHardLinked := unix.Stat(filepath.Join(w.dir, ".env"), &env) == nil && env.Mode&unix.S_IFMT == unix.S_IFREG && env.Nlink > 1
	if len(targets) > 0 || isHardLinked {
		w.top.each(func(in *folder, i int) bool {
			entry := in.items[i].entry
			isTarget := slices.ContainsFunc(targets, func(target string) bool { return Within(entry.Path, target) })
			if entry.Mode.IsRegular() && (isTarget || isHardLinked && w.inodes(in)[i] == env.Ino) {
				secrets = append(secrets, entry.Path)
			}
			return true
		})
	}
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
	w.secrets.Store(new(slices.Clone(secrets)))
	return secrets
}

// wasSecret lists the folders again only to confirm a secret, since it is asked at every read.
func (w *Workspace) wasSecret(path string) bool {
	known := w.secrets.Load()
	return (known == nil || slices.Contains(*known, path)) && slices.Contains(w.Secrets(), path)
}

// inodes last as long as the listing: a name cannot get another without changing its folder.
func (w *Workspace) inodes(f *folder) []uint64 {
	if f.inodes == nil {
		f.inodes = make([]uint64, len(f.items))
		for i, it := range f.items {
			var entry Entry
			_ = entry.stat(unix.AT_FDCWD, filepath.Join(w.dir, it.entry.Path)) // what has gone is no link
			f.inodes[i] = entry.Inode
		}
	}
	return f.inodes
}
