package workspace

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"teamtui/exec/patch"
)

// Place makes a path under root hold v, and does not wait for the disk. It is for copies: a file or link in the
// way of a folder goes, and so does a folder in the way of v. Placing nothing leaves folders as they are.
func (w *Workspace) Place(root *os.Root, path string, v patch.Version) error {
	info, err := Lstat(root, path)
	if err != nil || !v.Exists && (info == nil || info.IsDir()) {
		return err
	}
	if v.Mode == 0 && info != nil && info.Mode().IsRegular() {
		v.Mode = info.Mode().Perm()
	}
	if info != nil {
		err = root.RemoveAll(path)
	} else {
		err = forceFolder(root, ParentOf(path))
	}
	if err == nil && v.Exists {
		err = w.create(root, path, v, (*os.File).Close)
	}
	if err != nil {
		return describe(path, err)
	}
	return nil
}

func forceFolder(root *os.Root, path string) error {
	for folder := range downTo(path) {
		if info, err := root.Lstat(folder); err == nil && info.IsDir() {
			continue
		}
		_ = root.Remove(folder) // Mkdir tells if something stays
		if err := root.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// create makes a file or a link where there is nothing yet. finish must close the file.
func (w *Workspace) create(root *os.Root, path string, v patch.Version, finish func(*os.File) error) error {
	if v.IsLink() {
		var target strings.Builder
		if err := w.WriteContent(v, &target); err != nil {
			return err
		}
		return root.Symlink(target.String(), path)
	}
	mode := v.Mode.Perm()
	if mode == 0 {
		mode = 0o666 // less the umask
		if patch.IsScript(v.Text) {
			mode = 0o777
		}
	}
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = w.WriteContent(v, file); err == nil && v.Mode != 0 {
		err = file.Chmod(mode)
	}
	return errors.Join(err, finish(file))
}
