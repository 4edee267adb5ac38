package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAReaderFindsOneWritersWholeContent(t *testing.T) {
	const size = 100_000
	path := filepath.Join(t.TempDir(), "new", "file")
	var writers sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		writers.Go(func() {
			for range 30 {
				err := Write(path, []byte(strings.Repeat(letter, size)), Options{})
				data, readErr := os.ReadFile(path)
				if err != nil || readErr != nil || len(data) != size || strings.Count(string(data), string(data[:1])) != size {
					t.Errorf("read %d bytes that are no writer's: %v, %v", len(data), err, readErr)
				}
			}
		})
	}
	writers.Wait()
}

func TestAFileIsPrivateUnlessItKeepsItsMode(t *testing.T) {
	for options, want := range map[Options]fs.FileMode{{Sync: true}: 0o600, {KeepMode: true}: 0o666} {
		path := filepath.Join(t.TempDir(), "file")
		must(t, os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o666), Write(path, []byte("new"), options))
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("with %+v the mode is %v, want %v", options, info.Mode(), want)
		}
	}
}

func TestAFailedWriteNamesItsFileAndLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "taken")
	must(t, os.Mkdir(path, 0o700))
	err := Write(path, []byte("new"), Options{})
	if entries, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), path) || len(entries) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
}

func TestNoLinkLeadsAWriteOutOfItsRoot(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	root, err := os.OpenRoot(inside)
	must(t, err)
	defer root.Close()
	must(t, root.Symlink(outside, "folder"), root.Symlink(filepath.Join(outside, "file"), "file"))
	must(t, WriteIn(root, "file", []byte("new"), Options{}))
	err = WriteIn(root, "folder/file", []byte("new"), Options{})
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("got %v, and outside there is %v", err, entries)
	}
}
