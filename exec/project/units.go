package project

import (
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

const (
	// maxUnits of each language are looked at, those nearest the top first.
	maxUnits = 500
	// maxTestsRead in each package tell whether it has tests, and of what kind.
	maxTestsRead = 200
)

// unit is a package in one language: a folder with a manifest, less the units within it.
type unit struct {
	folder
	language *language
	parent   *unit    // the nearest one around it, or nil
	children []*unit  // those whose parent it is
	sources  []string // its own files in the language
	command  string   // runs its tests, if it has any
}

// language says how to find the packages of one tool chain, and how to test them.
type language struct {
	name       string
	manifests  []string
	extensions []string
	// isPart reports whether a folder with a manifest is tested by the command of the unit around it. It may be nil.
	isPart func(f folder, parent *unit) bool
	tests  func(*unit) string
	// names gives the words by which other packages ask for it. It may be nil.
	names func(*unit) []string
}

var languages = []*language{&golang, &rust, &javascript, &python, &maven, &gradle, &cmake}

var example = lazy.Regexp(`(?:^|/)(?:\.[^/]*|examples?|samples?|templates?)/`)

// units lists a language's packages, each after its parent. The top is one even without a manifest.
func (l *language) units(root folder) []*unit {
	var dirs, sources []string
	for _, file := range root.files {
		dir, name := path.Split(file)
		if slices.Contains(l.extensions, path.Ext(name)) {
			sources = append(sources, file)
		}
		if dir != "" && slices.Contains(l.manifests, name) && !script.IsTest(dir+"_") && !example().MatchString(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	slices.SortStableFunc(dirs, shallowFirst)
	units := []*unit{{folder: root, language: l}}
	byDir := map[string]*unit{"": units[0]}
	around := func(name string) (u *unit) {
		for dir := range above(name) {
			if u = byDir[dir]; u != nil {
				break
			}
		}
		return u
	}
	for _, dir := range dirs[:min(len(dirs), maxUnits)] {
		u := &unit{folder: root.sub(dir), language: l, parent: around(dir)}
		if l.isPart == nil || !l.isPart(u.folder, u.parent) {
			units, byDir[dir], u.parent.children = append(units, u), u, append(u.parent.children, u)
		}
	}
	for _, file := range sources {
		u := around(file)
		u.sources = append(u.sources, file[len(u.dir):])
	}
	return units
}

func (u *unit) manifest() string { return u.texts(u.language.manifests...) }

// pathTo gives the way from a unit to a folder within it.
func (u *unit) pathTo(f folder) string { return path.Clean(strings.TrimPrefix(f.dir, u.dir)) }

// captured lists what a pattern's first group matches.
func captured(pattern lazy.Pattern, text string) (found []string) {
	for _, match := range pattern().FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
