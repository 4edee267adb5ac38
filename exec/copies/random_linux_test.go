package copies

import (
	"fmt"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/patch"
)

// randomScript changes files under a few names, so that files, links and folders take each other's places.
func randomScript(random *rand.Rand, steps int) string {
	path := func() string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = []string{"a", "b", "c.log"}[random.IntN(3)]
		}
		return strings.Join(parts, "/")
	}
	script := "set +e; exec 2>/dev/null\n"
	for range steps {
		script += strings.NewReplacer("P", path(), "Q", path(), "N", fmt.Sprint(random.IntN(3))).Replace([]string{
			"echo N >P", "echo N >>P", "rm -rf P", "mv -T P Q", "ln -sT /none/N P", "test -f P && chmod +x P",
			"mkdir -p $(dirname P); echo N >P", "rm -rf P; mkdir -p P; echo N >P/a",
		}[random.IntN(8)]) + "\n"
	}
	// No change has an empty folder.
	return script + "find . -mindepth 1 -type d -empty -delete\n"
}

// TestCopiesActAsAPlainFolder runs the same scripts in one, and in a copy whose changes become its next layer.
func TestCopiesActAsAPlainFolder(t *testing.T) {
	const look = "find . ! -type d -printf '%p %M %l\n' | sort; grep -r '' . | sort"
	everyKind(t, func(t *testing.T, f *fixture) {
		for _, seed := range []uint64{1, 4} {
			random := rand.New(rand.NewPCG(seed, 0))
			f.open(fmt.Sprint(f.home, "/", seed), fmt.Sprint(f.home, "/cache/", seed))
			f.write(".gitignore", "*.log\n")
			f.human(randomScript(random, 25) + "cp -a . ../plain-${PWD##*/}")
			var draft []patch.Change
			for range 6 {
				script := "echo ---; " + look + "\n" + randomScript(random, 6) + "echo ---; " + look
				cmd := osexec.Command("bash", "-c", script)
				cmd.Dir, cmd.Env = fmt.Sprint(f.home, "/plain-", seed), append(os.Environ(), "LC_ALL=C")
				want, err := cmd.Output()
				f.must(err)
				result := f.prints(Options{Layer: draft}, "export LC_ALL=C; "+script, strings.TrimSpace(string(want)))
				if t.Failed() {
					t.Fatalf("seed %d", seed)
				}
				for _, change := range result.Changes {
					draft = append(slices.DeleteFunc(draft, func(c patch.Change) bool { return c.Path == change.Path }), change)
				}
			}
		}
	})
}
