package project

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

// folder is the part of a repository that one manifest governs.
type folder struct {
	files   []string // sorted
	sources []string // those of the files that are in the manifest's language
	read    func(path string) (string, bool)
	isSub   bool // it is not the workspace itself
}

func (f folder) has(file string) bool {
	_, found := slices.BinarySearch(f.files, file)
	return found
}

func (f folder) text(file string) string {
	text, _ := f.read(file)
	return strings.TrimPrefix(text, "\ufeff")
}

func matching(files []string, pattern lazy.Pattern) (found []string) {
	for _, file := range files {
		if pattern().MatchString(file) {
			found = append(found, file)
		}
	}
	return found
}

func (f folder) sub(dir string, extensions []string) folder {
	sub := folder{isSub: dir != "", read: func(file string) (string, bool) { return f.read(dir + file) }}
	if !sub.isSub {
		sub.files = f.files // which can be 100,000
	} else {
		first, _ := slices.BinarySearch(f.files, dir)
		for _, file := range f.files[first:] {
			rest, isInside := strings.CutPrefix(file, dir)
			if !isInside {
				break
			}
			sub.files = append(sub.files, rest)
		}
	}
	for _, file := range sub.files {
		if slices.Contains(extensions, path.Ext(file)) {
			sub.sources = append(sub.sources, file)
		}
	}
	return sub
}

// languages give each a manifest at the top or one folder down, source files and a test command.
var languages = []struct {
	manifest   lazy.Pattern
	extensions []string
	tests      func(folder) string
}{
	{manifest(`go\.mod`), []string{".go"}, goTests},
	{manifest(`Cargo\.toml`), []string{".rs"}, cargoTests},
	{manifest(`package\.json`), []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, packageTests},
	{manifest(`manage\.py|pyproject\.toml|setup\.py|pytest\.ini`), []string{".py"}, pythonTests},
	{manifest(`pom\.xml`), jvmExtensions, mavenTests},
	{manifest(`(?:build|settings)\.gradle(?:\.kts)?`), jvmExtensions, gradleTests},
}

func manifest(names string) lazy.Pattern {
	return lazy.Regexp(`^(?:[^/]+/)?(?:` + names + `)$`)
}

var (
	aside      = lazy.Regexp(`^(?:\.[^/]*|docs?|examples?|samples?|build|dist)/`)
	makeTarget = lazy.Regexp(`(?m)^(?:[\w-]+ +)*test(?: +[\w-]+)* *:(?:[^=]|$)`)
)

// Tests is the command that runs a repository's own tests, or "" when it has
// none. Of several languages with tests, it takes the one with the most files.
func Tests(files []string, read func(path string) (string, bool)) string {
	root := folder{files: ownFiles(files), read: read}
	shallow := slices.DeleteFunc(slices.Clone(root.files), func(file string) bool { return strings.Count(file, "/") > 1 })
	best, most := "", -1
	for _, language := range languages {
		for _, dir := range homes(matching(shallow, language.manifest)) {
			f := root.sub(dir, language.extensions)
			size := len(f.sources)
			if size <= most {
				continue
			}
			if command := language.tests(f); command != "" {
				if best, most = command, size; dir != "" {
					best = "cd " + script.Quote(path.Clean(dir)) + "\n" + command
				}
			}
		}
	}
	if best == "" && makeTarget().MatchString(root.text("GNUmakefile")+"\n"+root.text("Makefile")+"\n"+root.text("makefile")) {
		return "make -k test"
	}
	return best
}

// ownFiles sorts the files and leaves out examples, templates and other people's code. It judges each folder once, since patterns are slow.
func ownFiles(files []string) []string {
	isOthers := map[string]bool{}
	return slices.DeleteFunc(slices.Sorted(slices.Values(files)), func(file string) bool {
		dir, name := path.Split(file)
		if _, judged := isOthers[dir]; !judged {
			isOthers[dir] = foreign().MatchString(dir) || aside().MatchString(dir)
		}
		return isOthers[dir] || strings.Contains(name, "{{")
	})
}

// homes returns the folders that hold the manifests, or just the top if it has one or none has.
func homes(manifests []string) (dirs []string) {
	for _, file := range manifests {
		dir, _ := path.Split(file)
		if !script.IsTest(dir + "_") {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) == 0 || slices.Contains(dirs, "") {
		return []string{""}
	}
	return slices.Compact(dirs)
}

func goTests(f folder) string {
	if !f.has("go.mod") || !slices.ContainsFunc(f.sources, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		return ""
	}
	return "go test ./..."
}

var rustTest = lazy.Regexp("#\\[(?:\\w+::)*\\w*test\\b|#\\[cfg\\(test|//[/!] ```")

func cargoTests(f folder) string {
	tested := func(file string) bool { return rustTest().MatchString(f.text(file)) }
	if !f.has("Cargo.toml") || !slices.ContainsFunc(f.sources, tested) {
		return ""
	}
	return "cargo test --workspace --no-fail-fast"
}

var (
	placeholder = lazy.Regexp(`^\s*(?:(?:echo\b[^&;|]*|exit \d+|true|:)\s*(?:&&|;)?\s*)*$`)
	mochaBails  = lazy.Regexp(`\bmocha\b[^&;|]* (?:--bail|-b)\b[^&;|]*$`)
)

func packageTests(f folder) string {
	var pkg struct {
		Scripts        struct{ Test string }
		PackageManager string
	}
	if json.Unmarshal([]byte(f.text("package.json")), &pkg) != nil || placeholder().MatchString(pkg.Scripts.Test) {
		return ""
	}
	named, _, _ := strings.Cut(pkg.PackageManager, "@")
	uses := func(manager string, locks ...string) bool {
		return named == manager || named == "" && slices.ContainsFunc(locks, f.has)
	}
	command, separator := "npm test", " --"
	switch {
	case uses("pnpm", "pnpm-lock.yaml"):
		command, separator = "pnpm run test", ""
	case uses("yarn", "yarn.lock"):
		command, separator = "yarn test", ""
	case uses("bun", "bun.lock", "bun.lockb"):
		command, separator = "bun run test", ""
	}
	if mochaBails().MatchString(pkg.Scripts.Test) {
		command += separator + " --no-bail"
	}
	return "CI=1 " + command
}
