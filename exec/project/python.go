package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var (
	pythonTestFile = lazy.Regexp(`(?:^|/)(?:test[^/]*|[^/]*_test)\.py$`)
	definesTest    = lazy.Regexp(`(?m)^[ \t]*(?:async )?def (?:test|load_tests)|^class .*Test`)
	// pytestStyle is what unittest would pass over. A bare class may be a mixin, so it must assert plainly.
	pytestStyle    = lazy.Regexp(`(?m)^(?:async )?def test_|^(?:import|from) pytest\b|^class Test\w*(?:\((?:object)?\))?:(?s:.*)^\s+assert `)
	pytestFile     = lazy.Regexp(`(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$`)
	pytestSettings = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}
	pythonSettings = lazy.Regexp(`^(?:pyproject\.toml|setup\.(?:cfg|py)|(?:tox|pytest)\.ini|Pipfile|[^/]*requirements.*\.(?:txt|in))$`)
	namesPytest    = lazy.Regexp(`(?m)^[^#\n]*\bpytest\b`)
	pytestDjango   = lazy.Regexp(`pytest[-_]django|DJANGO_SETTINGS_MODULE`)
	sourceLayout   = lazy.Regexp(`^src/.*\.py$`)
)

func pythonTests(f folder) string {
	var tests []string
	plain := false
	for _, file := range matching(f.sources, pythonTestFile) {
		if text := f.text(file); definesTest().MatchString(text) {
			tests = append(tests, file)
			plain = plain || pytestFile().MatchString(file) && pytestStyle().MatchString(text)
		}
	}
	var settings strings.Builder
	for _, file := range matching(f.files, pythonSettings) {
		settings.WriteString(f.text(file) + "\n")
	}
	configured := slices.ContainsFunc(pytestSettings, f.has) ||
		slices.ContainsFunc(f.sources, func(file string) bool { return path.Base(file) == "conftest.py" })
	python := "python"
	if slices.ContainsFunc(f.sources, sourceLayout().MatchString) && !f.has("src/__init__.py") {
		python = "PYTHONPATH=src python"
	}
	// Commands get the workspace's own environment, but not one that uv or Poetry keeps further down.
	if f.isSub && (f.has("uv.lock") || f.has("poetry.lock")) {
		python = `PATH="$PWD/.venv/bin:$PATH" ` + python
	}
	switch {
	case len(tests) == 0 && !strings.Contains(settings.String(), "python_files"):
		return ""
	case strings.Contains(f.text("manage.py"), "django") && !configured && !pytestDjango().MatchString(settings.String()):
		return python + " manage.py test --noinput"
	case plain || configured || namesPytest().MatchString(settings.String()):
		return python + " -m pytest --tb=short -rfE --maxfail=0 --continue-on-collection-errors"
	}
	return discovery(f, python, tests)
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
