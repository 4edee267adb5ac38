package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// maxInline is the most text that one call of VersionsAt returns.
const maxInline = 4 << 20

// Lstat is root.Lstat, but follows no link on the way: below a link or a file lies nothing, which is nil.
func Lstat(root *os.Root, path string) (info fs.FileInfo, err error) {
	for part := range downTo(path) {
		if info != nil && !info.IsDir() {
			return nil, nil
		}
		if info, err = root.Lstat(part); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, describe(path, err)
		}
	}
	return info, nil
}

// modeOf is a Version's Mode, and false for what has no Version.
func modeOf(info fs.FileInfo) (fs.FileMode, bool) {
	switch {
	case info == nil:
		return 0, false
	case info.Mode()&fs.ModeSymlink != 0:
		return fs.ModeSymlink, true
	}
	return info.Mode().Perm(), info.Mode().IsRegular()
}

// OpenContent reads a file's content or a link's target.
func OpenContent(root *os.Root, path string, isLink bool) (io.ReadCloser, error) {
	if isLink {
		target, err := root.Readlink(path)
		return io.NopCloser(strings.NewReader(target)), err
	}
	// It may have become a pipe, whose opening would never end.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, describe(path, err)
	}
	return file, nil
}

// VersionsAt returns what each path holds under root. A link's target and text of up to inline bytes come
// as Text, while there is room, and other content is put in Blobs. A folder or a special file counts as nothing.
func (w *Workspace) VersionsAt(root *os.Root, paths []string, inline int) ([]Version, error) {
	versions, room := make([]Version, len(paths)), maxInline
	var large []*Version
	var contents []func() (io.ReadCloser, error)
	for i, path := range paths {
		info, err := Lstat(root, path)
		if err != nil {
			return nil, err
		}
		mode, exists := modeOf(info)
		if !exists {
			continue
		}
		v := &versions[i]
		v.Exists, v.Mode = true, mode
		open := func() (io.ReadCloser, error) { return OpenContent(root, path, v.IsLink()) }
		limit := max(min(inline, room), 0)
		if v.IsLink() {
			limit = maxInline
		}
		if info.Size() <= int64(limit) {
			text, err := readUpTo(open, limit+1)
			if err != nil {
				return nil, err
			}
			if len(text) <= limit && IsText(text) {
				v.Text, room = text, room-len(text)
				continue
			}
		}
		large, contents = append(large, v), append(contents, open)
	}
	if len(large) == 0 {
		return versions, nil
	} else if w.blobs == nil {
		return nil, errNoBlobs
	}
	hashes, err := w.blobs.Put(contents...)
	if err != nil {
		return nil, err
	}
	for i, v := range large {
		v.Blob = hashes[i]
	}
	return versions, nil
}

func readUpTo(open func() (io.ReadCloser, error), limit int) (string, error) {
	content, err := open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, int64(limit)))
	return string(data), err
}

// Place makes a path under root hold v, and does not wait for the disk. It is for copies: a file or link in the
// way of a folder goes, and so does a folder in the way of v. Placing nothing leaves folders as they are.
func (w *Workspace) Place(root *os.Root, path string, v Version) error {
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
func (w *Workspace) create(root *os.Root, path string, v Version, finish func(*os.File) error) error {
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
		if IsScript(v.Text) {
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
