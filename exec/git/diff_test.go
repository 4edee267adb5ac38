package git

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/checkpoint"
	"teamtui/internal/shelltest"
)

// since describes the diff in a line, and checks that the repository is left as it was.
func since(t *testing.T, script, below, ref string) string {
	t.Helper()
	top := prepare(t, script, ".", nil)
	w := open(t, filepath.Join(top, below))
	w.KeepBlobsIn(checkpoint.New(t.TempDir(), w))
	const state = "find . -type f -exec cksum {} + | sort"
	before := shelltest.Run(t, top, state)
	diff, err := Since(t.Context(), w, ref)
	if shelltest.Run(t, top, state) != before {
		t.Error("a file of the repository has changed")
	}
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, c := range diff.Changes {
		old, _ := w.Text(c.Old())
		part := fmt.Sprintf("%s %.9q>%.9q", c.Path, old, c.After)
		for _, mark := range []struct {
			is   bool
			word string
		}{
			{c.Created, "new"}, {c.Deleted, "deleted"}, {c.From != "", "from " + c.From}, {c.AfterBlob != "", "blob"},
			{!c.Created && !c.Deleted && c.BeforeMode != c.AfterMode, "mode"},
		} {
			if mark.is {
				part += " " + mark.word
			}
		}
		parts = append(parts, part)
	}
	for _, path := range diff.LeftOut {
		parts = append(parts, path+" left out")
	}
	return strings.Join(parts, "; ")
}

func TestSinceReadsWhatHasChanged(t *testing.T) {
	const base = "echo 1 >a; mkdir d; echo 2 >d/b; echo '*.log' >.gitignore; save; git branch base; "
	for name, c := range map[string]struct{ script, below, ref, want string }{
		"only touched":           {script: base + "touch -t 203001010000 a; chmod g+w a; echo x >x.log"},
		"staged and not":         {script: base + "echo 3 >a; git add a; echo 4 >a; echo 5 >'新 c'", want: `a "1\n">"4\n"; 新 c "">"5\n" new`},
		"staged and taken back":  {script: base + "echo 3 >a; git add a; echo 1 >a; git rm -q --cached d/b"},
		"renamed":                {script: base + "mv a c", want: `a "1\n">"" deleted; c "">"1\n" new from a`},
		"made executable":        {script: base + "chmod +x a", want: `a "1\n">"1\n" mode`},
		"made a link":            {script: base + "ln -sf d/b a", want: `a "1\n">"d/b" mode`},
		"made a folder":          {script: base + "rm a; mkdir a; echo 7 >a/c", want: `a "1\n">"" deleted; a/c "">"7\n" new`},
		"binary":                 {script: base + `printf '\0' >a`, want: `a "1\n">"" blob`},
		"huge":                   {script: base + "dd if=/dev/zero of=big bs=1 count=1 seek=17000000 2>/dev/null", want: "big left out"},
		"secret":                 {script: "echo K=1 >.env; save; echo K=2 >.env; ln .env twin", want: ".env left out; twin left out"},
		"filtered":               {script: "echo 'a filter=crypt' >.gitattributes; " + base + "echo 3 >a", want: "a left out"},
		"another repository":     {script: base + "git init -q inner; echo 1 >inner/x", want: "inner left out"},
		"dependencies":           {script: base + "mkdir -p node_modules env/bin; touch node_modules/x env/pyvenv.cfg env/bin/x"},
		"a subfolder":            {script: base + "echo 3 >a; echo 4 >d/b; echo 5 >d/c", below: "d", want: `b "2\n">"4\n"; c "">"5\n" new`},
		"a worktree":             {script: base + "git worktree add -q w; echo 3 >w/a; echo 4 >a", below: "w", want: `a "1\n">"3\n"`},
		"autocrlf":               {script: `git config core.autocrlf true; printf '1\r\n' >a; cp a b; save 2>/dev/null; printf '1\r\n2\r\n' >a; touch b`, want: `a "1\r\n">"1\r\n2\r\n"`},
		"line ends that changed": {script: base + `printf '1\r\n' >a`, want: `a "1\n">"1\r\n"`},
		"no commit yet":          {script: "echo 1 >a; git add a; echo 2 >b", want: `a "">"1\n" new; b "">"2\n" new`},
		"a branch": {
			script: base + "git checkout -q base; echo 9 >d/b; save; git checkout -q -; echo 3 >a; save; echo 5 >c",
			ref:    "base", want: `a "1\n">"3\n"; c "">"5\n" new`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := since(t, c.script, c.below, c.ref); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestSinceSaysWhyItCannotCompare(t *testing.T) {
	const base = "echo 1 >a; save; git branch base; "
	for _, c := range []struct{ script, ref, want string }{
		{"rm -rf .git", "", "in no git repository"},
		{"echo 1 >a", "main", "no commit yet"},
		{base, "nope", `no commit "nope"`},
		{base, "--output=x", "no commit"},
		{base, "base..HEAD", "name one branch"},
		{base, "HEAD:a", "no commit"},
		{base + "git checkout -q --orphan other; git commit -qm other", "base", "no commit in common"},
		{base + "touch $(seq 2001)", "", "2001 files have changed"},
	} {
		if got := since(t, c.script, "", c.ref); !strings.Contains(got, c.want) {
			t.Errorf("with %q: got %s, want %s", c.ref, got, c.want)
		}
	}
}
