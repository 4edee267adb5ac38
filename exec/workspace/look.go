package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"teamtui/exec/patch"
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

// FolderMode is 0 unless the path is a folder.
func FolderMode(root *os.Root, path string) fs.FileMode {
	if info, _ := Lstat(root, path); info != nil && info.IsDir() {
		return fs.ModeDir | info.Mode().Perm()
	}
	return 0
}

// Look is VersionsAt for comparing: the content's hash is in Blob, and nothing is stored. The FileInfo is Lstat's.
func Look(root *os.Root, path string) (patch.Version, fs.FileInfo, error) {
	info, err := Lstat(root, path)
	mode, exists := modeOf(info)
	if !exists {
		return patch.Version{}, info, err
	}
	hash, err := HashAt(root, path, mode == fs.ModeSymlink)
	if errors.Is(err, fs.ErrNotExist) {
		return patch.Version{}, nil, nil
	}
	return patch.Version{Exists: true, Blob: hash, Mode: mode}, info, err
}

// ReadAt returns a file's content. Of one that is too large to be text, it reads only enough for IsText to tell.
func ReadAt(root *os.Root, path string) (string, error) {
	return readUpTo(func() (io.ReadCloser, error) { return OpenContent(root, path, false) }, MaxFileSize+1)
}

// TextAt returns a file's content if that is text and has this hash.
func TextAt(root *os.Root, path, hash string) (string, bool) {
	text, err := ReadAt(root, path)
	return text, err == nil && IsText(text) && patch.Hash(text) == hash
}

// VersionsAt returns what each path holds under root. A link's target and text of up to inline bytes come
// as Text, while there is room, and other content is put in Blobs. A folder or a special file counts as nothing.
func (w *Workspace) VersionsAt(root *os.Root, paths []string, inline int) ([]patch.Version, error) {
	versions, room := make([]patch.Version, len(paths)), maxInline
	var large []*patch.Version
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
