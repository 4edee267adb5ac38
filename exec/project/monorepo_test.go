package project

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	nodeTest   = `"scripts": {"test": "node --test"}`
	pythonTest = "def test_a(): pass\n"
)

func labels(suites []Suite) string {
	var names []string
	for _, suite := range suites {
		names = append(names, suite.Dir+":"+suite.Language)
	}
	return strings.Join(names, " ")
}

func workspaceWith(test string) tree {
	return tree{
		"package.json":     `{"workspaces": ["p/*"], "scripts": {"test": "` + test + `"}}`,
		"p/a/package.json": `{"name": "@x/a", ` + nodeTest + `}`, "p/a/a.test.js": "",
		"p/b/package.json": `{"name": "@x/b", "dependencies": {"@x/a": "*"}}`,
		"p/c/package.json": `{"name": "@x/c", "dependencies": {"@x/b": "*"}, ` + nodeTest + `}`,
		"p/d/package.json": `{"name": "@x/d", ` + nodeTest + `}`,
	}
}

func TestEachSuiteOfAMonorepoIsFoundOnce(t *testing.T) {
	const members = "p/a/:javascript p/c/:javascript p/d/:javascript"
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{"go.mod": "", "a_test.go": "", "x/y/go.mod": "", "x/y/a_test.go": "", "z/go.mod": "", "z/a.go": ""}, ":go x/y/:go"},
		{tree{"go.mod": "", "x/go.mod": "", "x/a_test.go": "", "x/examples/e/go.mod": "", "x/testdata/go.mod": ""}, "x/:go"},
		{workspaceWith("npm test --workspaces"), members},
		{workspaceWith("pnpm -r test"), members},
		{workspaceWith("node --test"), members},
		{workspaceWith("turbo run test"), ":javascript"},
		{workspaceWith("tsc -b && npm test -ws"), ":javascript"},
		{workspaceWith("cd p/a && npm test"), ":javascript p/c/:javascript p/d/:javascript"},
		{tree{"Cargo.toml": "[workspace]\nmembers = ['a']\nexclude = ['b']", "a/Cargo.toml": "", "a/a.rs": "#[test]", "b/Cargo.toml": "", "b/b.rs": "#[test]"}, ":rust b/:rust"},
		{tree{"a/b/pyproject.toml": "", "a/b/test_a.py": pythonTest, "c/requirements.txt": "", "c/tests/test_a.py": pythonTest}, "a/b/:python c/:python"},
		{tree{"pyproject.toml": "pytest", "src/manage.py": "django", "src/test_a.py": pythonTest}, ":python"},
		{tree{"pom.xml": "<module>a</module>", "a/pom.xml": "<module>b</module>", "a/b/pom.xml": "", "a/b/src/test/A.java": "", "c/pom.xml": "", "c/src/test/A.java": ""}, ":maven c/:maven"},
		{tree{"x/settings.gradle": "", "x/a/build.gradle": "", "x/a/src/test/A.kt": ""}, "x/:gradle"},
		{tree{"c/CMakeLists.txt": "include(CTest)", "c/a/CMakeLists.txt": "enable_testing()"}, "c/:cmake"},
		{tree{"cli/test/a.bats": "", "cli/test/unit/b.bats": "", "cli/test/test_helper/bats-assert/test/c.bats": ""}, "cli/:"},
		{tree{"package.json": `{"scripts": {"test": "bats test"}}`, "test/a.bats": ""}, ":javascript"},
		{tree{"Makefile": "test:\n\t$(MAKE) -C a test", "a/Makefile": "test:\n\tgo test", "a/go.mod": "", "a/a_test.go": ""}, "a/:go"},
		{tree{"Makefile": "test:\n\t./run", "c/Makefile": "test:", "python/setup.py": "", "python/test_a.py": pythonTest}, ": python/:python"},
	} {
		if got := labels(Suites(c.files.names(), c.files.read)); got != c.want {
			t.Errorf("%q: %q, want %q", c.files, got, c.want)
		}
	}
}

func TestAPackagesCommandFitsItsSurroundings(t *testing.T) {
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{"go.work": "use (\n\t./a\n)", "a/go.mod": "", "a/a_test.go": ""}, "cd a\ngo test"},
		{tree{"go.work": "use .", "go.mod": "", "a_test.go": ""}, "go test"},
		{tree{"go.work": "use ./b", "a/go.mod": "", "a/a_test.go": ""}, "cd a\nGOWORK=off go test"},
		{tree{"pnpm-lock.yaml": "", "p/a/package.json": "{" + nodeTest + "}"}, "cd p/a\nCI=1 pnpm run test"},
		{tree{"test_a.py": pythonTest, "a/setup.py": "", "a/test_a.py": pythonTest}, "python -m pytest --tb=short -rfE --maxfail=0 --continue-on-collection-errors --ignore=a"},
	} {
		if got := Tests(c.files.names(), c.files.read); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q: %q, want %q", c.files, got, c.want)
		}
	}
}

