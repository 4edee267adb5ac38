package sandbox

import (
	"crypto/sha256"
	"encoding/base64"
	"os"
	osexec "os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// withPrograms runs a test at both levels, with this machine's programs on PATH, and none of their settings.
func withPrograms(t *testing.T, programs string, test func(*testing.T, *fixture)) {
	path := "/usr/bin:/bin"
	for program := range strings.FieldsSeq(programs) {
		found, err := osexec.LookPath(program)
		if err != nil {
			t.Skip(err)
		}
		path += ":" + filepath.Dir(found)
	}
	for _, level := range []string{levelNamespaces, levelLandlock} {
		t.Run(level, func(t *testing.T) {
			f := working(t, machine{level, landlockABI()})
			t.Setenv("PATH", path)
			for name := range strings.FieldsSeq("XDG_CACHE_HOME XDG_DATA_HOME GOPATH GOMODCACHE GOENV GRADLE_USER_HOME COREPACK_HOME MISE_DATA_DIR NPM_CONFIG_USERCONFIG") {
				t.Setenv(name, "")
			}
			test(t, f)
		})
	}
}

func TestToolsGetMirrorsAndNoCredential(t *testing.T) {
	withPrograms(t, "grep", func(_ *testing.T, f *fixture) {
		files := map[string]string{
			".m2/settings.xml": "\ufeff" + `<?xml version="1.0" encoding="ISO-8859-1"?><settings><servers><server><password>CANARY</password></server></servers>` +
				`<mirrors><mirror><id>a</id><url>https://u:CANARY@mirror.test</url></mirror></mirrors><proxies><proxy><username>CANARY</username></proxy></proxies>` +
				`<profiles><profile><properties><sonar.login>CANARY</sonar.login></properties></profile></profiles></settings>`,
			".gradle/gradle.properties":    "pat=CANARY\r\norg.gradle.project.pat=CANARY\r\nsystemProp.http.proxyHost=mirror.test",
			".yarnrc":                      "\"//a/:_authToken\" CANARY\nregistry \"https://u:CANARY@mirror.test\"\n",
			".yarnrc.yml":                  "npmScopes: {a: {npmAuthIdent: CANARY, npmRegistryServer: 'https://mirror.test'}}\n",
			".config/mise/config.toml":     "env.A = 'CANARY'\n[settings]\nnode.mirror_url = 'https://mirror.test'\n[env]\nB = 'CANARY'\n",
			".config/pypoetry/config.toml": "[repositories.a]\nurl = \"https://u:CANARY@mirror.test\"\n",
			".config/pypoetry/auth.toml":   "CANARY", ".m2/settings-security.xml": "CANARY", ".cargo/config.toml": "[registry]\ntoken = 'CANARY'\n",
			".m2/repository/a": "", ".gradle/caches/modules-2/a": "", ".gradle/caches/9.0/history": "CANARY", ".local/share/mise/installs/a/1/a": "",
		}
		for _, mark := range []string{"pom.xml", "build.gradle", "yarn.lock"} {
			f.write(mark, "")
		}
		for name, content := range files {
			f.write(f.home+"/"+name, content)
			f.refuses("grep CANARY " + f.home + "/" + name)
		}
		f.refuses(`grep -rq CANARY "$HOME" "$GRADLE_USER_HOME/.."`)
		f.prints(`grep -rl mirror.test "$HOME" "$GRADLE_USER_HOME" | wc -l`, "6")
	})
}

func TestOnlyItsOwnProjectsReadAToolsCache(t *testing.T) {
	withPrograms(t, "cat", func(_ *testing.T, f *fixture) {
		const dist = "/wrapper/dists/gradle-9-bin/abc/"
		for _, name := range []string{"/caches/modules-2/a", dist + "gradle-9/a", dist + "gradle-9-bin.zip.lck"} {
			f.write(f.home+"/.gradle"+name, "a")
		}
		f.refuses("cat " + f.home + "/.gradle/caches/modules-2/a")
		f.write("api/build.gradle.kts", "")
		f.prints(`cd "$GRADLE_USER_HOME`+dist+`"; echo >gradle-9-bin.zip.lck; cat gradle-9/a "$GRADLE_RO_DEP_CACHE/modules-2/a"`, "aa")
		f.refuses(`echo >"$GRADLE_USER_HOME`+dist+`gradle-9/a"`, `echo >"$GRADLE_RO_DEP_CACHE/modules-2/a"`)

		f.must(os.RemoveAll(f.home + "/.gradle" + dist))
		f.succeeds(`mkdir "$GRADLE_USER_HOME` + dist + `gradle-9"`)
	})
}

func TestASecondGradleHasAHomeOfItsOwn(t *testing.T) {
	f := withSystemPython(t, "fcntl")
	f.write("build.gradle", "")
	first := f.attach(f.Command(Spec{Script: `mkdir -p "$GRADLE_USER_HOME"/caches/{journal-1,modules-2/{files-2.1,metadata-2}}; cd "$GRADLE_USER_HOME/caches/journal-1"
		python -c 'import fcntl; file = open("journal-1.lock", "w"); fcntl.lockf(file, fcntl.LOCK_EX); input("locked")'`}))
	first.await("locked")
	const look = `cd "$GRADLE_USER_HOME/caches"; echo */*`
	f.prints(look, "modules-2/files-2.1 modules-2/metadata-2")
	first.send("\n")
	first.finish()
	f.prints(look, "journal-1/journal-1.lock modules-2/files-2.1 modules-2/metadata-2")
}

func TestMavenReadsTheUsersRepositoryOffline(t *testing.T) {
	withPrograms(t, "mvn", func(_ *testing.T, f *fixture) {
		const start, parent = "<project><modelVersion>4.0.0</modelVersion>", "<groupId>a</groupId><artifactId>parent</artifactId><version>1</version>"
		f.write(f.home+"/.m2/settings.xml", "<settings><localRepository>${user.home}/jars</localRepository>"+
			"<mirrors><mirror><id>all</id><mirrorOf>*</mirrorOf><url>file:///missing</url></mirror></mirrors></settings>")
		f.write(f.home+"/jars/a/parent/1/parent-1.pom", start+parent+"<packaging>pom</packaging></project>")
		f.write("pom.xml", start+"<parent>"+parent+"<relativePath/></parent><artifactId>b</artifactId></project>")
		f.succeeds("mvn --offline validate")
	})
}

func TestJavaHasATempFolder(t *testing.T) {
	withPrograms(t, "java javac", func(_ *testing.T, f *fixture) {
		f.write("A.java", `class A { public static void main(String[] a) throws Exception { java.io.File.createTempFile("abc", ""); } }`)
		f.succeeds("java A.java")
	})
}

func TestGoFindsACachedToolchainOffline(t *testing.T) {
	withPrograms(t, "go", func(t *testing.T, f *fixture) {
		t.Setenv("GOTOOLCHAIN", "auto")
		f.write(f.home+"/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.99.0.linux-"+runtime.GOARCH+"/bin/go", "#!/bin/sh\necho newer")
		f.write("go.mod", "module a\ngo 1.99.0\n")
		f.prints("go version", "newer")
	})
}

func TestCargoGetsTheLockedCratesAndNoOthers(t *testing.T) {
	withPrograms(t, "cat", func(t *testing.T, f *fixture) {
		t.Setenv("CARGO_HOME", "")
		for _, name := range []string{
			"cache/r/Inflector-1.0.0.crate", "index/r/.cache/in/fl/inflector", "cache/r/cc-2.0.0.crate", "index/r/.cache/2/cc", "index/r/config.json",
			"cache/r/cc-1.0.0.crate", "cache/r/own-1.0.0.crate", "index/r/.cache/3/o/own",
		} {
			f.write(f.home+"/.cargo/registry/"+name, "a")
		}
		locked := func(name, version string) string {
			return "[[package]]\r\nname = '" + name + "'\r\nversion = '" + version + "'\r\nchecksum = 'c'\r\n"
		}
		f.write("Cargo.lock", "\ufeff"+locked("Inflector", "1.0.0")+locked("cc", "2.0.0")+locked("missing", "1.0.0")+locked("../r/own", "1.0.0"))
		f.prints(`cd "$CARGO_HOME/registry"; cat index/r/config.json index/r/.cache/{in/fl/inflector,2/cc}; echo cache/r/*`,
			"aaacache/r/Inflector-1.0.0.crate cache/r/cc-2.0.0.crate")
	})
}

func TestAForgivingScriptGoesOnAfterAFailure(t *testing.T) {
	withPrograms(t, "yes head", func(_ *testing.T, f *fixture) {
		f.prints(Forgiving("false; yes | head -1 && echo $LINENO"), "y\n1")
	})
}

func TestCorepackFindsItsPackageManagerOffline(t *testing.T) {
	withPrograms(t, "node corepack", func(_ *testing.T, f *fixture) {
		cached := f.home + "/.cache/node/corepack/v1/pnpm/9.1.0/"
		f.write(cached+".corepack", `{"locator": {"name": "pnpm", "reference": "9.1.0"}, "bin": {"pnpm": "./bin/pnpm.cjs"}, "hash": "sha1.0"}`)
		f.write(cached+"bin/pnpm.cjs", `console.log("cached")`)
		f.write("package.json", `{"packageManager": "pnpm@9.1.0"}`)
		f.prints("corepack pnpm test", "cached")
	})
}

func TestPnpmKeepsThePathOfTheUsersStore(t *testing.T) {
	f := working(t, machine{levelNamespaces, landlockABI()})
	store := f.home + "/pnpm/store"
	f.write(store+"/private", "")
	t.Setenv("PNPM_HOME", f.home+"/pnpm")
	t.Setenv("PATH", f.home+"/pnpm:/usr/bin:/bin")
	f.succeeds(`grep -qx 'store-dir=` + store + `' ~/.config/pnpm/rc; touch ` + store + "/new")
	f.prints("ls "+store, "new")
	f.wantMissing(store + "/new")
}

func TestAPackageUsesTheEnvironmentOfItsUVProject(t *testing.T) {
	f := withSystemPython(t, "venv")
	f.write(f.home+"/repo/uv.lock", "")
	f.write(f.home+"/repo/a/pyproject.toml", "")
	f.must(osexec.Command("/usr/bin/python3", "-m", "venv", "--without-pip", f.home+"/repo/.venv").Run())
	f.config.Workspace = f.home + "/repo/a"
	f.prints("python -c 'import sys; print(sys.prefix)'", f.home+"/repo/.venv")
}

func TestYarnsCacheIsAsFarFromACopy(t *testing.T) {
	withPrograms(t, "cat", func(_ *testing.T, f *fixture) {
		f.write(f.home+"/.yarn/berry/cache/a.zip", "package")
		f.write("yarn.lock", "")
		f.write(f.data+"/copies/project/a", "")
		spec := Spec{Script: "cat ../.yarn/berry/cache/a.zip", Copy: Copy{Places: map[string]string{f.workspace: f.data + "/copies/project"}}}
		if output, _ := f.run(spec); output != "package" {
			f.t.Errorf("got %q", output)
		}
	})
}

func TestYarnMeetsNoClosedSettings(t *testing.T) {
	withPrograms(t, "node", func(_ *testing.T, f *fixture) {
		f.write(f.home+"/.npmrc", "_authToken=CANARY\n")
		f.write("yarn.lock", "")
		f.prints(`node -e 'const rc = path.resolve("../.npmrc"); if (fs.existsSync(rc)) console.log(fs.readFileSync(rc, "utf8"))'`, "")
	})
}

func TestMiseRunsTheChosenVersions(t *testing.T) {
	withPrograms(t, "mise", func(t *testing.T, f *fixture) {
		mise, _ := osexec.LookPath("mise")
		data := f.home + "/.local/share/mise"
		f.must(os.MkdirAll(data+"/shims", 0o755))
		f.must(os.Symlink(mise, data+"/shims/node"))
		t.Setenv("PATH", data+"/shims:"+os.Getenv("PATH"))
		for _, version := range []string{"1.0.0", "2.0.0"} {
			f.write(data+"/installs/node/"+version+"/bin/node", "#!/bin/sh\necho "+version)
		}
		f.write(f.home+"/.config/mise/config.toml", "[tools]\nnode = '1.0.0'\n")
		f.prints("node 2>/dev/null", "1.0.0")
		f.write("mise.toml", "[env]\nA = 'needs trust'\n[tools]\nnode = '2.0.0'\n")
		f.prints("node 2>/dev/null", "2.0.0")
		f.succeeds(`[ "$(command -v node)" = "$MISE_DATA_DIR/shims/node" ]`)
	})
}

func TestPoetrysEnvironmentIsFoundAndExtended(t *testing.T) {
	f := withSystemPython(t, "venv")
	t.Setenv("XDG_CACHE_HOME", "")
	sum := sha256.Sum256([]byte(f.workspace))
	name := "app-" + base64.URLEncoding.EncodeToString(sum[:6])
	folder := f.home + "/.cache/pypoetry/virtualenvs/"
	f.write(folder+name+"-py3.9/bin/python", "")
	f.write(folder+"envs.toml", "[other-12345678]\nminor = \"3.9\"\n["+name+"]\nminor = \"3.50\"\n")
	f.must(osexec.Command("/usr/bin/python3", "-m", "venv", "--without-pip", folder+name+"-py3.50").Run())
	packages, _ := filepath.Glob(folder + name + "-py3.50/lib/*/site-packages")
	f.write(packages[0]+"/old.py", "")

	f.succeeds(`cd "$VIRTUAL_ENV"/lib/*/site-packages; touch new.py`)
	f.succeeds("python -c 'import old, new'")
	f.wantMissing(packages[0] + "/new.py")
}

func TestPackagesInLib64AreFound(t *testing.T) {
	f := withSystemPython(t, "venv")
	f.must(osexec.Command("/usr/bin/python3", "-m", "venv", "--without-pip", f.home+"/env").Run())
	t.Setenv("VIRTUAL_ENV", f.home+"/env")
	f.succeeds(`folder=$PIP_PREFIX/lib64/$(ls "$VIRTUAL_ENV/lib")/site-packages; mkdir -p "$folder"; touch "$folder/compiled.py"; python -c 'import compiled'`)
}

func TestGitNeedsNoSettingsAndNoKeys(t *testing.T) {
	withPrograms(t, "git", func(_ *testing.T, f *fixture) {
		f.prints(`cd "$TMPDIR"; git init -q 2>/dev/null; git config core.pager 'echo waits'; git commit -q --allow-empty -m first
			GIT_TEST_ASSUME_DIFFERENT_OWNER=1 git log --format=%s`, "first")
	})
}

func TestRunnersWatchOnlyForAPerson(t *testing.T) {
	withPrograms(t, "node", func(t *testing.T, f *fixture) {
		f.write("package.json", `{"scripts": {"test": "jest --watchAll"}}`)
		for _, name := range []string{"jest", "vitest.mjs", "other"} {
			f.write(name, "console.log(process.env.CI, ...process.argv.slice(2))")
		}
		f.write("test.sh", "node jest --watchAll a")
		f.prints("sh test.sh", "true a")
		f.prints("node vitest.mjs watch a; node other --watch", "true run a\ntrue --watch")
		const script = `echo "$CI$PAGER$GIT_PAGER$NODE_OPTIONS"`
		for _, spec := range []Spec{{Script: script, Display: true}, {Script: script, Serve: func([]Forward) {}}} {
			if output, _ := f.run(spec); output != "" {
				t.Errorf("a program or a server gets %q", output)
			}
		}
	})
}
