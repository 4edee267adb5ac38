package copies

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
)

func TestEveryKindOfWriteIsAChange(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write("edit", "a", "gone/deep/x", "x", "mode", "m", "same", "s", "anew/old", "o", "anew/stays", "t", "file", "f", "folder/in", "i")
		const look = "find . -printf '%p %m %s %T@\n' | sort"
		before := f.human(look)
		v := f.enter("a", Options{})
		if v.area.files.overlay != (f.kind == "overlay") {
			t.Errorf("an overlay: %v", v.area.files.overlay)
		}
		f.command(v, sandbox.Spec{Script: `sed -i s/a/b/ edit; rm -r gone anew file folder; chmod +x mode; printf s >same; ln -s edit link
			mkdir anew file empty; printf t >anew/stays; echo 1 >file/in; echo 2 >folder; printf 'x\0y' >binary; seq 1000 >large; mkfifo pipe`})
		result := f.collect(v)
		f.wantChanges(result.Changes, "anew/old: o > none", "binary: none > blob x\x00y", "edit: a > b", "file: f > none", "file/in: none > 1",
			"folder: none > 2", "folder/in: i > none", "gone/deep/x: x > none", "large: none > blob 1 2 3 4 5 ", "link: none > link edit", "mode: m > program m")
		f.equal("touched", result.Touched, "[anew/old anew/stays edit file folder/in gone/deep/x mode same]")
		f.equal("altered", result.Altered, "[anew/old edit file folder/in gone/deep/x]")
		f.wantChanges(f.collect(v).Changes)
		v.Close()
		f.equal("the workspace", f.human(look), before)

		f.wantChanges(f.prints(Options{Layer: result.Changes}, "echo *; cat link file/in folder; test -x mode; wc -l <large",
			"anew binary edit empty file folder large link mode same\nb1\n2\n1000").Changes)
		f.wantChanges(f.prints(Options{}, "echo *; cat edit file folder/in", "anew edit empty file folder gone mode same\nafi").Changes)
	})
}

func TestChangesStartFromTheLayer(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".gitignore", "*.log\n", "a", "real", "b", "b", "d/c", "c")
		f.human("chmod +x a")
		o := layer(put("a", "draft"), put("new/x.log", "x"), put("new/y", "y"), patch.Change{Path: "b", Deleted: true}, patch.Change{Path: "d/c", Deleted: true})
		result := f.prints(o, "ls; echo ' more' | tee -a a new/x.log >b; rm new/y", "a\nnew")
		f.wantChanges(result.Changes, "a: program draft > program draft more", "b: none > more", "new/x.log: x > x more", "new/y: y > none")
		f.prints(Options{}, "echo *; cat a b d/c", "a b d\nrealbc")
	})
}

func TestRenames(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needs("python3")
		f.write("pkg/sub/a", "a", "pkg/b", "1\n2\n3\n4\n", "pkg/.env", canary, "other", "unlike")
		_, result := f.run(Options{}, `python3 -c 'import os; os.rename("pkg/sub", "pkg/s"); os.chdir("pkg"); os.rename("../pkg/", os.path.abspath("../lib"))'
			echo 5 >>lib/b; rm other; echo else >new; cat lib/.env`)
		f.wantChanges(result.Changes, "lib/b: none > 1 2 3 4 5 from pkg/b", "lib/s/a: none > a from pkg/sub/a", "new: none > else",
			"other: unlike > none", "pkg/b: 1 2 3 4 > none", "pkg/sub/a: a > none")
	})
}

func TestFilesAlikeAreRenamedOneToOne(t *testing.T) {
	f := newFixture(t, kinds(t)[0])
	f.write("p/a/init", "", "p/b/init", "", "p/x", "same", "p/y", "same")
	_, result := f.run(Options{}, "mv p q; cp q/y q/z")
	f.wantChanges(result.Changes[4:], "q/a/init: none >  from p/a/init", "q/b/init: none >  from p/b/init",
		"q/x: none > same from p/x", "q/y: none > same from p/y", "q/z: none > same")
}

func TestTheHumansEditsAreNotTheCommands(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		const lines = "1\n2\n3\n4\n5\n"
		f.write("mine", "old", "both", lines, "after", lines, "d/old", "o", "lost", "l", "binary", "\x00a", "doomed", "\x00b")
		_, result := f.run(Options{}, "sed -i s/1/one/ both; echo x >>lost; echo x >>binary; echo theirs >twice; rm doomed; pause; rm -r d; sed -i s/1/one/ after", func() {
			f.human("echo new >mine; echo new >essay; sed -i s/5/five/ both after; echo new >d/new; rm lost; echo y >>binary; echo y >>doomed; echo mine >twice")
		})
		f.wantChanges(result.Changes, "after: 1 2 3 4 5 > one 2 3 4 5", "binary: none > blob \x00ax", "both: 1 2 3 4 5 > one 2 3 4 5",
			"d/old: o > none", "doomed: lost > none", "lost: l > lx", "twice: none > theirs")
	})
}

