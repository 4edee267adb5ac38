package locale

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// notForPeople is code whose errors only a model, a test or a maintainer reads.
var notForPeople = regexp.MustCompile(`^(bench|exec/profile|cmd/teamtui/stories|internal/(scripted|screenshot|shelltest|keyring/keyringtest))/|^(themes/names|internal/locale/catalogue)\.go`)

// addErrors takes in the errors that are not made by this package's Errorf, and so reach Stored as English.
func (s *source) addErrors(path string, file *ast.File) {
	var function string
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			function = file.Name.Name + "." + node.Name.Name
		case *ast.ReturnStmt:
			if len(node.Results) == 1 {
				s.returned[function] = append(s.returned[function], formatOf(node.Results[0]))
			}
		case *ast.CallExpr:
			if name := called(node, file.Name.Name); name != "errors.New" && name != "fmt.Errorf" || notForPeople.MatchString(path) {
				break
			}
			s.errors[path] = append(s.errors[path], formatOf(node.Args[0]))
			if wording, isCall := node.Args[0].(*ast.CallExpr); isCall && strings.HasPrefix(called(wording, ""), "brief.") {
				s.errors[path] = append(s.errors[path], called(wording, ""))
			}
		}
		return true
	})
}

// formatOf has %s for whatever is not known before the program runs.
func formatOf(text ast.Expr) string {
	if known, isLiteral := literal(text); isLiteral {
		return known
	}
	if sum, isSum := text.(*ast.BinaryExpr); isSum && sum.Op == token.ADD {
		return formatOf(sum.X) + formatOf(sum.Y)
	}
	if call, isCall := text.(*ast.CallExpr); isCall && called(call, "") == "fmt.Sprintf" {
		return formatOf(call.Args[0])
	}
	return "%s"
}

// Each error is filled in and translated. It passes if it reads as Chinese, with no two English words in a row outside backticks.
func TestEveryErrorHasATranslation(t *testing.T) {
	speak(t, "zh")
	s := readSource(t)
	verb, code := regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z]`), regexp.MustCompile("```\\w+( \\w+)?|`[^`]*`")
	phrase, han := regexp.MustCompile(`[A-Za-z]{2,},? [a-z]{2,}`), regexp.MustCompile(`\p{Han}`)
	hasWords := regexp.MustCompile(`[a-z]{2,} [a-z]|^[a-z]{4,}`)
	for _, path := range slices.Sorted(maps.Keys(s.errors)) {
		formats := s.errors[path]
		for _, function := range formats {
			formats = append(formats, s.returned[function]...)
		}
		for format := range strings.SplitSeq(strings.Join(formats, "\n"), "\n") {
			sample := verb.ReplaceAllStringFunc(format, func(found string) string {
				if strings.HasSuffix(found, "q") {
					return `"7"`
				}
				return "7"
			})
			got := Stored(sample)
			if s.returned[format] == nil && hasWords.MatchString(sample) && (!han.MatchString(got) || phrase.MatchString(code.ReplaceAllString(got, "|"))) {
				t.Errorf("%s needs this in a file of zh/stored/:\n  %q: \"\",", path, format)
			}
		}
	}
}
