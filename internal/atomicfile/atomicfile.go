// Package atomicfile replaces a file in one step, so that a reader or a killed writer finds
// the old content or the new. Writers need no lock: the last one wins.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// PendingSuffix ends the name of a file that is still being written, or whose writer was killed.
const PendingSuffix = ".teamtui-new"

// Options say how a file is written.
type Options struct {
	// Mode is the file's, less the umask. With 0, only its owner can read it.
	Mode fs.FileMode
	// KeepMode gives it the mode of the file that it replaces, if there is one.
	KeepMode bool
	// Sync waits for the disk, so that even a power cut leaves the old content or the new.
	Sync bool
}

// Write replaces whatever is at path, even a link. It makes missing folders, for their owner alone.
func Write(path string, data []byte, o Options) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := WriteIn(root, filepath.Base(path), data, o); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

// WriteIn is Write for a folder in which others may leave links: it follows none out of root, and makes no folder.
func WriteIn(root *os.Root, name string, data []byte, o Options) error {
	pending := filepath.Join(filepath.Dir(name), "."+rand.Text()+PendingSuffix)
	file, err := root.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(o.Mode, 0o600))
	if err != nil {
		return err
	}
	if o.KeepMode {
		if old, err := root.Lstat(name); err == nil && old.Mode().IsRegular() {
			_ = file.Chmod(old.Mode().Perm()) // not every file system has modes
		}
	}
	_, err = file.Write(data)
	if err == nil && o.Sync {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		err = root.Rename(pending, name)
	}
	if err != nil {
		_ = root.Remove(pending)
	}
	return err
}
