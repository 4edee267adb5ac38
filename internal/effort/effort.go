// Package effort names how hard a model is asked to think, for settings and team files alike.
package effort

import (
	"slices"
	"strings"
)

// Levels are those that some provider has, lowest first.
var Levels = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Parse returns a level as providers spell it. "" is known, and means that none is set.
func Parse(written string) (level string, known bool) {
	level = strings.ToLower(strings.TrimSpace(written))
	return level, level == "" || slices.Contains(Levels, level)
}
