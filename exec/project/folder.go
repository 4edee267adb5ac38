package project

import (
	"iter"
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// folder is a part of a repository. Its paths are relative to it.
type folder struct {
	dir   string   // "" for the workspace, or else with a slash at its end
	files []string // sorted
	read  func(path string) (string, bool)
}

// repository leaves out examples, templates and other people's code. It judges each folder once, since patterns are slow.
func repository(files []string, read func(path string) (string, bool)) folder {
	isOthers := map[string]bool{}
	own := slices.DeleteFunc(slices.Sorted(slices.Values(files)), func(file string) bool {
		dir, name := path.Split(file)
		if _, judged := isOthers[dir]; !judged {
			isOthers[dir] = foreign().MatchString(dir) || aside().MatchString(dir)
		}
		return isOthers[dir] || strings.Contains(name, "{{")
	})
	return folder{files: own, read: read}
}

var aside = lazy.Regexp(`^(?:\.[^/]*|docs?|examples?|samples?|build|dist)/`)

func (f folder) has(file string) bool {
	_, found := slices.BinarySearch(f.files, file)
	return found
}

func (f folder) text(file string) string {
	if !f.has(file) {
		return ""
	}
	text, _ := f.read(f.dir + file)
	return strings.TrimPrefix(text, "\ufeff")
}

func (f folder) texts(files ...string) string {
	var all strings.Builder
	for _, file := range files {
		all.WriteString(f.text(file) + "\n")
	}
	return all.String()
}

func (f folder) sub(dir string) folder {
	if dir == "" {
		return f
	}
	sub := folder{dir: f.dir + dir, read: f.read}
	first, _ := slices.BinarySearch(f.files, dir)
	for _, file := range f.files[first:] {
		rest, isInside := strings.CutPrefix(file, dir)
		if !isInside {
			break
		}
		sub.files = append(sub.files, rest)
	}
	return sub
}

// top lists the files that lie in the folder itself.
func (f folder) top() (files []string) {
	for _, file := range f.files {
		if !strings.Contains(file, "/") {
			files = append(files, file)
		}
	}
	return files
}

// above gives the folders around a file or a folder, from the nearest to the workspace.
func above(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name != "" {
			name, _ = path.Split(strings.TrimSuffix(name, "/"))
			if !yield(name) {
				return
			}
		}
	}
}

func matching(files []string, pattern lazy.Pattern) (found []string) {
	for _, file := range files {
		if pattern().MatchString(file) {
			found = append(found, file)
		}
	}
	return found
}

func shallowFirst(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }
