// Package project chooses the commands that test, lint and format a repository. It runs
// nothing and reads files only through the function that it is given.
//
// Paths are relative to the workspace, with forward slashes. Scripts are for
// bash -e -o pipefail, start in the workspace and need no network.
package project

import (
	"path"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var (
	prose = lazy.Regexp(`(?i)\.(?:md|markdown|rst|adoc|png|jpe?g|gif|svg|webp|ico|pdf)$|` +
		`(?:^|/)(?:(?:readme|licen[cs]e|copying|notice|authors|contributors|changelog|changes|news|codeowners)(?:-\w+)?(?:\.txt)?|\.gitignore|\.mailmap)$|` +
		`^docs?/.*\.(?:txt|html|css)$`)
	// foreign folders hold other people's code, or samples that may be broken on purpose.
	foreign = lazy.Regexp(`(?:^|/)(?:node_modules|vendor|third_party|site-packages|\.?venv|\.tox|testdata|test_data|_*fixtures_*)/|\{\{`)
)

// IsCode reports whether changing the file can affect tests. Documents, licences
// and images cannot, unless they lie among tests or fixtures.
func IsCode(file string) bool {
	file = path.Clean(file)
	return !prose().MatchString(file) || script.IsTest(path.Dir(file)+"/_")
}
