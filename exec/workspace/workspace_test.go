package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"teamtui/exec/patch"
	"teamtui/internal/shelltest"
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

func shows(t *testing.T, w *Workspace, script, want string) {
	t.Helper()
	output := shelltest.Run(t, w.Dir(), "export LC_ALL=C; "+script)
	if got := strings.Join(strings.Fields(output), " "); got != want {
		t.Errorf("%s gave %q, want %q", script, got, want)
	}
}

// memoryBlobs stands for the checkpoint store, which imports this package.
type memoryBlobs struct {
	sync.Map
	onGet func()
}

func (m *memoryBlobs) Put(contents ...func() (io.ReadCloser, error)) (hashes []string, err error) {
	for _, open := range contents {
		text, err := readUpTo(open, 1<<30)
		if err != nil {
			return nil, err
		}
		hashes = append(hashes, m.hold(text))
	}
	return hashes, nil
}

func (m *memoryBlobs) hold(text string) string {
	m.Store(patch.Hash(text), text)
	return patch.Hash(text)
}

func (m *memoryBlobs) Get(hash string, to io.Writer) error {
	if m.onGet != nil {
		m.onGet()
	}
	text, _ := m.Load(hash)
	_, err := io.WriteString(to, text.(string))
	return err
}

func withBlobs(w *Workspace) *memoryBlobs {
	blobs := &memoryBlobs{}
	w.KeepBlobsIn(blobs)
	return blobs
}

func TestVersionsAreReadAndPlacedWithoutFollowingALink(t *testing.T) {
	w := newWorkspace(t, map[string]string{"short": "ab", "long": "abcde", "binary": "\x00", "d/in": "ab"})
	withBlobs(w)
	shelltest.Run(t, w.Dir(), "ln -s d link; chmod 751 short; mkfifo pipe")
	root, err := os.OpenRoot(w.Dir())
	must(t, err)
	defer root.Close()
	got, err := w.VersionsAt(root, []string{"short", "long", "binary", "link", "link/in", "d", "pipe", "short/below", "missing"}, 4)
	want := []patch.Version{{Exists: true, Text: "ab", Mode: 0o751}, {Exists: true, Blob: patch.Hash("abcde"), Mode: 0o644}, {Exists: true, Blob: patch.Hash("\x00"), Mode: 0o644}, {Exists: true, Text: "d", Mode: fs.ModeSymlink}, {}, {}, {}, {}, {}}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	must(t, w.Place(root, "link/in", patch.Version{}), w.Place(root, "d", patch.Version{}), w.Place(root, "link/in", got[1]))
	shows(t, w, "cat d/in link/in; test ! -L link", "ababcde")
	must(t, w.Place(root, "d", got[3]), w.Place(root, "short", patch.Version{Exists: true, Text: "new"}), w.Place(root, "long", patch.Version{}))
	shows(t, w, "readlink d; find short -perm 751; cat short; test ! -e long", "d short new")
}

func TestMergeJoinsNoTwoLines(t *testing.T) {
	if merged, ok := patch.Merge("a\nb\n", "a\nB", "a\nb\nc\n"); ok {
		t.Errorf("got %q", merged)
	}
}
