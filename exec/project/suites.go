package project

import (
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
)

// Suite is one command that runs tests of the repository's own. Its JSON is stored.
type Suite struct {
	Script   string   `json:"script"`             // it starts in the workspace
	Dir      string   `json:"dir,omitempty"`      // "" for the workspace, or else with a slash at its end
	Language string   `json:"language,omitempty"` // "" if it may test any
	Uses     []string `json:"uses,omitempty"`     // the other folders that it depends on, written like Dir
}

// Suites finds the tests of every language and package in a repository, in the order of their folders.
func Suites(files []string, read func(path string) (string, bool)) []Suite {
	root := repository(files, read)
	var units []*unit
	for _, l := range languages {
		for _, u := range l.units(root) {
			if u.command = l.tests(u); u.command != "" || len(u.sources) > 0 || slices.ContainsFunc(l.manifests, u.has) {
				units = append(units, u)
			}
		}
	}
	units = append(units, batsUnits(root, units)...)
	units = append(units, makeUnits(root, units)...)
	slices.SortStableFunc(units, func(a, b *unit) int { return strings.Compare(a.dir, b.dir) })
	uses := dependencies(units)
	var suites []Suite
	for _, u := range units {
		if u.command != "" {
			suites = append(suites, Suite{Script: within(u.dir, u.command), Dir: u.dir, Language: u.language.name, Uses: uses[u]})
		}
	}
	return suites
}

// Tests is the script of a repository's first suite, or "".
func Tests(files []string, read func(path string) (string, bool)) string {
	if suites := Suites(files, read); len(suites) > 0 {
		return suites[0].Script
	}
	return ""
}

func within(dir, command string) string {
	if dir == "" {
		return command
	}
	return "cd " + script.Quote(path.Clean(dir)) + "\n" + command
}

// Touched lists the suites that changing or deleting the files can affect, in their order.
func Touched(suites []Suite, changed []string) (touched []Suite) {
	isTouched := make([]bool, len(suites))
	seen := map[[2]string]bool{}
	for _, file := range changed {
		file = path.Clean(file)
		if alike := [2]string{path.Dir(file), path.Ext(file)}; !seen[alike] && IsCode(file) {
			seen[alike] = true
			touch(suites, file, isTouched)
		}
	}
	for i, suite := range suites {
		if isTouched[i] {
			touched = append(touched, suite)
		}
	}
	return touched
}

// touch marks the suites that hold or use a file. Those further down in the file's own package may
// share it too, as they do a workspace's settings, unless it is a program in another language.
func touch(suites []Suite, file string, isTouched []bool) {
	home, isHeld := "", false
	for i, suite := range suites {
		for _, dir := range append([]string{suite.Dir}, suite.Uses...) {
			if strings.HasPrefix(file, dir) {
				isTouched[i], isHeld, home = true, true, max(home, dir)
			}
		}
	}
	for i, suite := range suites {
		if strings.HasPrefix(suite.Dir, home) && (!isHeld || !IsSource(file) || suite.speaks(file)) {
			isTouched[i] = true
		}
	}
}

func (s Suite) speaks(file string) bool {
	i := slices.IndexFunc(languages, func(l *language) bool { return l.name == s.Language })
	return i < 0 || slices.Contains(languages[i].extensions, path.Ext(file))
}
