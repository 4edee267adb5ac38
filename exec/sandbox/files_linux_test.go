package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/locale"
)

func TestWritesStayInside(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		outside := realPath(t.TempDir())
		f.write(f.home+"/notes", "mine")
		f.must(os.Symlink(f.home+"/notes", f.path("link")))
		temp := f.succeeds(`mkdir a; echo new >a/f; mv a/f f; touch ~/f "$TMPDIR/f" "$XDG_CACHE_HOME"; echo >/dev/stdout; echo ~`)
		f.succeeds(fmt.Sprintf(`{ echo x >link; echo x >../notes; echo x >../new; echo x >%s/new; } 2>/dev/null || true`, outside))
		f.refuses("test -e ~/f", `test -e "$TMPDIR/f"`)
		f.wantFile("f", "new\n")
		f.wantFile(f.home+"/notes", "mine")
		f.wantMissing(f.home+"/new", outside+"/new", filepath.Dir(temp))
	})
}

func TestHomeIsHiddenButToolchainsWork(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		for _, name := range []string{".ssh/id", ".cargo/credentials.toml", ".local/share/keyring", "dotfiles/tokens"} {
			f.write(f.home+"/"+name, secret)
		}
		f.write(f.home+"/.rustup/settings", "stable\n")
		f.write(f.home+"/.cargo/bin/rusty", "#!/bin/sh\ncat ~/.rustup/settings")
		f.write(f.home+"/dotfiles/bin/mine", "#!/bin/sh\necho mine")
		f.write(f.home+"/apps/node/lib/node_modules/data", "linked\n")
		f.write(f.home+"/apps/node/bin/tool", "#!/bin/sh\ncat "+f.home+"/apps/node/lib/node_modules/data")
		f.must(os.Mkdir(f.home+"/.local/bin", 0o755))
		f.must(os.Symlink("../../apps/node/bin/tool", f.home+"/.local/bin/tool"))
		f.must(os.Symlink(f.home+"/.ssh", f.path("bin")))
		t.Setenv("PATH", strings.ReplaceAll("~:~/.cargo/bin:~/.local/bin:~/dotfiles/bin:~/my project/bin:/usr/bin:/bin", "~", f.home))

		if f.Level() != levelContainer {
			f.prints("rusty; mine; tool", "stable\nmine\nlinked")
		}
		f.refuses("cat ../.ssh/id", "cat bin/id", "cat ../.cargo/credentials.toml", "cat ../.local/share/keyring", "cat ../dotfiles/tokens",
			"cat "+f.data+"/sessions", "touch ../.cargo/bin/new", fmt.Sprintf("cat /proc/%d/environ", os.Getpid()), "cat /proc/$PPID/environ")
	})
}

func TestDataInsideAToolchainIsHidden(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		f.write(f.home+"/.pyenv/version", "3")
		f.write(f.home+"/.pyenv/teamtui/config", secret)
		f.config.Hidden = append(f.config.Hidden, f.home+"/.pyenv/teamtui")
		if f.Level() != levelContainer {
			f.prints("cat ../.pyenv/version", "3")
		}
		f.refuses("cat ../.pyenv/teamtui/config")
	})
}

func TestUserIsKeptWithoutCapabilities(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		user := os.Getuid()
		if c, _ := f.container(); c != nil && c.User[0] == "--user=0:0" {
			user = 0 // the user's name under rootless Docker
		}
		f.prints(`id -u; grep -cE '^Cap(Inh|Prm|Eff|Amb):.0{16}' /proc/self/status`, fmt.Sprint(user, "\n4"))
	})
}

func TestProtectedPaths(t *testing.T) {
	atLevels(t, func(_ *testing.T, f *fixture) {
		secrets := []string{".env", ".env.local", ".ENV.Production", "api/deep/.env", "config/real", "state/data/key"}
		readOnly := []string{".git/config", ".teamtui/team.yaml", "sub/.git", ".bare/HEAD", "tests/test_a.py"}
		for _, name := range secrets {
			f.write(name, secret)
		}
		for _, name := range readOnly {
			f.write(name, "gitdir: ../.bare")
		}
		f.write(".env.example", "KEY=")
		f.must(os.Symlink("config/real", f.path(".env.linked")))
		f.config.Hidden, f.config.Cache = []string{f.path("state/data")}, f.path("state/data/cache")

		f.prints("grep -Rls "+secret+" . || true; cat .env.example .git/config; touch .env.example api/new \"$GOCACHE\"", "KEY=gitdir: ../.bare")
		f.refuses("echo >.env", "rm -f .env", "mv .env x", "ln .env x", "echo >.env.linked", "mv api x", "mv config x", "mv state x",
			"mkdir .git/hooks", "mv .git x", "rm -rf .git", "chmod 777 .git", "rm -f sub/.git", "echo >.bare/HEAD", "touch .teamtui/x", "touch state/data/x")
		if f.Level() != levelContainer {
			f.refuses("rm -f .env.linked")
		}
		spec := Spec{Script: "echo >tests/test_a.py || rm -f tests/test_a.py || touch tests/new", ReadOnly: []string{"tests/test_a.py", "gone", "../x"}}
		if output, status := f.run(spec); status != 0 {
			f.t.Errorf("exit %d: %s", status, output)
		}
		for _, name := range secrets {
			f.wantFile(name, secret)
		}
		for _, name := range readOnly {
			f.wantFile(name, "gitdir: ../.bare")
		}
	}, levelNamespaces)
}

