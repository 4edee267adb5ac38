// Package copies gives each command a private view of the workspace, and tells what it wrote there.
//
// A copy is the workspace as it is now, plus a layer of changes, plus what earlier commands left
// behind in it. Only the last part is stored under the copy's name. For each visit the whole is put
// together in a slot of a pool: an overlay where the sandbox can mount one, and otherwise a folder
// that is kept in step with the workspace.
//
// It promises that
//
//  1. nothing but KeepDependencies writes to the workspace;
//  2. a change is the command's alone, and never reverts what the human did meanwhile;
//  3. secret files read as empty, and neither they nor .git or .teamtui are ever a change;
//  4. a copy outlives a killed teamtui, without what its command had not finished.
//
// The caller enters a copy, confines a command to it, collects once the command
// has ended, and closes the visit. It does not apply changes during a visit that is not Lasting.
package copies

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// Config describes the copies of one session.
type Config struct {
	Workspace *workspace.Workspace
	Sandbox   *sandbox.Sandbox
	Dir       string // this workspace's folder for copies, in teamtui's cache
	Session   string
}

// Store holds the copies of one session. It is safe for concurrent use.
type Store struct {
	config Config

	mutex  sync.Mutex
	copies map[string]*named // by folder

	bases    baseCache
	overlays overlayTrial
	indexes  indexCache
}

// named is one copy.
type named struct {
	users int // guarded by the store's mutex

	sync.Mutex
	folder string
	memory *memory // nil until it is loaded
	area   *area   // nil between visits
}

// New does no I/O.
func New(config Config) *Store { return &Store{config: config, copies: map[string]*named{}} }

func sessionFolder(dir, session string) string {
	return filepath.Join(workspace.RealPath(dir), "sessions", folderName(session))
}

func folderName(name string) string { return patch.Hash(name)[:16] }

func (s *Store) folder() string { return sessionFolder(s.config.Dir, s.config.Session) }

// use keeps KeepOnly from a copy until release is called.
func (s *Store) use(name string) *named {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := folderName(name)
	if s.copies[key] == nil {
		s.copies[key] = &named{folder: filepath.Join(s.folder(), key)}
	}
	s.copies[key].users++
	return s.copies[key]
}

func (s *Store) release(c *named) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c.users--
}

// Enter readies the named copy, made if missing, for one command.
// It waits for an open visit to that copy, unless that one is Lasting.
func (s *Store) Enter(ctx context.Context, name string, o Options) (*Visit, error) {
	c := s.use(name)
	v, err := s.enter(ctx, c, o)
	if err != nil {
		s.release(c)
		return nil, s.explain(err)
	}
	return v, nil
}

func (s *Store) enter(ctx context.Context, c *named, o Options) (*Visit, error) {
	c.Lock()
	defer c.Unlock()
	for c.area != nil && !c.area.lasting {
		closed := c.area.closed
		c.Unlock()
		select {
		case <-closed:
		case <-ctx.Done():
		}
		c.Lock()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	err := c.load(ctx)
	switch {
	case err != nil:
	case c.area == nil:
		c.area, err = s.open(ctx, c, o)
	default:
		c.area.observe()
		err = c.area.follow(o.Layer)
	}
	if err != nil {
		return nil, err
	}
	v := &Visit{copy: c, area: c.area, options: o, pending: writes{}}
	c.area.visits = append(c.area.visits, v)
	if err := v.lendSecrets(); err != nil {
		v.leave()
		return nil, err
	}
	return v, nil
}

// KeepOnly removes the session's other copies, but none in use.
func (s *Store) KeepOnly(names []string) {
	kept := make([]string, len(names))
	for i, name := range names {
		kept[i] = folderName(name)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for key, c := range s.copies {
		if c.users == 0 && !slices.Contains(kept, key) {
			delete(s.copies, key)
		}
	}
	folder := s.folder()
	stored, _ := os.ReadDir(folder) // it is missing until a copy has something to remember
	for _, entry := range stored {
		if key := entry.Name(); s.copies[key] == nil && !slices.Contains(kept, key) && !strings.HasPrefix(key, indexPrefix) {
			sandbox.Remove(filepath.Join(folder, key))
		}
	}
}

// Forget removes one copy, unless it is in use.
func (s *Store) Forget(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if key := folderName(name); s.copies[key] == nil || s.copies[key].users == 0 {
		delete(s.copies, key)
		sandbox.Remove(filepath.Join(s.folder(), key))
	}
}

// Close frees the disk of what only a running session needs. The copies stay for a resume.
func (s *Store) Close() {
	s.indexes.clear()
	trimPools(s.config.Dir)
	_ = os.Remove(s.folder()) // if it is empty
}

// RemoveSession removes all of a session's copies.
func RemoveSession(dir, session string) error {
	folder := sessionFolder(dir, session)
	sandbox.Remove(folder)
	if _, err := os.Lstat(folder); err == nil {
		return fmt.Errorf("the session's copies could not all be removed; remove %s", folder)
	}
	return nil
}
