package copies

import (
	"strings"
	"testing"

	"teamtui/exec/sandbox"
)

// search prints what a command can find of secrets.
const search = "grep -Rs --exclude-dir=.git " + canary + " "

func TestSecretsReadAsEmpty(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.write(".env", canary, "a/b/c/tls.key", canary, "config/real", canary, ".env.example", "KEY=", "a/x", "x")
		f.human("ln -s config/real .env.local; ln -s .env alias")
		script := "cat .env .env.local alias a/b/c/tls.key config/real; pause; " + search + ". || cat .env.example; echo x | tee .env >config/real; rm -r a; mkdir .teamtui .git; touch .git/config"
		output, result := f.run(Options{Keeps: true}, script, func() { f.human("sed -i s/Y/Y2/ .env a/b/c/tls.key") })
		f.equal("output", output, "KEY=")
		f.wantChanges(result.Changes, "a/x: x > none")
		f.equal("left", result.Left, "[]")
		f.prints(Options{}, "cat .env; ls -A", ".env\n.env.example\n.env.local\na\nalias\nconfig")
		if f.kind != "none" {
			f.prints(Options{}, search+"'"+f.dir+"' '"+f.config.Dir+"' || true", "")
		}
	})
}

func TestALentSecretIsReadOnlyAndForOneVisit(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		if f.kind == "none" {
			t.Skip("nothing is read-only")
		}
		f.write(".env", "lent", "tls.key", canary, "../private", canary)
		f.enter("a", Options{Lasting: f.kind != "overlay"}).Close()
		lent := Options{Lent: []string{".env", "../private", "missing"}}
		f.wantChanges(f.prints(lent, "exec 2>&-; cat .env tls.key; echo x >>.env || cat ../private || true", "lent").Changes)
		f.prints(Options{}, "cat .env", "")
	})
}

func (f *fixture) needsGit() {
	if f.needs("git"); f.kind == "podman" {
		if output, _ := f.run(Options{}, "type -t git || true"); output == "" {
			f.t.Skip("the image has no git")
		}
	}
}

func TestGitReadsEveryKindOfRepository(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needsGit()
		f.write("a", "1\n", "tls.key", canary, "../lib/a", "1\n")
		f.human(`(cd ../lib; git init -q; git add .; git commit -qm first)
			git init -q; git add .; git commit -qm first; git worktree add -q ../tree; git submodule add -q ../lib sub; git commit -qam first`)
		for _, dir := range []string{f.dir, f.home + "/tree", f.dir + "/sub"} {
			f.open(dir, f.config.Dir)
			f.prints(Options{}, "git status -s", "")
			result := f.prints(layer(put("a", "2\n")), "git log -1 --format=%s; git status -s; git diff | tail -2; git show HEAD:a", "first\n M a\n-1\n+2\n1")
			f.wantChanges(result.Changes)
			if f.kind != "none" {
				f.prints(layer(put("a", "2\n")), "git -c user.name=a -c user.email=a@b commit -qam x 2>/dev/null || echo refused", "refused")
			}
		}
	})
}

func TestASubfolderSeesItsRepository(t *testing.T) {
	everyKind(t, func(_ *testing.T, f *fixture) {
		f.needsGit()
		f.write(".gitignore", "node_modules\n.env\n*.log\n", "go.work", "work ", "node_modules/dep", "hoisted ", ".env", canary,
			"packages/a/x", "x", "packages/b/y", "sibling ", "packages/c/deep/tls.key", canary, "packages/c/deep/z", "beside")
		f.human("git init -q; git add .; git commit -qm first")
		f.open(f.dir+"/packages/a", f.config.Dir)
		script := "cat ../../go.work ../../node_modules/dep ../b/y ../c/deep/*; echo; pause; " + search + "../.. || true; echo y | tee x >x.log; git status -s; git log --format=%s"
		output, result := f.run(Options{}, script, func() { f.human("sed -i s/Y/Y2/ ../../.env ../c/deep/tls.key") })
		f.equal("output", output, "work hoisted sibling beside\n M x\nfirst")
		f.wantChanges(result.Changes, "x: x > y")
		if f.kind != "none" {
			f.prints(Options{}, "exec 2>&-; touch ../b/new || echo x >>../../go.work || touch ../new || echo closed; "+search+"'"+f.home+"' || true", "closed")
		}
	})
}

func TestARepositoryAtHomeOpensNothing(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		if f.needs("git"); f.kind == "none" || f.kind == "podman" {
			t.Skip("nothing is closed, or the home folder is the engine's")
		}
		f.write("../.profile", canary)
		f.human("cd ..; git init -q; git add .profile; git commit -qm dotfiles")
		f.prints(Options{}, "exec 2>&-; cat ../.profile || cat '"+f.home+"/.git/HEAD' || git log || echo closed", "closed")
	})
}

func TestACacheInTheWorkspaceStaysHidden(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		if f.kind != "podman" {
			t.Setenv("HOME", t.TempDir())
		}
		f.open(f.home, f.config.Dir)
		f.write("cache/sessions", canary, "a", "a")
		f.wantChanges(f.prints(Options{}, search+". || echo b >a", "").Changes, "a: a > b")
	})
}

func TestAnOrdinaryRepositoryExposesNoFile(t *testing.T) {
	everyKind(t, func(t *testing.T, f *fixture) {
		f.write(".env", canary, ".git/HEAD", "")
		if exposed := strings.Join(f.config.Sandbox.Exposed(sandbox.Spec{}), " "); strings.Contains(exposed, ".env") != (f.kind == "none") {
			t.Errorf("exposed: %s", exposed)
		}
	})
}
