package git

import (
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/workspace"
)

type change = workspace.Change

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := osexec.Command("sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// prepare runs the human's script in a new repository, and then applies the team's changes below it.
func prepare(t *testing.T, script, below string, changes []change) string {
	t.Helper()
	if _, err := osexec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := t.TempDir()
	shell(t, top, "git init -q; git config user.name A; git config user.email a@example.com; save() { git add -A; git commit -qm base; }; "+script)
	w, err := workspace.Open(filepath.Join(top, below))
	if err == nil {
		err = w.Apply(changes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return top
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
			hash, err := Commit(t.Context(), filepath.Join(top, c.below), "Subject\n\nBody", c.changes)
			if err != nil {
				t.Fatal(err)
			}
			got := shell(t, top, "git rev-parse HEAD; git -c core.fsmonitor=false --no-optional-locks status --porcelain; "+c.look)
			if want := hash + "\n" + c.want; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if _, err := Commit(t.Context(), filepath.Join(top, c.below), "Again", c.changes); !errors.Is(err, ErrNothingToCommit) {
				t.Errorf("a second commit gave %v", err)
			}
		})
	}
}

func TestARefusedCommitChangesNothing(t *testing.T) {
	changes := []change{{Path: "new", Created: true}, {Path: "a", Before: "1\n", After: "2\n"}, {Path: "b", Before: "1\n", Deleted: true}}
	for _, c := range [][2]string{
		{"echo 0 >a; save; echo 1 >a", "a: the team's change cannot be told apart"},
		{"git rm -q --cached a; git commit -qm untrack", "a: the team's change cannot be told apart"},
		{"echo 0 >a; git add a; echo 1 >a", "a: the team's change cannot be told apart"},
		{"echo 0 >b; git add b; echo 1 >b", "b: the team deleted it"},
		{"git rev-parse HEAD >.git/MERGE_HEAD", "a merge is in progress"},
		{"git config --unset user.email", "user.email"},
		{"touch .git/index.lock", "index.lock"},
		{"touch .git/$(git symbolic-ref HEAD).lock", ".lock"},
	} {
		top := prepare(t, "echo 1 >a; echo 1 >b; save; "+c[0], "", changes)
		const look = "git rev-parse HEAD; git ls-files --stage"
		before := shell(t, top, look)
		if _, err := Commit(t.Context(), top, "Subject", changes); err == nil || !strings.Contains(err.Error(), c[1]) || shell(t, top, look) != before {
			t.Errorf("after %q: got %v, want %q and no change", c[0], err, c[1])
		}
	}
}

func TestIsRepositoryLooksUpwards(t *testing.T) {
	if top := prepare(t, "mkdir sub", "", nil); !IsRepository(filepath.Join(top, "sub")) || IsRepository(t.TempDir()) {
		t.Error("a folder below the top is in the repository, and one beside it is not")
	}
}
