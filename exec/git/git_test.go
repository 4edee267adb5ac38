package git

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/checkpoint"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
	"teamtui/internal/shelltest"
)

type change = patch.Change

const saving = "save() { git add -A; git commit -qm base; }; "

// prepare runs the human's script in a new repository, and then applies the team's changes below it.
func prepare(t testing.TB, script, below string, changes []change) string {
	t.Helper()
	if _, err := osexec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := t.TempDir()
	shelltest.Run(t, top, "git init -q; git config user.name A; git config user.email a@example.com; "+saving+script)
	must(t, open(t, filepath.Join(top, below)).Apply(changes))
	return top
}

func must(t shelltest.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatalf("%v", err)
	}
}

func open(t shelltest.T, dir string) *workspace.Workspace {
	w, err := workspace.Open(dir)
	must(t, err)
	return w
}

// drafted is what a script changes in a copy.
func drafted(t shelltest.T, w *workspace.Workspace, script string) (changes []change) {
	copied := w.Dir() + "-copy"
	const list = "find . -name .git -prune -o ! -type d -print | cut -c3-; "
	paths := strings.Fields(shelltest.Run(t, w.Dir(), list+"rm -rf "+copied+"; mkdir "+copied+"; tar c --exclude .git . | tar xp -C "+copied+"; cd "+copied+"; "+editing+script+"; "+list))
	slices.Sort(paths)
	paths = slices.Compact(paths)
	var versions [2][]patch.Version
	for i, dir := range []string{w.Dir(), copied} {
		root, err := os.OpenRoot(dir)
		must(t, err)
		versions[i], err = w.VersionsAt(root, paths, 1000)
		must(t, err, root.Close())
	}
	isIgnored := w.Ignorer(nil)
	for i, path := range paths {
		if c := patch.Between(path, versions[0][i], versions[1][i]); c.Old() != c.New() {
			c.Ignored = isIgnored(path, false)
			changes = append(changes, c)
		}
	}
	return changes
}

// editing is sed -i, which differs between systems.
const editing = `edit() { sed "$1" "$2" >"$2~"; cat "$2~" >"$2"; rm "$2~"; }; `

