package workspace

import (
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"teamtui/internal/shelltest"
)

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
	fingerprint := func(also ...string) string { return w.Fingerprint(also, nil) }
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

func TestTheRepositorysRulesHoldFromASubfolderAndAWorktree(t *testing.T) {
	if _, err := osexec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("HOME", t.TempDir())
	top := RealPath(t.TempDir())
	shelltest.Run(t, top, `git init -q main; cd main; mkdir -p pkg/app/build
		printf '*.log\n/pkg/app/top\nbuild/\n/other\n' >.gitignore; printf 'app/near\n!keep.log\n' >pkg/.gitignore
		echo excluded >.git/info/exclude; echo pkg/*/configured >../excludes; git config core.excludesFile "$PWD/../excludes"
		touch pkg/app/tracked.log pkg/app/build/tracked; git add -f .; git -c user.name=A -c user.email=a@example.com commit -qm base
		git worktree add -q ../second
		for tree in main second; do (cd ../$tree/pkg/app; mkdir sub; touch a.log keep.log top sub/top near other excluded configured build/new); done`)
	if got, gitDirs := Repository(top + "/second/pkg"); got != top+"/second" || !slices.Equal(gitDirs, []string{top + "/main/.git/worktrees/second", top + "/main/.git"}) {
		t.Errorf("the worktree is %s, with %q", got, gitDirs)
	}
	for _, dir := range []string{"main", "main/pkg/app", "second", "second/pkg", "second/pkg/app"} {
		w, err := Open(filepath.Join(top, dir))
		must(t, err)
		for _, change := range []string{":", "touch forced.log; git add -f forced.log", "git rm -q --cached forced.log"} {
			want := strings.Fields(shelltest.Run(t, w.Dir(), change+"; git ls-files --cached --others --exclude-standard | LC_ALL=C sort"))
			if got := slices.Sorted(slices.Values(w.Files())); !slices.Equal(got, want) {
				t.Errorf("in %s after %q, got %q, want %q", dir, change, got, want)
			}
			isIgnored := w.Ignorer(nil)
			for _, entry := range w.Names() {
				if !entry.Closed && isIgnored(entry.Path, entry.Mode.IsDir()) != entry.Ignored {
					t.Errorf("in %s, Ignorer and Names differ on %s", dir, entry.Path)
				}
			}
		}
	}
}

func TestAWorkspaceInAnIgnoredFolderIsNotAllIgnored(t *testing.T) {
	outer := newWorkspace(t, map[string]string{".git/HEAD": "", ".gitignore": "*", "code/app/.gitignore": "*.log", "code/app/a": "", "code/app/a.log": ""})
	w, err := Open(outer.Dir() + "/code/app")
	if must(t, err); !slices.Equal(w.Files(), []string{".gitignore", "a"}) {
		t.Errorf("got %q", w.Files())
	}
}

func TestIgnorerJudgesParentsByTheFilesItIsGiven(t *testing.T) {
	drafted := map[string]string{".gitignore": "out/\n", "out/.gitignore": "!a\n", "src/.gitignore": "/gen\n"}
	isIgnored := newWorkspace(t, map[string]string{".gitignore": "src"}).Ignorer(func(path string) ([]byte, bool) { return []byte(drafted[path]), drafted[path] != "" })
	for path, want := range map[string]bool{"out/a": true, "out": false, "src/gen/deep/a": true, "src/a": false, "gen": false} {
		if isIgnored(path, false) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func TestListsTellSecretsAndDependenciesApartAsFoldersChange(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		".gitignore": "out", "out/deep/.env": "", "out/token": "", "sub/.env/pyvenv.cfg": "", "sub/.env/activate": "", "node_modules/x/.env": "", ".npmrc": "",
		"target/CACHEDIR.TAG": "", "target/debug/.env": "", "src/venv/a.py": "", "credentials/a.py": "", ".env": "KEY=1", "conf/local": "", ".git/HEAD": "",
	})
	shelltest.Run(t, w.Dir(), "ln .env alias; ln -s ../conf/local src/.env.local")
	time.Sleep(60 * time.Millisecond) // until listings are kept
	check := func(what string, got []string, want string) {
		t.Helper()
		if strings.Join(got, " ") != want {
			t.Errorf("%s are %q, want %s", what, got, want)
		}
	}
	check("secrets", w.Secrets(), ".env alias conf/local out/deep/.env src/.env.local target/debug/.env")
	check("dependencies", pathsOf(w.entries(func(entry *Entry) bool { return entry.Dependency })), "node_modules sub/.env")
	check("private files", pathsOf(w.Private()), ".env .gitignore .npmrc out/deep/.env out/token")
	holds(t, w, "sub/.env/activate", "")
	holds(t, w, "credentials/a.py", "")
	for _, path := range []string{"alias", "conf/local"} {
		if _, err := w.Read(path); err == nil {
			t.Errorf("%s can be read", path)
		}
	}
	shelltest.Run(t, w.Dir(), "touch credentials/id_rsa src/venv/pyvenv.cfg; rm -r alias src/.env.local target; echo conf >.gitignore")
	check("secrets", w.Secrets(), ".env credentials/id_rsa out/deep/.env")
	check("files", w.Files(), ".gitignore .npmrc credentials/a.py out/token")
}

