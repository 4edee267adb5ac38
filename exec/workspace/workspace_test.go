package workspace

import (
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func newWorkspace(t *testing.T, files map[string]string) *Workspace {
	t.Helper()
	dir := t.TempDir()
	w, err := Open(dir, filepath.Join(dir, "own-home"))
	must(t, err)
	for path, content := range files {
		put(t, w, path, content)
	}
	return w
}

func put(t *testing.T, w *Workspace, path, content string) {
	t.Helper()
	path = filepath.Join(w.Dir(), path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, w *Workspace, path, want string) {
	t.Helper()
	if got, err := w.Read(path); err != nil || got != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestResolveGivesOneNameOrTheReason(t *testing.T) {
	w := newWorkspace(t, map[string]string{"src/a.py": "", ".env": "KEY=1", ".git/config": ""})
	for link, target := range map[string]string{"in": "src", "out": t.TempDir(), "secret": ".env", "repo": ".git", "dangling": "../nowhere/x"} {
		must(t, os.Symlink(target, filepath.Join(w.Dir(), link)))
	}
	for written, want := range map[string]string{
		"./src//a.py": "src/a.py", `src\b.py`: "src/b.py", "in/a.py": "src/a.py", "新/文件 1.py": "新/文件 1.py",
		".env.example": ".env.example", ".gitignore": ".gitignore", "a/../b": "b",
	} {
		if got, err := w.Resolve(written); got != want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", written, got, err, want)
		}
	}
	for reason, paths := range map[string][]string{
		"outside the workspace": {"../x", `..\x`, "src/../../x", "out/x", "out", "dangling", "dangling/x"},
		"absolute":              {"/etc/x", "~/x", `C:\x`, filepath.Join(w.Dir(), "x")},
		"protected":             {".git/config", ".GIT/x", "sub/.git", ".env", "sub/.env.local", ".teamtui/x", "secret", "repo/config", "own-home/x", "id_rsa"},
		"control":               {"a\x1b[2J", "gnp\u202e.py", "a\nb"},
	} {
		for _, path := range paths {
			if _, err := w.Resolve(path); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("Resolve(%q) gave %v, want %q", path, err, reason)
			}
		}
	}
}

func TestReadRefusesWhatIsNotPlainText(t *testing.T) {
	w := newWorkspace(t, map[string]string{"gbk.txt": "\xc4\xe3\xba\xc3", "a.bin": "a\x00b", "big": strings.Repeat("a", MaxFileSize+1), ".env": "KEY=1", "d/x": ""})
	must(t, os.Link(filepath.Join(w.Dir(), ".env"), filepath.Join(w.Dir(), "alias")), syscall.Mkfifo(filepath.Join(w.Dir(), "pipe"), 0o600))
	for path, reason := range map[string]string{"gbk.txt": "UTF-8", "a.bin": "UTF-8", "big": "4 MB", "alias": "secrets", "pipe": "special", "d": "folder"} {
		if _, err := w.Read(path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("Read(%q) gave %v, want %q", path, err, reason)
		}
	}
}

func TestApplyCompletesAnInterruptedCallAndKeepsModes(t *testing.T) {
	w := newWorkspace(t, map[string]string{"done.txt": "new", "run.sh": "old", pendingName("run.sh"): "ha"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "run.sh"), 0o750))
	must(t, w.Apply([]Change{{Path: "done.txt", Before: "old", After: "new"}, {Path: "run.sh", Before: "old", After: "new"}, {Path: "a/b/c", Created: true}}))
	holds(t, w, "run.sh", "new")
	holds(t, w, "a/b/c", "")
	entries, _ := os.ReadDir(w.Dir())
	if info, _ := os.Stat(filepath.Join(w.Dir(), "run.sh")); info.Mode().Perm() != 0o750 || len(entries) != 3 {
		t.Errorf("the mode is %v, and the folder holds %v", info.Mode(), entries)
	}
}

func TestApplyWritesNothingIfOneFileCannotBeWritten(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "old", "b": "old"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "b"), 0o444))
	err := w.Apply([]Change{{Path: "a", Before: "old", After: "new"}, {Path: "b", Before: "old", After: "new"}})
	if entries, _ := os.ReadDir(w.Dir()); err == nil || !strings.Contains(err.Error(), "b: it is read-only") || len(entries) != 2 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
	holds(t, w, "a", "old")
}

func TestApplyNeverOverwritesALaterChange(t *testing.T) {
	w := newWorkspace(t, map[string]string{"merges": "1\n2\n3\nmine\n", "clashes": "mine\n", "appeared": "mine\n"})
	outdated, _ := errors.AsType[*OutdatedError](w.Apply([]Change{
		{Path: "merges", Before: "1\n2\n3\n4\n", After: "theirs\n2\n3\n4\n"}, {Path: "clashes", Before: "1\n", After: "theirs\n"},
		{Path: "appeared", Created: true, After: "theirs\n"}, {Path: "removed", Before: "1\n", After: "theirs\n"},
	}))
	if outdated == nil || outdated.Changes[0].After != "theirs\n2\n3\nmine\n" || !slices.Equal(outdated.Conflicts, []string{"clashes", "appeared", "removed"}) {
		t.Fatalf("got %#v", outdated)
	}
	holds(t, w, "clashes", "mine\n")
	must(t, w.Apply(outdated.Changes))
	holds(t, w, "merges", "theirs\n2\n3\nmine\n")
}