// Each story starts with a and b committed, and its lines are the team's (T) or the human's. It ends with a commit.
func TestCommitOverSeveralWrites(t *testing.T) {
	const entangled, undone = "cannot be told apart", "is no longer there"
	for name, c := range map[string]struct {
		story                 []string
		refusal, look, status string
		want                  string
	}{
		"edits between the writes": {
			story: []string{"T edit s/1/T/ a; echo x >new", "edit s/3/H/ a; echo H >>new", "T edit s/5/U/ a; edit s/x/y/ new"},
			look:  "a new", want: "T 2 3 4 U y", status: "M a M new",
		},
		"modes, links, binaries, and a folder for a file": {
			story: []string{`T chmod +x a; ln -s a link; printf 'x\377' >bin; rm b; mkdir b; echo T >b/c`, "echo H >>a", "T rm link; ln -s b link"},
			look:  "a link b/c; git ls-tree -r --format='%(objectmode)' HEAD", want: "1 2 3 4 5 bT 100755 100644 100644 120000", status: "M a",
		},
		"the human's mode": {story: []string{"chmod +x a", "T edit s/1/T/ a"}, look: "a; git ls-tree --format='%(objectmode)' HEAD a", want: "T 2 3 4 5 100644", status: "M a"},
		"uncommitted lines in a file that a command renamed": {
			story: []string{"echo H >>a; echo H >>b", "T mv a c; mv b d; edit s/6/T/ d", "T mv c e"}, look: "d e", want: "T 7 8 9 1 2 3 4 5", status: "M d M e",
		},
		"an untracked file, renamed":       {story: []string{"echo H >mine", "T mv mine ours"}, refusal: "ours: the team's change " + entangled},
		"an untracked file, moved over":    {story: []string{"echo H >mine", "T mv mine a"}, refusal: entangled},
		"an ignored file, renamed":         {story: []string{"echo mine >.git/info/exclude; echo H >mine", "T mv mine ours"}, refusal: entangled},
		"an untracked file, edited":        {story: []string{"echo H >mine", "T echo T >>mine"}, refusal: entangled},
		"an untracked file, gone again":    {story: []string{"echo H >mine", "T echo T >>mine; echo T >>a", "T rm mine"}, look: "a", want: "1 2 3 4 5 T"},
		"an uncommitted line, moved":       {story: []string{"echo H >>a", "T (echo H; seq 5) >a"}, refusal: entangled},
		"a line among uncommitted ones":    {story: []string{"(echo H; echo I) >>a", "T (seq 5; echo H; echo T; echo I) >a"}, refusal: entangled},
		"an ignored file":                  {story: []string{"echo db >.git/info/exclude", "T echo T >db; echo T >>a"}, look: "a; git ls-files", want: "1 2 3 4 5 T a b"},
		"the first job committed":          {story: []string{"T edit s/1/T/ a; echo x >new", "T edit s/T/U/ a", "save; echo H >>a", "T edit s/U/V/ a"}, look: "a new", want: "V 2 3 4 5 x", status: "M a"},
		"committed with the human's lines": {story: []string{"T echo T >>a; echo x >new", "echo H >>a; echo H >>new; save", "T echo U >>b"}, look: "a new b", want: "1 2 3 4 5 T H x H 6 7 8 9 U"},
		"committed with a tweak": {
			story: []string{"T edit s/1/T/ a; seq 3 >new", "edit s/T/H/ a; edit s/1/H/ new; save; edit s/3/I/ a; echo I >>new", "T edit s/5/U/ a; edit s/2/U/ new"},
			look:  "a new", want: "H 2 3 4 U H U 3", status: "M a M new",
		},
		"a rename committed": {story: []string{"T edit s/1/T/ a", "T mv a c", "echo H >>c; save", "T edit s/2/U/ c"}, look: "c", want: "T U 3 4 5 H"},
		"a rename committed, and the old name used again": {
			story: []string{"echo H >>a", "T mv a b", "T echo x >a", "git add a; seq 5 >c; git update-index --cacheinfo 100644,$(git hash-object -w c),b; rm c; git commit -qm first", "T echo y >>a"},
			look:  "a b", want: "x y 1 2 3 4 5", status: "M b",
		},
		"staged by the human":      {story: []string{"T edit s/1/T/ a; echo x >new; mv b c", "echo H >>a; git add -A"}, look: "a new c", want: "T 2 3 4 5 x 6 7 8 9", status: "M a"},
		"a tweak after the write":  {story: []string{"T edit s/1/T/ a", "edit s/T/H/ a"}, look: "a", want: "T 2 3 4 5", status: "M a"},
		"undone before a write":    {story: []string{"T edit s/1/T/ a", "git checkout -q a; echo H >>a", "T edit s/3/U/ a"}, look: "a", want: "1 2 U 4 5", status: "M a"},
		"a new branch":             {story: []string{"T edit s/1/T/ a", "git checkout -qb other"}, look: "a; git branch --show-current", want: "T 2 3 4 5 other"},
		"all of it undone":         {story: []string{"T edit s/1/T/ a; rm b; echo x >new", "git stash -qu"}, refusal: "nothing to commit"},
		"stashed, but for new":     {story: []string{"T edit s/1/T/ a; echo x >new", "git stash -q; echo H >>a"}, refusal: "a " + undone, look: "a new", want: "1 2 3 4 5 x", status: "M a"},
		"a renamed file, moved on": {story: []string{"T mv a c; echo T >>b", "mv c d"}, refusal: "c " + undone, look: "a b", want: "1 2 3 4 5 6 7 8 9 T", status: "D a ?? d"},
		"another branch's lines": {
			story:   []string{"git checkout -qb other; edit s/1/O/ a; save; git checkout -q -", "T edit s/1/T/ a; echo x >new", "git checkout -qf other"},
			refusal: "a " + undone, look: "a new", want: "O 2 3 4 5 x",
		},
		"a filter": {story: []string{"echo 'a filter=up' >.git/info/attributes; git config filter.up.clean 'tr a-z A-Z'", "T echo t >>a"}, look: "a", want: "1 2 3 4 5 T"},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, prepare(t, "seq 5 >a; seq 6 9 >b; save", "", nil))
			checkpoint.New(t.TempDir(), w)
			var history [][]change
			for _, line := range c.story {
				if script, isTeams := strings.CutPrefix(line, "T "); isTeams {
					history = append(history, drafted(t, w, script))
					must(t, w.Apply(history[len(history)-1]))
				} else {
					shelltest.Run(t, w.Dir(), saving+editing+line)
				}
			}
			_, err := Commit(t.Context(), w, "Subject", history, nil)
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want %q", err, c.refusal)
				}
				if _, err = Commit(t.Context(), w, "Subject", history, nil); c.look == "" && err != nil {
					return
				}
			}
			must(t, err)
			got := shelltest.Run(t, w.Dir(), `show() { for f; do git show HEAD:$f; done; }; show `+c.look+"; echo '|'; git status --porcelain")
			if got, want := strings.Join(strings.Fields(got), " "), strings.TrimSpace(c.want+" | "+c.status); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestCommitHoldsTheTeamsChangesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		human, below string
		changes      []change
		look, want   string
	}{
		"staged and unstaged work in the same file": {
			human:   "seq 5 >a; seq 2 >b; save; echo staged >>a; echo x >>b; git add .; echo unstaged >>a",
			changes: []change{{Path: "a", Before: "1\n2\n3\n4\n5\nstaged\nunstaged\n", After: "T\n2\n3\n4\n5\nstaged\nunstaged\n"}},
			look:    "git show HEAD:a :a HEAD:b | xargs", want: "MM a\nM  b\nT 2 3 4 5 T 2 3 4 5 staged 1 2\n",
		},
		"an unborn branch, a script, odd and ignored names": {
			human:   "echo '*.log' >.gitignore; git add .",
			changes: []change{{Path: ":-新 *\"", Created: true}, {Path: "run", After: "#!/bin/sh\n", Created: true}, {Path: "x.log", Created: true}},
			look:    "git ls-tree -z --format='%(objectmode)' HEAD | xargs -0; git cat-file -t 'HEAD::-新 *\"'", want: "A  .gitignore\n100644 100755\nblob\n",
		},
		"a rename and a deletion below the top": {
			human: "mkdir sub; seq 2 >sub/a; chmod +x sub/a; echo 1 >sub/gone; save; echo mine >>sub/a", below: "sub",
			changes: []change{
				{Path: "b", From: "a", Created: true, After: "1\n2\nmine\n"}, {Path: "a", Deleted: true, Before: "1\n2\nmine\n"},
				{Path: "gone", Deleted: true, Before: "1\n"},
			},
			look: "git ls-tree -r --format='%(objectmode) %(path)' HEAD; git show HEAD:sub/b", want: " M sub/b\n100755 sub/b\n1\n2\n",
		},
		"autocrlf": {
			human:   `printf '1\r\n' >dos; save; git config core.autocrlf true; printf '1\r\n' >a; save`,
			changes: []change{{Path: "a", Before: "1\r\n", After: "2\r\n"}, {Path: "dos", Before: "1\r\n", After: "2\r\n"}},
			look:    "git show HEAD:a HEAD:dos", want: "2\n2\r\n",
		},
		"hooks and a monitor in the workspace": {
			human: `mkdir h; for n in pre-commit post-commit reference-transaction post-index-change monitor; do
				printf '#!/bin/sh\ntouch .git/ran\n' >h/$n; chmod +x h/$n; done; save; git config core.hooksPath h; git config core.fsmonitor h/monitor`,
			changes: []change{{Path: "a", Created: true}},
			look:    "test ! -e .git/ran; git log -1 --format=%s", want: "Subject\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := prepare(t, c.human, c.below, c.changes)
			made, err := Commit(t.Context(), open(t, filepath.Join(top, c.below)), "Subject\n\nBody", [][]change{c.changes}, nil)
			if err != nil {
				t.Fatal(err)
			}
			got := shelltest.Run(t, top, "git rev-parse HEAD; git -c core.fsmonitor=false --no-optional-locks status --porcelain; "+c.look)
			if want := made.Hash + "\n" + c.want; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if _, err := Commit(t.Context(), open(t, filepath.Join(top, c.below)), "Again", [][]change{c.changes}, nil); !errors.Is(err, ErrNothingToCommit) {
				t.Errorf("a second commit gave %v", err)
			}
		})
	}
}

