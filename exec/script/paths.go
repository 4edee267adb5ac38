package script

import (
	"path"

	"teamtui/internal/lazy"
)

var (
	testFolder = lazy.Regexp(`(?i)(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata|test_data|fixtures|e2e)/`)
	testFile   = lazy.Regexp(`^(?i:tests?(?:[_-].*)?\.\w+|.*[_.-](?:tests?|spec)\.(?:py|go|[cm]?[jt]sx?|rb|rs|exs|dart|c|cc|cpp|lua|php|sh)|.*\.bats)$|` +
		`^(?:Test[A-Z]\w*|\w*(?:Tests?|Spec))\.(?:java|kt|cs|swift|scala|php|py)$`)
	testConfig = lazy.Regexp(`(?i)^(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|(?:site|user)customize\.py|.*\.pth|` +
		`(?:jest|vitest|playwright|cypress|karma)\.(?:config|conf|setup|workspace)\.\w+|\.mocharc(?:\.\w+)?|\.rspec|phpunit\.xml(?:\.dist)?|nextest\.toml|` +
		`(?:unittest|pytest|doctest)\.py)$`)
	runnerPackage = lazy.Regexp(`(?:^|/)(?:unittest|_?pytest)/__(?:init|main)__\.py$`)
)

// IsTest reports whether a path in the workspace is a test, or lies in a folder
// of tests or fixtures.
func IsTest(file string) bool {
	file = path.Clean(file)
	return testFolder().MatchString(file) || testFile().MatchString(path.Base(file))
}

// IsTestConfig reports whether a file changes which tests run or how they are
// judged, or takes the place of a test runner. Manifests such as pyproject.toml
// and package.json do not count, since ordinary work changes them.
func IsTestConfig(file string) bool {
	return testConfig().MatchString(path.Base(file)) || runnerPackage().MatchString(path.Clean(file))
}
