package diffview

import (
	"io/fs"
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

func TestThePatchCarriesLinksAndModesAndEmptiesNoFile(t *testing.T) {
	dir := t.TempDir()
	shell := func(script, input string) string {
		cmd := osexec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s\n%s", err, out, input)
		}
		return string(out)
	}
	shell("for f in run file grown old.png; do echo x >$f; done; ln -s a moved; ln -s a link; ln -s a gone", "")
	patch := Patch(
		File{Path: "run", Before: "x\n", After: "x\n", BeforeMode: 0o644, AfterMode: 0o755},
		File{Path: "new", After: "run", AfterMode: fs.ModeSymlink, Created: true},
		File{Path: "moved", Before: "a", After: "b", BeforeMode: fs.ModeSymlink, AfterMode: fs.ModeSymlink},
		File{Path: "file", Before: "x\n", After: "c", AfterMode: fs.ModeSymlink},
		File{Path: "link", Before: "a", After: "y\n", BeforeMode: fs.ModeSymlink},
		File{Path: "gone", Before: "a", BeforeMode: fs.ModeSymlink, Deleted: true},
		File{Path: "grown", Before: "x\n", AfterBlob: "1"},
		File{Path: "new.png", From: "old.png", BeforeBlob: "2", AfterBlob: "2"},
	)
	got := shell("git apply 2>&1; test -x run; test ! -L gone; for f in new moved file; do readlink $f; done; cat link grown new.png", patch)
	if got != "run\nb\nc\ny\nx\nx\n" || !strings.HasPrefix(patch, "# Left out, as it is binary or large: grown\n") {
		t.Errorf("got %q from:\n%s", got, patch)
	}
}
