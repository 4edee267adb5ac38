package project

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var golang = language{
	name: "go", manifests: []string{"go.mod"}, extensions: []string{".go"}, tests: goTests,
	names: func(u *unit) []string { return captured(goModule, u.manifest()) },
}

var goModule = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)

func goTests(u *unit) string {
	if !u.has("go.mod") || !slices.ContainsFunc(u.sources, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		return ""
	}
	if isOutsideGoWork(u) {
		return "GOWORK=off go test ./..."
	}
	return "go test ./..."
}

// isOutsideGoWork reports whether the nearest go.work leaves the module out, so that go would refuse it.
func isOutsideGoWork(u *unit) bool {
	for dir := range above(u.dir + "_") {
		if text, found := u.read(dir + "go.work"); found {
			return !slices.ContainsFunc(strings.Fields(text), func(field string) bool {
				return strings.TrimPrefix(strings.Trim(field, `"()/`)+"/", "./") == u.dir[len(dir):]
			})
		}
	}
	return false
}
