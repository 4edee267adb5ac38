// Package checkpoint keeps earlier states of a workspace, and undoes or redoes
// what happened between two of them without losing what else has changed.
//
// A checkpoint holds files, ignored or not, with their permissions, and links
// and folders. It only notes the presence of .git, .env, dependency folders and
// what is unreadable or over the limits, and those are never written or
// removed. No link is followed. Content is stored once, and is on disk before
// its ID is returned. Several processes can share a store.
package checkpoint

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"teamtui/exec/workspace"
)

// Limits on one checkpoint. Ignored files are left out first, and of those the largest.
const (
	MaxFileSize  = workspace.MaxHashSize
	MaxTotalSize = 1 << 30
)

// maxRecent is well above the number of commands that run at once.
const maxRecent = 16

// ID names a state of the workspace.
type ID string

// Span is what one action did. Reversed, it undoes it.
type Span struct {
	From ID `json:"from"`
	To   ID `json:"to"`
}

// Store holds one workspace's checkpoints. It is safe for concurrent use.
type Store struct {
	dir       string
	workspace *workspace.Workspace

	using  sync.Mutex
	recent []ID // taken since the last Restore: where the actions now going on began
}

// New does no I/O. From then on w keeps its hashes in dir, which makes the first Snapshot of a process cheap.
func New(dir string, w *workspace.Workspace) *Store {
	w.KeepHashesIn(filepath.Join(dir, "hashes"))
	s := &Store{dir: dir, workspace: w}
	w.KeepBlobsIn(s)
	return s
}

// Take saves the workspace, and returns with it what Snapshot(also) would. The snapshot is good even beside an error.
func (s *Store) Take(also []string) (ID, workspace.Snapshot, error) {
	var id ID
	var entries []*workspace.Entry
	err := s.use("save a checkpoint", func(o *objects, root *os.Root) (err error) {
		if id, _, entries, err = s.take(o, root); err != nil {
			return err
		}
		for _, earlier := range s.recent {
			if err := o.skips.forget(Span{From: earlier, To: id}); err != nil {
				return err
			}
		}
		s.recent = append(s.recent[max(len(s.recent)-maxRecent, 0):], id)
		return nil
	})
	if err != nil {
		return "", s.workspace.Snapshot(also), err
	}
	return id, s.workspace.SnapshotOf(entries, also), nil
}

func (s *Store) take(o *objects, root *os.Root) (ID, tree, []*workspace.Entry, error) {
	now, entries, err := s.look(root)
	if err != nil {
		return "", nil, nil, err
	}
	var byPath map[string]*workspace.Entry
	id, err := o.saveTree(now, func(path string) (item, error) {
		if byPath == nil {
			byPath = make(map[string]*workspace.Entry, len(entries))
			for _, entry := range entries {
				byPath[entry.Path] = entry
			}
		}
		entry := byPath[path]
		// The file may have changed since it was hashed, and what is read now counts.
		if content, err := entry.Content(root); err == nil {
			return o.putItem(entry.Mode, content)
		}
		return unheld(entry), nil
	})
	s.workspace.SaveHashes(entries)
	return id, now, entries, err
}

// look returns the workspace as it is, without saving any of it.
func (s *Store) look(root *os.Root) (tree, []*workspace.Entry, error) {
	entries, err := s.workspace.Entries()
	if err != nil {
		return nil, nil, err
	}
	secrets, _ := root.Stat(".env")
	files := slices.DeleteFunc(slices.Clone(entries), func(entry *workspace.Entry) bool {
		if secrets != nil && entry.Size == secrets.Size() {
			if info, err := root.Lstat(entry.Path); err == nil && os.SameFile(info, secrets) {
				return true
			}
		}
		return entry.Closed || entry.Secret || entry.Mode.IsDir() || entry.Size > MaxFileSize
	})
	s.workspace.FillHashes(withinLimit(files, MaxTotalSize))
	now := make(tree, len(entries))
	for _, entry := range entries {
		if entry.Hash != "" || entry.Mode.IsDir() && !entry.Closed {
			now[entry.Path] = item{entry.Mode, entry.Hash}
		} else {
			now[entry.Path] = unheld(entry)
		}
	}
	return now, entries, nil
}

func withinLimit(files []*workspace.Entry, limit int64) []*workspace.Entry {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	if total <= limit {
		return files
	}
	rank := func(file *workspace.Entry) int64 {
		if file.Ignored {
			return MaxFileSize + 1 + file.Size
		}
		return file.Size
	}
	slices.SortStableFunc(files, func(a, b *workspace.Entry) int { return cmp.Compare(rank(a), rank(b)) })
	for ; total > limit; files = files[:len(files)-1] {
		total -= files[len(files)-1].Size
	}
	return files
}

func unheld(entry *workspace.Entry) item {
	if entry.Mode.IsDir() {
		return item{mode: fs.ModeIrregular}
	}
	return item{fs.ModeIrregular, entry.StandIn()}
}
