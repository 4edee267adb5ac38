package copies

import (
	"fmt"
	"os"
	"testing"

	"teamtui/exec/sandbox"
)

// tiny writes a package into the active Python environment.
const tiny = `echo 'print("tiny")' >"$(python -c 'import site; print(site.getsitepackages()[0])')/tiny.py"; `

func TestOnlyAnInstallChangesDependencies(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".gitignore", "*.db\n", "app.db", "0", "web/a", "a", "web/node_modules/w", "w")
		for _, name := range []string{"changed/i", "gone/i", "anew/old", "stays/key.pem"} {
			f.write("node_modules/"+name, "0")
		}
		const install = `cd node_modules; printf 1 >changed/i; rm -r gone anew ../web; mkdir -p anew new/deep .git ../api/node_modules
			printf 1 | tee anew/i new/deep/i ../api/node_modules/i >>../app.db; ln -s new link; cat stays/key.pem`
		const look = "find . -path '*node_modules/*' ! -type d | sort | xargs grep -s '' || true"
		before := f.human(look)
		f.equal("left", f.prints(Options{}, install, "0").Left, "[app.db]")
		f.equal("the workspace", f.human(look), before)
		f.prints(Options{}, look, before)

		f.KeepOnly(nil)
		f.wantChanges(f.prints(Options{Keeps: true}, install, "0").Changes, "app.db: blob 0 > blob 01 ignored", "web/a: a > none")
		after := "./api/node_modules/i:1\n./node_modules/anew/i:1\n./node_modules/changed/i:1\n./node_modules/new/deep/i:1\n./node_modules/stays/key.pem:0"
		f.equal("the workspace", f.human(look), after)
		f.equal("its folders", f.human("ls -A node_modules web"), "node_modules:\nanew\nchanged\nlink\nnew\nstays\n\nweb:\na")
		f.prints(Options{}, look, after)
	})
}

func TestEnvironmentsWorkInCopiesAndAfterwards(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needs("python3")
		f.write("src/app.py", "print('real')")
		// This is what pip writes for an editable package with a script.
		f.wantChanges(f.prints(Options{Keeps: true}, `python -m venv --without-pip venv; pwd | sed 's,$,/src,' >"$(echo venv/lib/*/site-packages)/app.pth"
			printf '#!%s\nimport app\n' "$PWD/venv/bin/python" >venv/bin/app
			case $PWD in *' '*) printf '#!/bin/sh\nexec "%s" -c "import app"\n' "$PWD/venv/bin/python" >venv/bin/app; esac; chmod +x venv/bin/app`, "").Changes)
		f.equal("afterwards", f.human("venv/bin/app; . venv/bin/activate; echo $VIRTUAL_ENV"), "real\n"+f.dir+"/venv")
		f.enter("taken", Options{}) // so that the next has another slot
		f.prints(layer(put("src/app.py", "print('draft')")), "app; python -c 'import app'", "draft\ndraft")
	})
}

func TestAnOutsideEnvironmentSeesTheCopy(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		if f.needs("python3"); f.kind == "podman" {
			t.Skip("a container has its own")
		}
		f.write("src/one.py", "print('real')")
		f.human(`python3 -m venv --without-pip ../env; echo "$PWD/src" >"$(echo ../env/lib/*/site-packages)/one.pth"`)
		t.Setenv("VIRTUAL_ENV", f.home+"/env")
		f.prints(layer(put("src/one.py", "print('draft')")), "python -c 'import one'", "draft")
	})
}

func TestThePythonInTheCacheIsADependency(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needs("python3")
		const use = "python -c 'import tiny' 2>/dev/null || echo missing"
		f.prints(Options{}, tiny+use, "tiny")
		f.prints(Options{}, use, "missing")
		f.prints(Options{Keeps: true}, tiny+use, "tiny")
		f.enter("taken", Options{})
		f.prints(Options{}, use, "tiny")
	})
}

func TestLargeDataIsLent(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write(".gitignore", "*.db\nimages\n", "data/rows.csv", "", "app.db", "")
		f.must(os.Truncate(f.dir+"/data/rows.csv", largeFile+1))
		f.must(os.Truncate(f.dir+"/app.db", largeFile+1))
		f.human(fmt.Sprintf("mkdir images; cd images; seq %d | xargs truncate -s %d", largeFolder/largeFile+1, largeFile))
		v := f.enter("a", Options{})
		if f.kind != "overlay" && len(v.area.loans) == 0 {
			t.Skip("this disk clones files")
		}
		f.equal("output", f.command(v, sandbox.Spec{Script: "stat -Lc %s data/rows.csv images/1"}), fmt.Sprint(largeFile+1, "\n", largeFile))
		f.equal("copied", f.human("find ../cache/copies -size +1M 2>/dev/null || true"), "")
		if f.kind == "overlay" || f.kind == "none" {
			return
		}
		f.command(v, sandbox.Spec{Script: "if echo x >>data/rows.csv || touch images/new; then exit 1; fi; mv data moved"})
		f.wantChanges(f.collect(v).Changes)
		v.Close()
		if _, result := f.run(Options{Keeps: true}, "echo row >>app.db"); len(result.Changes) != 1 || result.Changes[0].Created {
			t.Errorf("got %v", result.Changes)
		}
	})
}
