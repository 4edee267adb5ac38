package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var python = language{
	name: "python", manifests: append([]string{"manage.py", "requirements.txt"}, pythonProject...), extensions: []string{".py"},
	isPart: isPythonPart, tests: pythonTests, names: pythonNames,
}

var (
	pythonProject = []string{"pyproject.toml", "setup.py", "pytest.ini"}
	definesTest   = lazy.Regexp(`(?m)^[ \t]*(?:async )?def (?:test|load_tests)|^class .*Test`)
	// pytestStyle is what unittest would pass over. A bare class may be a mixin, so it must assert plainly.
	pytestStyle    = lazy.Regexp(`(?m)^(?:async )?def test_|^(?:import|from) pytest\b|^class Test\w*(?:\((?:object)?\))?:(?s:.*)^\s+assert `)
	pytestFile     = lazy.Regexp(`(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$`)
	pytestSettings = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
	pythonSettings = lazy.Regexp(`^(?:pyproject\.toml|setup\.(?:cfg|py)|(?:tox|pytest)\.ini|Pipfile|[^/]*requirements.*\.(?:txt|in))$`)
	namesPytest    = lazy.Regexp(`(?m)^[^#\n]*\bpytest\b`)
	pytestDjango   = lazy.Regexp(`pytest[-_]django|DJANGO_SETTINGS_MODULE`)
	projectName    = lazy.Regexp(`\bname ?= ?["']([\w.-]+)`)
)

// isPythonPart takes a folder for a project only if it says so, or if no project around it can run its tests.
func isPythonPart(f folder, parent *unit) bool {
	switch {
	case slices.ContainsFunc(pythonProject, f.has):
		return f.has("__init__.py") && !f.has("pyproject.toml") // a module that is called setup.py
	case f.has("manage.py"):
		return namesPytest().MatchString(settingsOf(parent)) || slices.ContainsFunc(pytestSettings, parent.has)
	}
	return f.has("__init__.py") || slices.ContainsFunc(parent.language.manifests, parent.has)
}

func settingsOf(u *unit) string { return u.texts(matching(u.top(), pythonSettings)...) }

// pythonNames are the project's own, and those of the modules that it offers.
func pythonNames(u *unit) []string {
	names := captured(projectName, u.manifest())
	for _, file := range u.sources {
		name, rest, _ := strings.Cut(strings.TrimPrefix(file, "src/"), "/")
		if (rest == "" || rest == "__init__.py") && !script.IsTest(file) {
			names = append(names, strings.TrimSuffix(name, ".py"))
		}
	}
	return names
}

func pythonTests(u *unit) string {
	var tests []string
	plain, configured := false, slices.ContainsFunc(pytestSettings, u.has)
	for _, file := range u.sources {
		name := path.Base(file)
		configured = configured || name == "conftest.py"
		switch {
		case !strings.HasPrefix(name, "test") && !strings.HasSuffix(name, "_test.py"):
		case len(tests) >= maxTestsRead || plain:
			tests = append(tests, file)
		default:
			if text := u.text(file); definesTest().MatchString(text) {
				tests, plain = append(tests, file), pytestFile().MatchString(file) && pytestStyle().MatchString(text)
			}
		}
	}
	settings := settingsOf(u)
	python := "python"
	if slices.ContainsFunc(u.sources, func(file string) bool { return strings.HasPrefix(file, "src/") }) && !u.has("src/__init__.py") {
		python = "PYTHONPATH=src python"
	}
	// Commands get the workspace's own environment, but not one that uv or Poetry keeps further down.
	if u.dir != "" && (u.has("uv.lock") || u.has("poetry.lock")) {
		python = `PATH="$PWD/.venv/bin:$PATH" ` + python
	}
	switch {
	case len(tests) == 0 && (len(u.children) > 0 || !strings.Contains(settings, "python_files")):
		return ""
	case strings.Contains(u.text("manage.py"), "django") && !configured && !pytestDjango().MatchString(settings):
		return python + " manage.py test --noinput"
	case plain || configured || namesPytest().MatchString(settings):
		command := []string{python, "-m pytest --tb=short -rfE --maxfail=0 --continue-on-collection-errors"}
		for _, child := range u.children {
			command = append(command, "--ignore="+script.Quote(u.pathTo(child.folder)))
		}
		return strings.Join(command, " ")
	}
	return discovery(u.folder, python, tests)
}

// discovery starts unittest in each folder from which packages lead to tests,
// since it does not enter a folder that has no __init__.py.
func discovery(f folder, python string, tests []string) string {
	command := python + " -m unittest discover"
	if slices.ContainsFunc(tests, func(file string) bool { return !strings.HasPrefix(path.Base(file), "test") }) {
		command += " -p '*test*.py'"
	}
	runs := map[string]bool{}
	for _, file := range tests {
		start := path.Dir(file)
		for start != "." && f.has(start+"/__init__.py") {
			start = path.Dir(start)
		}
		if start == "." {
			runs[command] = true
		} else {
			runs[command+" -s "+script.Quote(start)] = true
		}
	}
	lines := slices.Sorted(maps.Keys(runs))
	if len(lines) <= 1 {
		return strings.Join(lines, "")
	}
	return strings.Join(lines, " || failed=1\n") + " || failed=1\nexit ${failed:-0}"
}
