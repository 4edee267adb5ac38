package locale

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// foreignFile has the words of the system and of libraries.
const foreignFile = "zh/stored/foreign.json"

// source is the text in the product's code.
type source struct {
	literals map[string]bool
	wanted   map[string][]string // by file, the keys that it asks this package for
	errors   map[string][]string // by file, the formats of its other errors, or the functions that word them
	returned map[string][]string // by function, the formats of the texts that it returns
	early    []string            // calls that would run before Use
}

func readSource(t *testing.T) source {
	s := source{literals: map[string]bool{}, wanted: map[string][]string{}, errors: map[string][]string{}, returned: map[string][]string{}}
	root := filepath.Join("..", "..")
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			s.add(path[len(root)+1:], file)
			s.addErrors(path[len(root)+1:], file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	s.addFiles(t, root, "agents/team/*/*.yaml", `\btitle: ([^,}\n]+)|\b(?:goal|about): (.+)`, true)
	s.addFiles(t, root, "exec/kernel/python/*.py", `"(.+)"`, false)
	s.addFiles(t, root, "internal/demo/replies/*.md", `«([^»]*)»`, true)
	s.addFiles(t, root, "agents/team/*/*.yaml", `\bheadings: (.+)`, false)
	return s
}

// addFiles takes in the texts that an expression finds in files other than Go.
func (s *source) addFiles(t *testing.T, root, glob, expression string, areShown bool) {
	paths, _ := filepath.Glob(filepath.Join(root, glob))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(expression).FindAllStringSubmatch(string(data), -1) {
			text := strings.Join(found[1:], "")
			if s.literals[text] = true; areShown {
				s.wanted[glob] = append(s.wanted[glob], text)
			}
		}
	}
}

func (s *source) add(path string, file *ast.File) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if text, isLiteral := literal(node); isLiteral {
			s.literals[text] = true
		}
		call, isCall := node.(*ast.CallExpr)
		if !isCall {
			return true
		}
		name := called(call, file.Name.Name)
		var key string
		switch name {
		case "locale.T", "locale.F", "locale.Errorf":
			key, _ = literal(call.Args[0])
		case "notice.Define":
			key, _ = literal(call.Args[1])
		case "locale.Count", "phrase.Count", "notice.Count":
			if noun, isLiteral := literal(call.Args[1]); isLiteral {
				key = countKey(noun)
				s.literals[key], s.literals["1 "+noun] = true, true
			}
		}
		if key == "" || name == "phrase.Count" {
			return true
		}
		s.wanted[path] = append(s.wanted[path], key)
		if name != "locale.Errorf" && name != "notice.Define" && !slices.ContainsFunc(stack, isFunction) {
			s.early = append(s.early, fmt.Sprintf("%s: %s(%q)", path, name, key))
		}
		return true
	})
}

func isFunction(node ast.Node) bool {
	_, declared := node.(*ast.FuncDecl)
	_, anonymous := node.(*ast.FuncLit)
	return declared || anonymous
}

func called(call *ast.CallExpr, within string) string {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return within + "." + function.Name
	case *ast.SelectorExpr:
		return fmt.Sprint(function.X, ".", function.Sel)
	}
	return ""
}

// literal reads a string, or several joined by +.
func literal(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(node.Value)
		return text, err == nil && node.Kind == token.STRING
	case *ast.BinaryExpr:
		left, leftIs := literal(node.X)
		right, rightIs := literal(node.Y)
		if node.Op == token.ADD && leftIs && rightIs {
			return left + right, true
		}
	}
	return "", false
}

func TestTranslationsFollowTheSource(t *testing.T) {
	s := readSource(t)
	for _, path := range slices.Sorted(maps.Keys(s.wanted)) {
		var missing []string
		for _, key := range s.wanted[path] {
			if line := fmt.Sprintf("  %q: \"\",", key); chinese().texts[key] == "" && !slices.Contains(missing, line) {
				missing = append(missing, line)
			}
		}
		if len(missing) > 0 {
			t.Errorf("%s needs these in a file of zh/:\n%s", path, strings.Join(missing, "\n"))
		}
	}
	for _, call := range s.early {
		t.Errorf("%s runs before the language is known: move it into a function", call)
	}
	for name, texts := range read(shownFiles) {
		for key := range texts {
			if !s.literals[key] {
				t.Errorf("%s: the source no longer has %q", name, key)
			}
		}
	}
	s.checkStored(t)
}

// checkStored looks in the source for the words of each key that Stored matches.
func (s source) checkStored(t *testing.T) {
	everything := strings.Join(slices.Collect(maps.Keys(s.literals)), "\n")
	for name, texts := range read(storedFiles) {
		for key := range texts {
			for _, words := range newPattern(key, "").words {
				// A sentence may be put together from its clauses.
				for _, clause := range strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(":.,;()*", r) }) {
					if name != foreignFile && !strings.Contains(everything, strings.TrimSpace(clause)) {
						t.Errorf("%s: the source no longer has the words %q of %q", name, clause, key)
					}
				}
			}
		}
	}
}

// verbs lists how a format prints each argument, as in "2:s".
func verbs(format string) []string {
	var found []string
	next := 1
	for _, match := range regexp.MustCompile(`%([-+#0-9.]*)(?:\[(\d+)\])?([a-zA-Z%])`).FindAllStringSubmatch(format, -1) {
		if match[3] == "%" {
			continue
		}
		if match[2] != "" {
			next, _ = strconv.Atoi(match[2])
		}
		found = append(found, fmt.Sprintf("%d:%s%s", next, match[1], match[3]))
		next++
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestTranslationsAgreeAndKeepTheirVerbs(t *testing.T) {
	all, first := read(shownFiles), map[string]string{}
	maps.Copy(all, read(storedFiles))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for key, translation := range all[name] {
			if other, seen := first[key]; !seen {
				first[key] = name
			} else if all[other][key] != translation {
				t.Errorf("%q is %q in %s, but %q in %s", key, all[other][key], other, translation, name)
			}
			if translation == "" || !slices.Equal(verbs(key), verbs(translation)) {
				t.Errorf("%s: %q takes %v, but %q takes %v", name, key, verbs(key), translation, verbs(translation))
			}
		}
	}
}