func TestAVersionBetweenTwoOfTheHumansSavesIsNotTheCommands(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("a", "1\n2\n3\n", "gone/b", "b")
		f.prints(Options{}, "cat gone/b", "b")
		f.human("rm -r gone; echo 4 >>a")
		_, result := f.run(Options{}, "test ! -e gone; pause; sed -i s/1/one/ a; pause",
			func() { f.human("echo draft >>a") }, func() { f.human("sed -i s/draft/final/ a") })
		f.wantChanges(result.Changes, "a: 1 2 3 4 > one 2 3 4")
	})
}

func TestWithoutABaseBothChangingIsAConflict(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("both", "1\n2\n3\n4\n5\n", "theirs", "a", "lost", "l", "lib/x", "old", "next/x", "mine")
		f.human(fmt.Sprintf("mkdir many; cd many; seq %d | xargs touch", maxBases))
		_, result := f.run(Options{}, "sed -i s/1/one/ both; echo b | tee theirs lost lib/x; pause", func() {
			f.human("sed -i s/5/five/ both; rm lost; mv lib earlier; mv next lib")
		})
		f.wantChanges(result.Changes, "both: none > one 2 3 4 5", "lib/x: none > b", "lost: lost > b", "theirs: a > b")
	})
}

func TestCopiesRunAtOnce(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("shared", "0")
		var commands sync.WaitGroup
		for _, name := range []string{"a", "b", "c", "a"} {
			commands.Go(func() {
				v := f.enter(name, layer(put("own", name)))
				defer v.Close()
				f.command(v, sandbox.Spec{Script: "cat own >>shared"})
				f.wantChanges(f.collect(v).Changes, "shared: 0 > 0"+name)
			})
		}
		commands.Wait()
	})
}

func TestBuildToolsSeeTrueTimes(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".gitignore", "out\n", "in", "real\n")
		const build = "if [ in -nt out ]; then cp in out; echo built; fi; cat out"
		f.prints(Options{}, build, "built\nreal")
		f.prints(Options{}, build, "real")
		f.prints(layer(put("in", "draft\n")), build, "built\ndraft")
		result := f.prints(layer(put("in", "draft\n")), build+"; echo own >in; cp in out", "draft")
		f.prints(Options{Layer: result.Changes}, build, "own")
		f.prints(Options{}, build, "built\nreal")
		f.prints(Options{}, build, "real")
	})
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("a", "1", "b", "1", "time", "")
		f.human("touch -r time a b; sleep 0.1")
		f.wantChanges(f.prints(Options{}, "printf 2 >a; touch -r time a", "").Changes, "a: 1 > 2")
		f.human("printf 3 >b; touch -r time b")
		f.prints(Options{}, "cat a b", "13")
	})
}

func TestBytecodeHidesNoEdit(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needs("python3")
		f.write("m.py", "print(1)")
		f.human("python3 -m compileall -q m.py; touch -r m.py time; printf 'print(2)' >m.py; touch -r time m.py")
		f.prints(Options{}, "python3 -c 'import m'; python3 -m compileall -q m.py", "2")
		f.prints(layer(put("m.py", "print(3)")), "python3 -c 'import m'", "3")
	})
}

func TestKeptFilesAreReadOnly(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		if !f.config.Sandbox.Mounts() {
			t.Skip("single files need mounts")
		}
		f.write("tests/old", "o")
		v := f.enter("a", layer(put("tests/new", "n")))
		spec := sandbox.Spec{ReadOnly: []string{"tests/old", "tests/new"}, Script: "exec 2>&-; for f in tests/*; do echo x >$f || rm $f || echo kept; done"}
		f.equal("output", f.command(v, spec), "kept\nkept")
		f.wantChanges(f.collect(v).Changes)
	})
}

func TestFilesOfAnotherGroupCanBeChanged(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write("d/a", "a")
		if os.Chown(f.dir+"/d", -1, 4321) != nil {
			t.Skip("only root can make such a file")
		}
		f.wantChanges(f.prints(Options{}, "echo b >d/a", "").Changes, "d/a: a > b")
	})
}

func TestAMountInTheWorkspaceIsCopied(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write("disk/beneath", "")
		f.mountDisk(f.dir + "/disk")
		f.write("disk/a", "a")
		f.wantChanges(f.prints(Options{}, "ls disk; echo b >disk/a", "a").Changes, "disk/a: a > b")
	})
}

func TestTooManyChangesAreRefused(t *testing.T) {
	paths := append(slices.Repeat([]string{"out/x"}, maxChanges), "a")
	if err := checkCount(paths); checkCount(paths[1:]) != nil || err == nil || !strings.Contains(err.Error(), "20000 of them in out") {
		t.Errorf("got %v", err)
	}
}

func TestTextBeyondTheLimitIsABlob(t *testing.T) {
	f := newFixture(t, kinds(t)[0])
	text := strings.Repeat("a", maxText/3)
	f.write("a", text, "b", text)
	_, result := f.run(Options{Inline: maxText}, "echo | tee -a a b")
	if c := result.Changes; len(c) != 2 || c[0].After != text+"\n" || c[1].Before != "" || c[1].AfterBlob != patch.Hash(text+"\n") {
		t.Errorf("%d changes, or not the first as text and the second as blobs", len(c))
	}
}