func TestFilesHonoursIgnoreRulesHoweverTheyWereSaved(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		".gitignore": "\ufeff*.log\r\n\r\n# note\r\n/build/\r\n!keep.log\r\n", "sub/.gitignore": "local", ".git/HEAD": "", ".git/info/exclude": "mine",
		"a.log": "", "keep.log": "", "build/x": "", "sub/build/x": "", "sub/local": "", "local": "", "mine": "",
		".env": "", "env/pyvenv.cfg": "", "node_modules/x": "", "own-home/x": "",
	})
	if got, want := w.Files(), []string{".gitignore", "keep.log", "local", "sub/.gitignore", "sub/build/x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFingerprintFollowsContentAlone(t *testing.T) {
	w := newWorkspace(t, map[string]string{".gitignore": "hidden", "a": "1", "hidden": "1"})
	fingerprint := func(also ...string) string { return w.Snapshot(also).Fingerprint(func(string) bool { return false }) }
	plain, watched := fingerprint(), fingerprint("hidden")
	put(t, w, "a", "1")
	put(t, w, "hidden", "2")
	if fingerprint() != plain || fingerprint("hidden") == watched {
		t.Error("a rewrite or an ignored file changed it, or a watched file did not")
	}
	if put(t, w, "a", "2"); fingerprint() == plain {
		t.Error("a change of the same size went unnoticed")
	}
}

func TestIgnoreRulesMeanWhatTheyDoToGit(t *testing.T) {
	if _, err := osexec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	must(t, os.WriteFile(home+"/.gitconfig", []byte("[core]\n\texcludesfile = ~/ignore\n"), 0o644), os.WriteFile(home+"/ignore", []byte("*.swp"), 0o644))
	w := newWorkspace(t, map[string]string{"a.go": "", "a.swp": "", "b": "", "dir/keep": "", "dir/x.go": "", "dir/a/b": "", "x/dir/a/a/b": "", "x/dir/c": "", "#a": ""})
	must(t, osexec.Command("git", "init", "-q", w.Dir()).Run())
	for _, rules := range []string{
		"dir/*\n!dir/keep", "dir/**\n!dir/keep", "dir/\n!dir/keep", "*\n!*/\n!*.go", "**/a/b", "x/**/b", "**/dir/", "/*\n!/dir", "[!a]", `\#a`, "b/", "!a.swp", "*.go\n!dir", "/",
	} {
		put(t, w, ".gitignore", rules)
		output, err := osexec.Command("git", "-C", w.Dir(), "ls-files", "--others", "--exclude-standard").Output()
		if got, want := w.Files(), strings.Fields(string(output)); err != nil || !slices.Equal(got, want) {
			t.Errorf("with %q, got %q, want %q, %v", rules, got, want, err)
		}
	}
}

func TestApplyDeletesAndRenames(t *testing.T) {
	w := newWorkspace(t, map[string]string{"old/deep/a": "1", "b": "mine"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "old/deep/a"), 0o750))
	outdated, _ := errors.AsType[*OutdatedError](w.Apply([]Change{
		{Path: "old/deep/a", Before: "1", Deleted: true}, {Path: "a", From: "old/deep/a", After: "1", Created: true}, {Path: "b", Before: "1", Deleted: true},
	}))
	if outdated == nil || !slices.Equal(outdated.Conflicts, []string{"b"}) {
		t.Fatalf("got %#v", outdated)
	}
	holds(t, w, "b", "mine")
	must(t, w.Apply(outdated.Changes), w.Apply(outdated.Changes))
	entries, _ := os.ReadDir(w.Dir())
	if info, _ := os.Stat(filepath.Join(w.Dir(), "a")); len(entries) != 1 || info.Mode().Perm() != 0o750 {
		t.Errorf("the folder holds %v, and a is %v", entries, info)
	}
}

func TestALinkIsNeitherReplacedNorTakenForItsTarget(t *testing.T) {
	w := newWorkspace(t, map[string]string{"target": "1"})
	must(t, os.Symlink("target", filepath.Join(w.Dir(), "link")))
	_, resolving := w.ResolveItself("link")
	for _, err := range []error{resolving, w.Apply([]Change{{Path: "link", Before: "1", After: "2"}}), w.Apply([]Change{{Path: "link", Before: "1", Deleted: true}})} {
		if err == nil || !strings.Contains(err.Error(), "symlink") {
			t.Errorf("got %v", err)
		}
	}
	holds(t, w, "link", "1")
}
