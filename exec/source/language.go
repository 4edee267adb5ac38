package source

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Layout says how a language sets its statements apart.
type Layout uint8

// The layouts.
const (
	Data   Layout = iota // prose, markup or configuration, which has none
	Lines                // one on each line
	Braces               // as in C
)

// The names of the languages that have rules of their own. All names are chroma's.
const (
	Python     = "Python"
	Go         = "Go"
	JavaScript = "JavaScript"
	TypeScript = "TypeScript"
	C          = "C"
	CPlusPlus  = "C++"
	CSharp     = "C#"
	Java       = "Java"
	Rust       = "Rust"
	Bash       = "Bash"
	JSON       = "JSON"
)

// Language is the little that must be known of one.
type Language struct {
	Name     string // "" if unknown
	Layout   Layout
	Compiled bool // its types are checked, and its statements are all in functions

	semicolons bool // a line end ends no statement
	jsx        bool
	lexer      chroma.Lexer // nil where the scanner reads it unaided, which is many times faster
}

// IsScript is true of JavaScript and TypeScript.
func (l Language) IsScript() bool { return l.Name == JavaScript || l.Name == TypeScript }

// IsTyped reports whether a value of the wrong type fails the build.
func (l Language) IsTyped() bool { return l.Compiled || l.Name == TypeScript }

// LanguageOf goes by a file's name or, if that has no extension, by its first line.
func LanguageOf(file, text string) Language {
	file = strings.ToLower(path.Base(file))
	extension := path.Ext(file)
	if first, _, _ := strings.Cut(text, "\n"); extension == "" && strings.HasPrefix(first, "#!") {
		extension = extensionOfScript(first)
	}
	compiled := func(name string) Language {
		return Language{Name: name, Layout: Braces, Compiled: true, semicolons: true}
	}
	switch extension {
	case ".py", ".pyw":
		return Language{Name: Python, Layout: Lines}
	case ".js", ".mjs", ".cjs", ".jsx":
		return Language{Name: JavaScript, Layout: Braces, jsx: true}
	case ".ts", ".mts", ".cts", ".tsx":
		return Language{Name: TypeScript, Layout: Braces, jsx: extension == ".tsx"}
	case ".go":
		return compiled(Go)
	case ".c", ".h":
		return compiled(C)
	case ".cc", ".cpp", ".cxx", ".hh", ".hpp":
		return compiled(CPlusPlus)
	case ".java":
		return compiled(Java)
	case ".rs":
		return compiled(Rust)
	case ".json", ".ipynb":
		return Language{Name: JSON}
	case ".md", ".markdown", ".rst", ".mod", ".sum", ".lock":
		return Language{}
	}
	return languageOfLexer(cmp.Or(lexersByFile()[file], lexersByFile()["*"+extension]))
}

func extensionOfScript(firstLine string) string {
	for _, known := range [][2]string{{"python", ".py"}, {"node", ".js"}, {"ruby", ".rb"}, {"perl", ".pl"}, {"sh", ".sh"}} {
		if strings.Contains(firstLine, known[0]) {
			return known[1]
		}
	}
	return ""
}

func languageOfLexer(lexer chroma.Lexer) Language {
	if lexer == nil || lexer.Config().Name == "plaintext" {
		return Language{}
	}
	l := Language{Name: lexer.Config().Name, Layout: Lines, lexer: lexer}
	switch name := strings.ReplaceAll(l.Name, " ", "_"); {
	case Among(name, "C# Dart D Objective-C Solidity Vala Zig GLSL HLSL Arduino"):
		l.Layout, l.Compiled, l.semicolons = Braces, true, true
	case Among(name, "Kotlin Swift Scala"):
		l.Layout, l.Compiled = Braces, true
	case Among(name, "PHP PHTML Perl"):
		l.Layout, l.semicolons = Braces, true
	case Among(name, "Groovy"):
		l.Layout = Braces
	case Among(name, "YAML TOML INI XML HTML CSS SCSS Sass Stylus CSV properties Docker Makefile CMake Meson TeX Typst Groff Diff "+
		"Org_Mode Gettext BibTeX DTD GraphQL Protocol_Buffer Thrift HCL Terraform KDL SYSTEMD Desktop_file ApacheConf "+
		"Nginx_configuration_file Django/Jinja Handlebars Twig Go_Template Go_HTML_Template Gherkin"):
		l.Layout = Data
	}
	return l
}

// lexersByFile has lower-case file names and "*.ext" as keys. Chroma's own search tries every glob, which takes 5 to 10 ms.
var lexersByFile = sync.OnceValue(func() map[string]chroma.Lexer {
	known := map[string]chroma.Lexer{}
	priority := func(l chroma.Lexer) float32 { return cmp.Or(l.Config().Priority, 1) }
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		for _, pattern := range lexer.Config().Filenames {
			pattern = strings.ToLower(pattern)
			if rival := known[pattern]; rival == nil || priority(lexer) > priority(rival) {
				known[pattern] = lexer
			}
		}
	}
	return known
})
