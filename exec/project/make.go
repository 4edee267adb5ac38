package project

import (
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var makefiles = language{manifests: []string{"GNUmakefile", "Makefile", "makefile"}}

var (
	makeTarget  = lazy.Regexp(`(?m)^(?:[\w-]+ +)*test(?: +[\w-]+)* *:(?:[^=]|$)`)
	knownRunner = lazy.Regexp(`(?i)\b(?:go|cargo|npm|pnpm|yarn)\)?(?: run)? test\b|\b(?:pytest|unittest|mvnw?|gradlew?|ctest|bats)\b`)
)

// makeUnits finds the test targets that do not merely start another suite.
func makeUnits(root folder, others []*unit) (units []*unit) {
	for _, u := range makefiles.units(root) {
		text := u.manifest()
		overlaps := func(other *unit) bool {
			switch {
			case other.command == "":
				return false
			case other.dir == u.dir:
				return true
			case strings.HasPrefix(other.dir, u.dir):
				return knownRunner().MatchString(text) || strings.Contains(text, u.pathTo(other.folder))
			}
			return strings.HasPrefix(u.dir, other.dir) && (other.language == &makefiles || knownRunner().MatchString(text))
		}
		if makeTarget().MatchString(text) && !slices.ContainsFunc(others, overlaps) && !slices.ContainsFunc(units, overlaps) {
			u.command, units = "make -k test", append(units, u)
		}
	}
	return units
}