func TestAChangeTouchesWhatItCanAffect(t *testing.T) {
	const a, c, d = "p/a/:javascript", "p/c/:javascript", "p/d/:javascript"
	for _, repository := range []struct {
		files   tree
		touches map[string]string
	}{
		{workspaceWith(""), map[string]string{
			"p/a/a.js": a + " " + c, "p/b/b.js": c, "p/d/view.html": d, "p/d/README.md": "", "p/d/test/want.md": d, "tsconfig.json": a + " " + c + " " + d,
		}},
		{
			tree{"clock.py": "", "test_a.py": pythonTest, "web/package.json": "{" + nodeTest + "}"},
			map[string]string{"clock.py": ":python", "web/a.js": ":python web/:javascript", "schema.json": ":python web/:javascript"},
		},
		{
			tree{"a/go.mod": "module x.org/a", "a/a_test.go": "", "b/go.mod": "module x.org/b", "b/b_test.go": "import (\n\t\"x.org/a/sub\"\n)"},
			map[string]string{"a/sub/a.go": "a/:go b/:go", "b/b.go": "b/:go", "go.work": "a/:go b/:go"},
		},
		{
			tree{"a/setup.py": "", "a/src/money/__init__.py": "", "a/test_a.py": pythonTest, "b/setup.py": "", "b/test_a.py": "from money.tax import x\n" + pythonTest},
			map[string]string{"a/src/money/tax.py": "a/:python b/:python", "b/b.py": "b/:python"},
		},
		{
			tree{"api/setup.py": "", "api/test_a.py": pythonTest, "web/package.json": "{" + nodeTest + "}", "web/a.js": "require('../api/schema.json')"},
			map[string]string{"api/schema.json": "api/:python web/:javascript", "web/a.js": "web/:javascript", "deploy.sh": "api/:python web/:javascript"},
		},
	} {
		suites := Suites(repository.files.names(), repository.files.read)
		for file, want := range repository.touches {
			if got := labels(Touched(suites, []string{file})); got != want {
				t.Errorf("%s touches %q, want %q", file, got, want)
			}
		}
	}
}

func TestToolsAreFoundWhereTheyAreConfigured(t *testing.T) {
	files := tree{
		".golangci.yml": "", ".github/workflows/ci.yml": "run: cargo clippy", "a/go.mod": "", "testdata/.flake8": "",
		"r/Cargo.toml": "[workspace]\nedition = '2021'", "r/a/Cargo.toml": "",
		"py/pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\nfiles = ['a']",
		"x/package.json":    `{"name": "x"}`, "x/tsconfig.json": `"references"`, "y/package.json": `{"dependencies": {"x": "*"}}`, "y/tsconfig.json": "",
	}
	tools := Tools(files.names(), files.read)
	const want = "[{golangci-lint a/  []} {clippy r/  []} {go vet a/  []} {ruff py/  []} {mypy py/  []} {rustfmt r/ --edition=2021 []} " +
		"{tsc x/ --build []} {tsc y/ --noEmit [x/]} {rustfmt r/a/ --edition=2021 []}]"
	if got := fmt.Sprint(tools); got != want {
		t.Errorf("%s, want %s", got, want)
	}
	for file, want := range map[string]int{"x/a.ts": 2, "y/a.ts": 1, "a.ts": 0} {
		if got := strings.Count(Lint([]string{file}, tools), "echo tsc"); got != want {
			t.Errorf("%s starts tsc %d times, want %d", file, got, want)
		}
	}
}

func largeMonorepo() tree {
	files := tree{}
	for i := range 1000 {
		dir := fmt.Sprintf("packages/p%d/", i)
		manifest, extension := []string{"package.json", "pyproject.toml", "go.mod", "Cargo.toml"}[i%4], []string{"js", "py", "go", "rs"}[i%4]
		files[dir+manifest] = fmt.Sprintf(`{"name": "p%d", "dependencies": {"p%d": "*"}, %s}`, i, i+4, nodeTest)
		for j := range 99 {
			files[fmt.Sprintf("%ssrc/d%d/f%d_test.%s", dir, j%10, j, extension)] = pythonTest + "#[test]\n" + strings.Repeat("some words of code\n", 200)
		}
	}
	return files
}

func TestALargeMonorepoIsReadOnlyInPart(t *testing.T) {
	files, reads := largeMonorepo(), 0
	suites := Suites(files.names(), func(path string) (string, bool) { reads++; return files.read(path) })
	if len(suites) != 1000 || reads > 12000 || slices.ContainsFunc(suites, func(s Suite) bool { return len(s.Uses) > maxUses }) {
		t.Errorf("%d suites from %d reads", len(suites), reads)
	}
}

func BenchmarkLargeMonorepo(b *testing.B) {
	files := largeMonorepo()
	names := files.names()
	for b.Loop() {
		Touched(Suites(names, files.read), names[:1000])
		Tools(names, files.read)
	}
}
