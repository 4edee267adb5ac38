// Package workspace is the folder that a team works in. Every read and write
// for a role passes through it, and none leaves the folder, by any link, or
// touches .git, .teamtui or a file of secrets.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// MaxFileSize is the largest file that a role can read or change.
const MaxFileSize = 4 << 20

// Workspace is safe for concurrent use.
type Workspace struct {
	dir    string
	hidden []string // relative paths of teamtui's own folders, where they lie inside

	blobs Blobs

	listing   sync.Mutex
	top       folder // as it was last listed
	grounds   grounds
	watcher   *watcher
	namesRead atomic.Int64 // roughly how many the listing holds
	tracked   atomic.Pointer[tracked]
	secrets   atomic.Pointer[[]string] // as they were last listed

	hashes hashCache

	writing       sync.Mutex
	receipts      map[string]*receipt // of this process, by keyOf
	receiptFolder string
	expiring      sync.Once
}

// Open makes the folder if it is missing. Folders in hidden stay out of reach.
func Open(dir string, hidden ...string) (*Workspace, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot use the workspace: %w; name another folder with -C", err)
	}
	w := &Workspace{dir: RealPath(dir), hashes: hashCache{known: map[string]hashed{}}, receipts: map[string]*receipt{}}
	home, _ := os.UserHomeDir()
	if w.dir == "/" || home != "" && Within(RealPath(home), w.dir) {
		return nil, fmt.Errorf("%s cannot be the workspace, because the team could then read and change all your files; name a project folder with -C", w.dir)
	}
	for _, folder := range hidden {
		if folder = RealPath(folder); folder == w.dir {
			return nil, fmt.Errorf("%s holds teamtui's own settings and sessions; name a project folder with -C", w.dir)
		} else if Within(folder, w.dir) {
			w.hidden = append(w.hidden, folder[len(w.dir)+1:])
		}
	}
	return w, nil
}

// Dir is the workspace's absolute path, without links.
func (w *Workspace) Dir() string { return w.dir }

// RealPath is absolute, with the links in the part that exists resolved.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether path is folder or lies below it. Both are clean.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// Read returns a text file. A missing one gives an error that matches fs.ErrNotExist.
func (w *Workspace) Read(path string) (string, error) {
	path, err := w.Resolve(path)
	if err != nil {
		return "", err
	}
	content, err := w.readBytes(path)
	if err == nil && !IsText(content) {
		return "", fmt.Errorf("%s is not UTF-8 text; work on it with a command", path)
	}
	return content, err
}

// readBytes takes a resolved path.
func (w *Workspace) readBytes(path string) (string, error) {
	data, err := w.ReadUpTo(path, MaxFileSize)
	return string(data), err
}

// ReadUpTo returns any file of at most limit bytes. It takes a resolved path.
func (w *Workspace) ReadUpTo(path string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(path)
	switch {
	case err != nil:
		return nil, describe(path, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a folder or a special file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d MB; work on it with a command", path, limit>>20)
	}
	if secrets, err := root.Stat(".env"); err == nil && os.SameFile(info, secrets) {
		return nil, fmt.Errorf("%s is another name for .env, which holds secrets", path)
	}
	if w.wasSecret(path) {
		return nil, fmt.Errorf("%s is another name for a file of secrets", path)
	}
	data, err := root.ReadFile(path)
	if err != nil {
		return nil, describe(path, err)
	}
	return data, nil
}

// IsText reports whether content is what a role can read and Merge can merge.
func IsText(content string) bool {
	return len(content) <= MaxFileSize && utf8.ValidString(content) && !strings.Contains(content, "\x00")
}

// describe drops the name of the system call, which tells a reader nothing.
func describe(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if failed, ok := errors.AsType[*os.LinkError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
