package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

var batsLibrary = lazy.Regexp(`(?:^|/)(?:bats(?:-\w+)?/(?:test|docs)|test_helper)/`)

// batsUnits starts bats above each folder of tests, unless a package's own script there does.
func batsUnits(root folder, others []*unit) (units []*unit) {
	folders := map[string][]string{}
	for _, file := range root.files {
		if path.Ext(file) != ".bats" || batsLibrary().MatchString(file) {
			continue
		}
		home := ""
		for home = range above(file) {
			if !script.IsTest(home + "_") {
				break
			}
		}
		if dir := script.Quote(path.Dir(file[len(home):])); !slices.Contains(folders[home], dir) {
			folders[home] = append(folders[home], dir)
		}
	}
	for _, home := range slices.Sorted(maps.Keys(folders))[:min(len(folders), maxUnits)] {
		if slices.ContainsFunc(others, func(u *unit) bool {
			return u.language == &javascript && strings.HasPrefix(home, u.dir) && strings.Contains(packageOf(u.folder).Scripts.Test, "bats")
		}) {
			continue
		}
		u := &unit{folder: root.sub(home), language: &language{}, command: "bats"}
		if i := slices.IndexFunc(u.files, func(file string) bool { return strings.HasSuffix(file, "/bin/bats") }); i >= 0 {
			u.command = script.Quote(u.files[i])
		} else if strings.Contains(u.text("package.json"), `"bats"`) {
			u.command = "node_modules/bats/bin/bats"
		}
		u.command += " " + strings.Join(folders[home], " ")
		units = append(units, u)
	}
	return units
}