func TestLockedFolderHidesNothing(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		t.Cleanup(func() { removeTree(f.home) })
		spec := f.granting("folder ~/data")
		spec.Script = "chmod 700 ../data/api || true; cat ../data/api/.env || true"
		for _, mode := range []os.FileMode{0o300, 0o600} {
			f.write(f.home+"/data/api/.env", secret)
			f.must(os.Chmod(f.home+"/data/api", mode))
			if output, _ := f.run(spec); strings.Contains(output, secret) {
				t.Errorf("it was read at mode %o", mode)
			}
			f.must(os.Chmod(f.home+"/data/api", 0o700))
		}
	})
}

func TestEnvironmentHoldsNoKey(t *testing.T) { everywhere(t, environmentHoldsNoKey) }

func environmentHoldsNoKey(t *testing.T, f *fixture) {
	for name, value := range map[string]string{
		"OPENAI_API_KEY": "other", "SDL_HINT": "a" + secret, "SSH_AUTH_SOCK": "other", "CARGO_REGISTRIES_A_TOKEN": "other",
		"PIP_INDEX_URL": "https://me:other@mirror.test/simple", "https_proxy": "http://proxy.test", "SDL_VIDEODRIVER": "x11",
	} {
		t.Setenv(name, value)
	}
	f.write(f.home+"/.npmrc", "\ufeffregistry=https://npm.test/\r\n//npm.test/:_authToken=other\r\n;_auth=other\r\ncafile="+f.home+"/ca.pem\r\n")
	f.write(f.home+"/ca.pem", "certificate")
	f.write(f.home+"/.cargo/config.toml", "[registry]\ntoken = \"other\"\n[source.crates-io]\nreplace-with = \"near\"\n")

	output := f.succeeds(`env | grep -vE '^(GO|SSL|PIP_CERT)'; cat ~/.npmrc "$CARGO_HOME/config.toml" ../ca.pem`)
	for _, want := range []string{"=https://mirror.test/simple", "https_proxy=http://proxy.test", "SDL_VIDEODRIVER=x11", "TERM=xterm-256color", "registry=https://npm.test/", `"near"`, "\ncertificate"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	for _, unwanted := range []string{"other", secret, planVariable} {
		if strings.Contains(output, unwanted) {
			t.Errorf("%q in:\n%s", unwanted, output)
		}
	}
}

func TestExposed(t *testing.T) {
	for _, test := range []struct {
		machine    machine
		file, want string
	}{
		{machine{levelNamespaces, 0}, ".env", ""},
		{machine{levelLandlock, 6}, ".git/HEAD", ""},
		{machine{levelLandlock, 4}, ".env", ""},
		{machine{levelLandlock, 2}, "a", "empty files"},
		{machine{levelNone, 0}, "a", "use the network"},
	} {
		f := newFixture(t, test.machine)
		f.write(test.file, "")
		if got := strings.Join(f.Exposed(Spec{}), " "); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%v with %s: got %q, want %q", test.machine, test.file, got, test.want)
		}
		f.must(locale.Use("zh"))
		translated := locale.Stored("- " + strings.Join(f.Exposed(Spec{}), "\n- "))
		f.must(locale.Use("en"))
		if strings.Contains(translated, "ommands") || strings.Contains(translated, "workspace") {
			t.Errorf("English is left in %q", translated)
		}
	}
}

func TestExchangeFolderIsWritableAtItsOwnPath(t *testing.T) {
	atLevels(t, func(t *testing.T, f *fixture) {
		folder := realPath(t.TempDir())
		f.wantOutput(Spec{Exchange: []string{folder}}, "printf made >'"+folder+"/a'; echo done", "done")
		f.wantFile(folder+"/a", "made")
		f.refuses("echo >'" + folder + "/a'")
	})
}
