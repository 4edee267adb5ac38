package project

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

type tree map[string]string

func (files tree) names() []string { return slices.Sorted(maps.Keys(files)) }

func (files tree) read(path string) (string, bool) {
	text, ok := files[path]
	return text, ok
}

func TestSuites(t *testing.T) {
	const (
		unit     = "import unittest\r\nclass A(unittest.TestCase):\r\n    def test_a(self): pass\r\n"
		pytest   = "python -m pytest --tb=short -rfE --maxfail=0 --continue-on-collection-errors"
		discover = "python -m unittest discover"
		jest     = "\ufeff" + `{"scripts": {"test": "jest"}}`
	)
	for _, c := range []struct {
		files tree
		want  string
	}{
		{tree{}, ""},
		{tree{"go.mod": "", "a.go": ""}, ""},
		{tree{"go.mod": "", "a/a_test.go": ""}, "go test ./..."},
		{tree{"my api/go.mod": "", "my api/a_test.go": ""}, "cd 'my api'\ngo test ./..."},
		{tree{"Cargo.toml": "", "src/lib.rs": "#[test]"}, "cargo test --workspace --no-fail-fast"},
		{tree{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{tree{"package.json": "{"}, ""},
		{tree{"package.json": jest}, "CI=1 npm test"},
		{tree{"package.json": jest, "yarn.lock": ""}, "CI=1 yarn test"},
		{tree{"package.json": `{"packageManager": "pnpm@9.0.0", "scripts": {"test": "jest"}}`, "yarn.lock": ""}, "CI=1 pnpm run test"},
		{tree{"package.json": `{"scripts": {"test": "mocha --bail test/"}}`}, "CI=1 npm test -- --no-bail"},
		{tree{"package.json": jest, "a.js": "", "manage.py": "django", "app/tests.py": unit}, "CI=1 npm test ALSO python manage.py test --noinput"},
		{tree{"manage.py": "django", "app/tests.py": "from django.test import TestCase\n"}, ""},
		{tree{"manage.py": "django", "app/test_a.py": unit, "requirements-dev.txt": "pytest-django"}, pytest},
		{tree{"tests/test_a.py": "def test_a(): pass"}, pytest},
		{tree{"tests/test_a.py": unit, "tests/conftest.py": ""}, pytest},
		{tree{"tests/test_a.py": unit, "tests/__init__.py": "", "requirements.txt": "# no pytest"}, discover},
		{tree{"tests/test_a.py": unit, "src/a/__init__.py": ""}, "PYTHONPATH=src " + discover + " -s tests"},
		{tree{"a_test.py": unit}, discover + " -p '*test*.py'"},
		{tree{"t/a/test_a.py": unit, "t/b/test_b.py": unit}, discover + " -s t/a || failed=1\n" + discover + " -s t/b || failed=1\nexit ${failed:-0}"},
		{tree{".venv/lib/test_a.py": unit, "examples/package.json": jest}, ""},
		{tree{"tests/test_a.py": "def test_a(): pass", "pyproject.toml": "", "uv.lock": ""}, pytest},
		{tree{"api/test_a.py": "def test_a(): pass", "api/pyproject.toml": "", "api/uv.lock": ""}, "cd api\n" + `PATH="$PWD/.venv/bin:$PATH" ` + pytest},
		{tree{"pom.xml": "", "src/main/java/A.java": ""}, ""},
		{tree{"pom.xml": "<module>a</module>", "a/pom.xml": "", "a/src/test/java/ATest.java": ""}, "mvn --batch-mode --no-transfer-progress --fail-at-end test"},
		{tree{"api/pom.xml": "", "api/mvnw": "", "api/src/test/java/ATest.java": ""}, "cd api\n./mvnw --batch-mode --no-transfer-progress --fail-at-end test"},
		{tree{"settings.gradle.kts": "", "gradlew": "", "app/build.gradle.kts": "", "app/src/test/kotlin/ATest.kt": ""}, "./gradlew --continue test"},
		{tree{"build.gradle": "", "src/test/java/ATest.java": ""}, "gradle --continue test"},
		{tree{"Makefile": "check test: all\r\n"}, "make -k test"},
		{tree{"Makefile": ".PHONY: test\ntest := 1\n"}, ""},
	} {
		var scripts []string
		for _, suite := range Suites(c.files.names(), c.files.read) {
			scripts = append(scripts, suite.Script)
		}
		if got := strings.Join(scripts, " ALSO "); got != c.want {
			t.Errorf("%q: %q, want %q", c.files, got, c.want)
		}
	}
}

func TestIsCode(t *testing.T) {
	for want, files := range map[bool][]string{
		true:  {"a.py", "license.py", "requirements.txt", "Makefile", "docs/conf.py", "testdata/want.md", "tests/a.png", "templates/a.html"},
		false: {"README", "Readme.MD", "LICENSE-MIT", "docs/a.txt", "img/a.png", "test-plan.md"},
	} {
		for _, file := range files {
			if IsCode(file) != want {
				t.Errorf("%s: want %v", file, want)
			}
		}
	}
}
