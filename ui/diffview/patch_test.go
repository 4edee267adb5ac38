package diffview

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGitAppliesThePatch(t *testing.T) {
	long := strings.Repeat("same\n", 20)
	files := []File{
		{Path: "far apart.txt", Before: "a\n" + long + "b\n" + long, After: "new\na\n" + long + long + "end"},
		{Path: "crlf.txt", Before: "\ufeffa\r\nb\r\nc", After: "\ufeffa\r\nB\r\nc"},
		{Path: "newline.txt", Before: "a", After: "a\n"},
		{Path: "emptied.txt", Before: "a\n"},
		{Path: "filled.txt", After: "a\n"},
		{Path: "same.txt", Before: "a\n", After: "a\n"},
		{Path: "pkg/贪吃 \"蛇\"\t.py", After: "\tx = 1\n", Created: true},
		{Path: "pkg/__init__.py", Created: true},
		{Path: "run.sh", After: "#!/bin/sh\n", Created: true},
		{Path: "gone.txt", Before: "-- a\n", Deleted: true},
		{Path: "empty.txt", Deleted: true},
		{Path: "moved here.txt", From: "old.txt", Before: long, After: long},
		{Path: "moved and changed.txt", From: "older name.txt", Before: "a\n", After: "b\n"},
	}
	dir := t.TempDir()
	for _, f := range files {
		path := f.Path
		if f.From != "" {
			path = f.From
		}
		if !f.Created {
			if err := os.WriteFile(filepath.Join(dir, path), []byte(f.Before), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	apply := osexec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(Patch(files...))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, Patch(files...))
	}
	for _, f := range files {
		if data, err := os.ReadFile(filepath.Join(dir, f.Path)); string(data) != f.After || os.IsNotExist(err) != f.Deleted {
			t.Errorf("%s holds %q (%v), want %q", f.Path, data, err, f.After)
		}
		if info, err := os.Stat(filepath.Join(dir, f.Path)); err == nil && (info.Mode()&0o100 != 0) != (f.Path == "run.sh") {
			t.Errorf("%s has the mode %v", f.Path, info.Mode())
		}
	}
}