func TestARefusedCommitChangesNothing(t *testing.T) {
	changes := []change{{Path: "new", Created: true}, {Path: "a", Before: "1\n", After: "2\n"}, {Path: "b", Before: "1\n", Deleted: true}}
	for _, c := range [][2]string{
		{"echo 0 >a; save; echo 1 >a", "a: the team's change cannot be told apart"},
		{"echo 0 >a; git add a; echo 1 >a", "a: the team's change cannot be told apart"},
		{"echo 0 >b; git add b; echo 1 >b", "b: the team deleted it"},
		{"git rev-parse HEAD >.git/MERGE_HEAD", "a merge is in progress"},
		{"git config --unset user.email", "user.email"},
		{"touch .git/index.lock", "index.lock"},
		{"touch .git/$(git symbolic-ref HEAD).lock", ".lock"},
	} {
		top := prepare(t, "echo 1 >a; echo 1 >b; save; "+c[0], "", changes)
		const look = "git rev-parse HEAD; git ls-files --stage"
		before := shelltest.Run(t, top, look)
		if _, err := Commit(t.Context(), open(t, top), "Subject", [][]change{changes}, nil); err == nil || !strings.Contains(err.Error(), c[1]) || shelltest.Run(t, top, look) != before {
			t.Errorf("after %q: got %v, want %q and no change", c[0], err, c[1])
		}
	}
}

func TestIsRepositoryLooksUpwards(t *testing.T) {
	if top := prepare(t, "mkdir sub", "", nil); !IsRepository(filepath.Join(top, "sub")) || IsRepository(t.TempDir()) {
		t.Error("a folder below the top is in the repository, and one beside it is not")
	}
}

func BenchmarkCommit2000Files(b *testing.B) {
	changes := make([]change, 2000)
	for i := range changes {
		changes[i] = change{Path: fmt.Sprintf("part%d/file%d", i%20, i), After: fmt.Sprintln(i), Created: true}
	}
	w := open(b, prepare(b, "", "", changes))
	for b.Loop() {
		_, err := Commit(b.Context(), w, "Subject", [][]change{changes}, nil)
		must(b, err)
		shelltest.Run(b, w.Dir(), "git update-ref -d HEAD; git read-tree --empty")
	}
}
