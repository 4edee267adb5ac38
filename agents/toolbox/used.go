package toolbox

import (
	"os"
	"path"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/internal/lazy"
	"teamtui/internal/typed"
)

const (
	module   = `([\pL\pN_]+)`
	fileName = `([\pL\pN_-][\pL\pN_.-]*)`
	imported = `[ \t]+import\b[ \t]*(\([^)]*\)|(?:\\\n|[^\n;])*)`
)

var (
	identifier = lazy.Regexp(`\w+`)
	comment    = lazy.Regexp(`(?m)^[ \t]*#.*`)
	// In both, the first two groups hold modules and the third a file's name.
	fromAnywhere = lazy.Regexp(`(?:^|[^\w.-])` + folder + `\.` + module + `|\bfrom[ \t]+` + folder + imported + `|(?:^|[^\w.-])` + folder + `/` + fileName)
	fromSibling  = lazy.Regexp(`\bfrom[ \t]+\.` + module + `|\bfrom[ \t]+\.` + imported + `|(?:[.)}"]|\$\w+)/` + fileName)
	afterModule  = lazy.Regexp(`#.*|\sas\s+\S+?\b`)
)

// Used returns the toolbox's files that a text (code, a cell, a command) imports or runs,
// and those that they need in turn, by their paths in a workspace, such as toolbox/money.py.
func (b *Box) Used(text string) ([]reply.File, error) {
	var files []reply.File
	seen := map[string]bool{}
	for queue := mentions(fromAnywhere, typed.Text([]byte(text))); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		if info, err := os.Stat(b.Path(name)); err != nil || info.IsDir() {
			continue
		}
		source, err := ReadSource(b.Path(name))
		if err != nil {
			return nil, err
		}
		files = append(files, reply.File{Path: path.Join(folder, name), Content: source})
		queue = append(queue, needs(source)...)
	}
	slices.SortFunc(files, func(a, b reply.File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// IsLent reports whether a path of a workspace lies where Used puts its files.
func IsLent(path string) bool { return strings.HasPrefix(path, folder+"/") }

// needs returns the names of the files that a file of the toolbox refers to. They may not exist.
func needs(source string) []string {
	return append(mentions(fromAnywhere, source), mentions(fromSibling, source)...)
}

func mentions(pattern lazy.Pattern, text string) (files []string) {
	for _, match := range pattern().FindAllStringSubmatch(comment().ReplaceAllString(text, ""), -1) {
		if match[3] != "" {
			files = append(files, strings.TrimRight(match[3], "."))
		}
		for _, name := range notInModule().Split(afterModule().ReplaceAllString(match[1]+match[2], " "), -1) {
			if name != "" {
				files = append(files, name+".py")
			}
		}
	}
	return files
}