func TestAFingerprintIsTheOneThatReleasedSessionsHold(t *testing.T) {
	w := newWorkspace(t, map[string]string{".gitignore": "*.log", "a/b": "1", "a.txt": "2", "x.log": "3", "y.log": "4", "skipped": "5"})
	if got := w.Fingerprint([]string{"x.log", "a.txt", "gone"}, func(path string) bool { return path == "skipped" }); got != "83515f16642a1d963ac63d7eed4a8993" {
		t.Errorf("got %s", got)
	}
}

func TestAmongManyFilesAFingerprintGoesByStamps(t *testing.T) {
	w := newWorkspace(t, map[string]string{"named": "1", "other": "1"})
	for i := range maxHashed {
		must(t, os.Link(w.Dir()+"/other", fmt.Sprint(w.Dir(), "/", i)))
	}
	first := w.Fingerprint([]string{"named"}, nil)
	if put(t, w, "named", "1"); w.Fingerprint([]string{"named"}, nil) != first {
		t.Error("rewriting a named file changed it")
	}
	if shelltest.Run(t, w.Dir(), "touch -t 200001010000 other"); w.Fingerprint([]string{"named"}, nil) == first {
		t.Error("touching another file did not change it")
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkLists is of later calls, on 100,000 files in 5,100 folders.
func BenchmarkLists(b *testing.B) {
	w, err := Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	for i := range 100_000 {
		path := fmt.Sprintf("%s/part%d/folder%d/file%d.py", w.Dir(), i/1000, i/20, i)
		if i%20 == 0 {
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			b.Fatal(err)
		}
	}
	shelltest.Run(b, w.Dir(), "printf '*.log\\n/build\\n' >.gitignore; touch .env; sleep 1")
	w.Names()
	for _, c := range []struct {
		name string
		work func()
	}{
		{"first", func() { fresh, _ := Open(w.Dir()); fresh.Names() }},
		{"Names", func() { w.Names() }},
		{"Secrets", func() { w.Secrets() }},
		{"Private", func() { w.Private() }},
		{"Fingerprint", func() { w.Fingerprint(nil, nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			before := cpuTime()
			for b.Loop() {
				c.work()
			}
			b.ReportMetric((cpuTime()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

func TestAWatchedWorkspaceSeesWhatAFreshOneDoes(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a/deep/er/f": "1", "b/deep/er/f": "22", "c/f": "", "c/.gitignore": "", "d/linked": ""})
	shelltest.Run(t, w.Dir(), fmt.Sprintf("ln d/linked top; mkdir many; cd many; seq %d | xargs touch; mkdir ../held", maxHashed))
	held, err := os.Open(filepath.Join(w.Dir(), "held")) // as a shell holds its current folder
	must(t, err)
	defer held.Close()
	for _, change := range []string{
		"true", "echo more >> a/deep/er/f", "chmod +x c/f", "touch -t 200001010000 many/7", "touch a/deep/er/.env", "echo f > c/.gitignore",
		"echo through >> top", "mv a old; mv b a", "echo again >> a/deep/er/f", "rm -r old/deep; mkdir -p old/deep/er", "touch old/deep/er/id_rsa",
		"rmdir held; mkdir held; touch held/.env",
		"cd many; for n in 1 2 3 4; do touch *; done; echo lost >> ../a/deep/er/f",
	} {
		time.Sleep(60 * time.Millisecond) // until listings are kept, and then watched
		for range 3 {
			w.Fingerprint(nil, nil)
		}
		shelltest.Run(t, w.Dir(), change)
		fresh, err := Open(w.Dir())
		must(t, err)
		if w.Fingerprint(nil, nil) != fresh.Fingerprint(nil, nil) || !slices.Equal(w.Secrets(), fresh.Secrets()) {
			t.Errorf("%q went unseen", change)
		}
	}
	if runtime.GOOS == "linux" && w.watcher == nil {
		t.Error("it was never watched")
	}
}
