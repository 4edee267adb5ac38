package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

const (
	// maxSourcesRead are shared among the packages. Manifests are always read.
	maxSourcesRead = 2000
	// A package that uses more than maxUses folders is taken to use them all.
	maxUses = 40
)

var (
	word     = lazy.Regexp(`([\w@][\w@./-]*)`)
	upward   = lazy.Regexp(`(\.\./[\w@./-]*)`)
	imported = lazy.Regexp(`(?:\b(?:from|import|require)[ (]+["']?|^\t(?:\w+ )?")([\w@][\w@./-]*)`)
)

// dependencies gives the folders outside each unit that it uses, directly or not.
func dependencies(units []*unit) map[*unit][]string {
	if len(units) == 0 || units[0].dir == units[len(units)-1].dir {
		return nil
	}
	named, byDir := map[string][]*unit{}, map[string][]*unit{}
	for _, u := range units {
		byDir[u.dir] = append(byDir[u.dir], u)
		if u.language.names != nil {
			for _, name := range u.language.names(u) {
				named[plainName(name)] = append(named[plainName(name)], u)
			}
		}
	}
	direct := map[*unit][]*unit{}
	for _, u := range units {
		if u.dir == "" && u.command != "" {
			continue // every change touches it
		}
		names, paths := u.mentions(maxSourcesRead / len(units))
		for _, name := range names {
			direct[u] = append(direct[u], u.resolve(name, named)...)
		}
		for _, file := range paths {
			for dir := range above(file + "/_") {
				if found := byDir[dir]; found != nil {
					// What lies around a package touches it anyway, unless it is in another language.
					if !strings.HasPrefix(u.dir, dir) || dir == path.Clean(file)+"/" {
						direct[u] = append(direct[u], found...)
					}
					break
				}
			}
		}
	}
	uses := map[*unit][]string{}
	for _, u := range units {
		uses[u] = u.reach(direct)
	}
	return uses
}

// mentions lists the names, and the paths from the workspace, in a unit's settings and in some of its sources, tests first.
func (u *unit) mentions(sources int) (names, paths []string) {
	notePaths := func(file, text string) {
		for _, way := range captured(upward, text) {
			if target := path.Join(u.dir, path.Dir(file), way); !strings.HasPrefix(target, "..") {
				paths = append(paths, target)
			}
		}
	}
	for _, file := range u.top() {
		if slices.Contains(u.language.manifests, file) || settingsFile().MatchString(file) {
			text := u.text(file)
			names = append(names, captured(word, text)...)
			notePaths(file, text)
		}
	}
	var tests, others []string
	for _, file := range u.sources[:min(len(u.sources), 4*sources)] {
		if script.IsTest(file) {
			tests = append(tests, file)
		} else {
			others = append(others, file)
		}
	}
	for _, file := range append(tests, others...)[:min(len(u.sources), sources)] {
		text := u.text(file)
		head := text[:min(len(text), importsWithin)]
		for line := range strings.Lines(head) {
			if strings.Contains(line, "import") || strings.ContainsAny(line, `"'`) { // since patterns are slow
				names = append(names, captured(imported, line)...)
			}
		}
		notePaths(file, head)
	}
	return names, paths
}

const importsWithin = 4 << 10

var settingsFile = lazy.Regexp(`requirements.*\.(?:txt|in)$|^(?:tsconfig.*\.json|.*\.config\.[cm]?[jt]s|Pipfile|tox\.ini|setup\.cfg)$`)

// resolve finds the packages of the same language that a name such as a/b/c or a.b.c may stand for.
func (u *unit) resolve(name string, named map[string][]*unit) []*unit {
	for name = plainName(name); ; name = name[:strings.LastIndexAny(name, "./")] {
		if found := named[name]; slices.Contains(found, u) {
			return nil
		} else if found != nil {
			return slices.DeleteFunc(slices.Clone(found), func(other *unit) bool { return other.language != u.language })
		} else if !strings.ContainsAny(name, "./") {
			return nil
		}
	}
}

func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "_")) }

func (u *unit) reach(direct map[*unit][]*unit) []string {
	seen, dirs := map[*unit]bool{u: true}, map[string]bool{}
	for queue := []*unit{u}; len(queue) > 0; queue = queue[1:] {
		for _, next := range direct[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
				if !strings.HasPrefix(next.dir, u.dir) {
					dirs[next.dir] = true
				}
			}
		}
		if dirs[""] || len(dirs) > maxUses {
			return []string{""}
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}
