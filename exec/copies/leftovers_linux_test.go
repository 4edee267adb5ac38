package copies

import (
	"bufio"
	"context"
	"fmt"
	"os"
	osexec "os/exec"
	"strings"
	"testing"

	"teamtui/exec/sandbox"
)

func (f *fixture) wantRead(path, want string) {
	f.t.Helper()
	text, found, err := f.Read("a", path)
	f.equal(path, fmt.Sprint(text, " ", found, " ", err != nil), want)
}

func TestIgnoredFilesStayBehind(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".gitignore", "*.db\nbuild/\n", "app.db", "0", "old.db", "o", "src/a", "a", "../private", canary)
		result := f.prints(Options{}, `mkdir -p build/deep .pytest_cache target; printf 1 >build/deep/x; printf 1 >>app.db; rm old.db; printf '\0' >src/b.db
			echo '*.tmp' >src/.gitignore; touch src/c.tmp .pytest_cache/v target/CACHEDIR.TAG; echo made >.env; ln -s ../../private build/link`, "")
		f.wantChanges(result.Changes, "src/.gitignore: none > *.tmp")
		f.equal("left", result.Left, "[app.db build/ src/b.db src/c.tmp]")
		f.equal("altered", result.Altered, "[]")
		f.wantRead("build/deep/x", "1 true false")
		f.wantRead("src/b.db", " true true")
		for _, path := range []string{"src/a", ".env", "build/link", "build", "../private"} {
			f.wantRead(path, " false false")
		}
		other := f.enter("b", Options{})
		f.equal("another copy", f.command(other, sandbox.Spec{Script: "ls -A; cat app.db"}), ".gitignore\napp.db\nold.db\nsrc\n0")
		other.Close()

		f.prints(Options{Lasting: true}, "cat build/deep/x app.db .env; ls *.db .pytest_cache/v target/*; rm build/link src/*.??*", "101made\n.pytest_cache/v\napp.db\ntarget/CACHEDIR.TAG")
		changes, err := f.Leftovers("a")
		f.must(err)
		f.wantChanges(changes, "app.db: blob 0 > blob 01 ignored", "build/deep/x: none > blob 1 ignored")

		f.write("app.db", "mine", "build/own", "2")
		f.wantRead("app.db", " false false")
		f.equal("left", f.prints(Options{}, "cat app.db build/own build/deep/x", "mine21").Left, "[build/deep/]")
	})
}

func TestScratchKeepsAllBehind(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("a", "a", "b", "b", "c", "c")
		scratch := Options{Scratch: true, Layer: layer(put("d", "d")).Layer}
		result := f.prints(scratch, "printf 1 | tee a d >new; rm b; printf c >c", "")
		f.equal("result", result, "{[] [a new] [a b c d] [a b d] []}")
		f.prints(scratch, "cat *", "1cd1")
		f.write("a", "A")
		f.wantChanges(f.prints(Options{}, "cat *; printf 2 >new", "Ac1").Changes, "new: none > 2")
	})
}

func TestWhatTheRealProjectDoesNotGetIsNamed(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needs("git")
		f.write(".env.example", "A=", "old/.env", canary, "same/.env", canary, "gone/.env", canary)
		f.human("git init -q same")
		const script = "cp .env.example .env; echo B= >old/.env; rm gone/.env; git init -q; mkdir -p sub/.teamtui node_modules/p/.git; touch node_modules/p/.env"
		f.equal("dropped", f.prints(Options{}, script, "").Dropped, "[]")
		f.KeepOnly(nil)
		result := f.prints(Options{Keeps: true}, script, "")
		f.wantChanges(result.Changes)
		f.equal("dropped", result.Dropped, "[.env .git gone/.env old/.env sub/.teamtui]")
		f.equal("dropped", f.prints(Options{Keeps: true}, "true", "").Dropped, "[]")
	})
}

func TestLeftoversNameTheWorkspaceAndNotTheCopy(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.prints(Options{Scratch: true}, `ln -s "$PWD/a" link; echo "$PWD" >text`, "")
		changes, err := f.Leftovers("a")
		f.must(err)
		f.wantChanges(changes, "link: none > link "+f.dir+"/a", "text: none > "+f.dir)
	})
}

func TestCopiesAreRemoved(t *testing.T) {
	f := newFixture(t, kinds(t)[0])
	f.prints(Options{Scratch: true}, "printf x >x", "")
	f.KeepOnly([]string{"a"})
	v := f.enter("a", Options{})
	f.KeepOnly(nil)
	v.Close()
	f.Close()
	f.open(f.dir, f.config.Dir)
	f.wantRead("x", "x true false")
	f.KeepOnly([]string{"b"})
	f.prints(Options{Scratch: true}, "ls; printf y >y", "")
	f.must(RemoveSession(f.config.Dir, "session"))
	f.open(f.dir, f.config.Dir)
	f.wantRead("y", " false false")
}

