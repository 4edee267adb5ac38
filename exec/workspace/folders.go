package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// makeFolder makes a folder and those above it, and fails at a file or link in the way.
func makeFolder(root *os.Root, path string) error {
	for folder := range downTo(path) {
		info, err := root.Lstat(folder)
		if errors.Is(err, fs.ErrNotExist) {
			err = root.Mkdir(folder, 0o777)
		} else if err == nil && !info.IsDir() {
			err = unix.ENOTDIR
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// firstFile finds something in a folder, at any depth, that is no folder, no cache and not going. It gives "" for none.
func firstFile(root *os.Root, folder string, isGoing func(path string) bool) string {
	names, err := fs.ReadDir(root.FS(), folder)
	if err != nil {
		return folder
	}
	for _, name := range names {
		switch path := folder + "/" + name.Name(); {
		case IsDisposable(name.Name()), isGoing(path):
		case !name.IsDir():
			return path
		default:
			if found := firstFile(root, path, isGoing); found != "" {
				return found
			}
		}
	}
	return ""
}

// removeHollow removes a folder that holds only folders and caches, and reports whether it did.
func removeHollow(root *os.Root, folder string) bool {
	names, _ := fs.ReadDir(root.FS(), folder)
	for _, name := range names {
		if name.IsDir() && !IsDisposable(name.Name()) && !removeHollow(root, folder+"/"+name.Name()) {
			return false
		}
	}
	return RemoveEmpty(root, folder)
}

// RemoveEmpty removes a folder that holds nothing but caches, and reports whether it did.
func RemoveEmpty(root *os.Root, folder string) bool {
	if info, _ := Lstat(root, folder); info == nil || !info.IsDir() {
		return false
	}
	names, _ := fs.ReadDir(root.FS(), folder)
	for _, name := range names {
		if !IsDisposable(name.Name()) {
			return false
		}
	}
	for _, name := range names {
		_ = root.RemoveAll(folder + "/" + name.Name()) // what stays keeps the folder
	}
	parent, err := root.Open(filepath.Dir(folder))
	if err != nil {
		return false
	}
	defer parent.Close()
	// root.Remove would also take a file that has just got the name.
	return unix.Unlinkat(int(parent.Fd()), filepath.Base(folder), unix.AT_REMOVEDIR) == nil
}
