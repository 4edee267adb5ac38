// Package checkpoint records what teamtui wrote to a workspace, and undoes or redoes
// that without losing what else has changed. It also holds the workspace's Blobs.
//
// A span holds the files, links and folders that one write touched, with their
// permissions. Released versions saved the whole workspace at each end, and only
// noted the presence of what was secret, installed or very large: that is never
// written or removed. No link is followed. Content is stored once, and is on disk
// before its ID is returned. Several processes can share a store.
package checkpoint

import (
	"path/filepath"
	"sync"

	"teamtui/exec/workspace"
)

// Store holds one workspace's checkpoints. It is safe for concurrent use.
type Store struct {
	dir       string
	workspace *workspace.Workspace
	using     sync.Mutex
}

// New does no I/O. From then on w keeps its blobs and the receipts of its writes in dir.
func New(dir string, w *workspace.Workspace) *Store {
	s := &Store{dir: dir, workspace: w}
	w.KeepBlobsIn(s)
	w.KeepReceiptsIn(filepath.Join(dir, "receipts"))
	return s
}