// victimVariable makes the test program a teamtui for a test to kill. It holds the kind of copy and the home folder.
const victimVariable = "COPIES_TEST_VICTIM"

func playVictim(setting string) {
	f := &fixture{t: &testing.T{}}
	f.kind, f.home, _ = strings.Cut(setting, " ")
	f.open(f.home+"/my project", f.home+"/cache/copies")
	v, err := f.Enter(context.Background(), "a", Options{})
	if err == nil {
		f.command(v, sandbox.Spec{Script: "echo half | tee a new out/new >>out/second; pause"}, func() { fmt.Println("ready"); select {} })
	}
	fmt.Println(err)
}

func TestACopySurvivesAKill(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write(".gitignore", "out\n", "a", "a")
		f.prints(Options{}, "mkdir out; printf 1 >out/first; printf 2 >out/second", "")
		for _, first := range []string{"a", "another"} {
			victim := osexec.Command("/proc/self/exe")
			victim.Env = append(os.Environ(), victimVariable+"="+f.kind+" "+f.home)
			output, _ := victim.StdoutPipe()
			f.must(victim.Start())
			line, _ := bufio.NewReader(output).ReadString('\n')
			f.must(victim.Process.Kill())
			if _ = victim.Wait(); line != "ready\n" {
				t.Fatalf("got %q", line)
			}
			f.open(f.dir, f.config.Dir)
			f.enter(first, Options{}).Close()
			f.wantChanges(f.prints(Options{}, "echo * out/*; cat a out/first", "a out out/first\na1").Changes)
		}
	})
}

func TestAFullDiskRefusesTheCopy(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		small := f.home + "/cache/small"
		f.mountDisk(small)
		f.open(f.dir, small)
		f.write(".gitignore", "left\n", "a", "a")
		f.prints(Options{}, "printf kept >left", "")
		wantRefusal := func(err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), "free some space") {
				t.Errorf("got %v", err)
			}
		}
		v := f.enter("a", Options{})
		f.command(v, sandbox.Spec{Script: "cat /dev/zero >a || true"})
		_, err := v.Collect()
		wantRefusal(err)
		v.Close()

		f.write("../cache/small/filler", strings.Repeat("x", 10<<20))
		_, err = f.Enter(t.Context(), "a", Options{})
		wantRefusal(err)
		f.human("mv ../cache/small/filler .; cp filler second")
		_, err = f.Enter(t.Context(), "a", Options{Lasting: true})
		wantRefusal(err)
		f.human("rm filler second")
		f.prints(Options{}, "cat a left", "akept")
	})
}

func TestALastingCopyIsSharedAndFollows(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("edited", "1", "both", "1", "gone/x", "x", "stays", "s", "node_modules/p", "1", ".env", canary)
		shared := Options{Lasting: true, Scratch: true}
		server := f.enter("a", shared)
		script := "printf own | tee both >log; exec 3<edited; stat -c %z stays >$TMPDIR/time; pause; cat - .env both new/y node_modules/p checked <&3; echo; ls; stat -c %z stays | cmp - $TMPDIR/time"
		output := f.command(server, sandbox.Spec{Script: script}, func() {
			f.human("printf 2 | tee edited both node_modules/p; rm -r gone; mkdir new; printf y >new/y; touch stays; echo more >>.env; echo $0 >tls.key")
			f.must(server.Follow())
			f.equal("the check", f.prints(shared, "cat log tls.key; printf c >checked", "own"), "{[] [checked log] [] [] []}")
		})
		f.equal("the server", output, "22y2c\nboth\nchecked\nedited\nlog\nnew\nnode_modules\nstays\ntls.key")
	})
}

func TestAKernelCollectsAgainAndAgain(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("data", "0")
		kernel := f.enter("a", Options{Lasting: true, Keeps: true})
		script := "printf 1 | tee data taken >refused; pause; printf 2 >data; pause; cat *; printf 3 >>taken"
		output := f.command(kernel, sandbox.Spec{Script: script}, func() {
			f.must(os.WriteFile(kernel.Dir()+"/notebook", []byte("n"), 0o644))
			f.wantChanges(f.collect(kernel).Changes, "data: 0 > 1", "notebook: none > n", "refused: none > 1", "taken: none > 1")
		}, func() {
			f.wantChanges(f.collect(kernel).Changes, "data: 1 > 2")
			f.write("taken", "1")
			f.must(kernel.Follow())
		})
		f.equal("output", output, "01")
		f.wantChanges(f.collect(kernel).Changes, "taken: 1 > 13")
	})
}
