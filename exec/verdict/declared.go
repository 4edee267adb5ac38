package verdict

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Declaration is a test as its source file has it.
type Declaration struct {
	Name string // of its function, or its title
	File string
	Line int
	Text string // its source, with the comments and decorators right above it

	alias string // another name under which a runner may report it
	// isUncalled marks a function that nothing would call if its file ran as a script.
	isUncalled bool
	isHidden   bool // by a later one of its name
}

// Declared lists the tests that a file surely declares. One whose name is made at run time is left out.
func Declared(file, source string) []Declaration {
	var found []span
	switch base := path.Base(file); path.Ext(base) {
	case ".py":
		if strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py") || strings.HasSuffix(base, "_tests.py") {
			found = pythonTests(codeOf(source, python))
		}
	case ".go":
		if strings.HasSuffix(base, "_test.go") {
			found = functions(goTest, codeOf(source, golang))
		}
	case ".rs":
		found = functions(rustTest, codeOf(source, rust))
	case ".java", ".kt":
		found = junitTests(source, codeOf(source, java))
	case ".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts":
		found = titledTests(source, codeOf(source, javaScript))
	case ".bats":
		found = batsTests(source)
	}
	var declarations []Declaration
	line, counted, isUncalled := 1, 0, uncalledIn(file, source)
	for _, s := range found {
		line, counted = line+strings.Count(source[counted:s.at], "\n"), s.at
		text := source[withComments(source, s.from):lineEnd(source, s.to)]
		declarations = append(declarations, Declaration{Name: s.name, File: file, Line: line, Text: text, alias: s.alias, isUncalled: isUncalled(s), isHidden: s.isHidden})
	}
	return declarations
}

var findsItsTests = lazy.Regexp(`\b(?:globals|locals|vars|dir|getmembers|getattr|__dict__|unittest\.main|pytest\.main)\b`)

// uncalledIn knows only of Python's functions, which are tests by their names alone.
func uncalledIn(file, source string) func(span) bool {
	if path.Ext(file) != ".py" || findsItsTests().MatchString(source) {
		return func(span) bool { return false }
	}
	uses := countWords(source)
	return func(s span) bool { return uses[s.name] == 1 && s.from == s.at } // a decorator may register it
}

// Matches reports whether t is a result of the declared test, or of one of its cases.
// A file that runs as a script is one test, which stands for all that it declares and calls.
func (d Declaration) Matches(t Test) bool {
	if d.isHidden {
		return false
	}
	if t.File != "" && stem(t.File) != stem(d.File) { // it may have been compiled into another folder
		return false
	}
	if t.Script {
		return t.File != "" && !d.isUncalled
	}
	if isTitle := !slices.Contains([]string{".py", ".go", ".rs", ".java", ".kt"}, path.Ext(d.File)); isTitle {
		return holds(t.Name, d.Name, []string{" > "}, []string{" > ", " #"})
	}
	before, after := []string{"::", ".", " > "}, []string{"[", "(", "/", " "}
	return holds(t.Name, d.Name, before, after) || d.alias != "" && holds(t.Name, d.alias, before, after)
}

// holds reports whether part is in name, with one of the given separators or nothing on each side.
func holds(name, part string, before, after []string) bool {
	borders := func(rest string, has func(string, string) bool, separators []string) bool {
		for _, separator := range separators {
			if has(rest, separator) {
				return true
			}
		}
		return rest == ""
	}
	for at := 0; at <= len(name); at++ {
		next := strings.Index(name[at:], part)
		if next < 0 {
			break
		}
		if at += next; borders(name[:at], strings.HasSuffix, before) && borders(name[at+len(part):], strings.HasPrefix, after) {
			return true
		}
	}
	return false
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// span is a declaration by its offsets: at is that of its name.
type span struct {
	name, alias  string
	from, at, to int
	isHidden     bool
}

var leadsIn = lazy.Regexp(`^[ \t]*(?:#|//|/?\*|@\w[\w.]*\s*(?:\(.*)?$)`)

// withComments returns the start of the comments and annotations that lie right above an offset.
func withComments(source string, at int) int {
	at = lineStart(source, at)
	for at > 0 {
		above := lineStart(source, at-1)
		if line := source[above : at-1]; !leadsIn().MatchString(line) || strings.HasPrefix(line, "#!") || strings.HasSuffix(line, "}") && strings.Contains(line, "test") {
			break
		}
		at = above
	}
	return at
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}
