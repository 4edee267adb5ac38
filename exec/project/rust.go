package project

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var rust = language{name: "rust", manifests: []string{"Cargo.toml"}, extensions: []string{".rs"}, isPart: isCargoMember, tests: cargoTests}

var (
	rustTest       = lazy.Regexp("#\\[(?:\\w+::)*\\w*test\\b|#\\[cfg\\(test|//[/!] ```")
	cargoWorkspace = lazy.Regexp(`(?m)^\[workspace[\].]`)
	cargoExcluded  = lazy.Regexp(`(?m)^\[workspace\](?:\r?\n(?:[^\[\n].*)?)*?\nexclude\s*=\s*\[([^\]]*)`)
	quoted         = lazy.Regexp(`["']([^"']+)["']`)
)

// isCargoMember need not read the list of members, since cargo refuses a crate that is neither listed nor excluded.
func isCargoMember(f folder, parent *unit) bool {
	workspace := parent.manifest()
	excluded := captured(quoted, strings.Join(captured(cargoExcluded, workspace), ""))
	return cargoWorkspace().MatchString(workspace) && !cargoWorkspace().MatchString(f.text("Cargo.toml")) &&
		!slices.ContainsFunc(excluded, func(dir string) bool {
			return strings.HasPrefix(parent.pathTo(f)+"/", strings.TrimSuffix(strings.TrimPrefix(dir, "./"), "/")+"/")
		})
}

func cargoTests(u *unit) string {
	tested := func(file string) bool { return rustTest().MatchString(u.text(file)) }
	if !u.has("Cargo.toml") || len(u.sources) <= maxTestsRead && !slices.ContainsFunc(u.sources, tested) {
		return ""
	}
	return "cargo test --workspace --no-fail-fast"
}
