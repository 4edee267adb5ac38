package harness

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"path/filepath"
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

// junitCase is a testcase element.
type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr"`
	Status  string       `xml:"status,attr"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (d *junitDetail) line() string { return firstLine(cmp.Or(d.Message, d.Text, d.Type)) }

// junitCases returns those before any fault, at whatever depth they lie.
func junitCases(text string) (cases []junitCase, whole bool) {
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(withoutControls, text)))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Strict = false
	for len(cases) < 2*maxTests {
		token, err := decoder.Token()
		if err != nil {
			return cases, errors.Is(err, io.EOF)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "testcase" {
			var c junitCase
			if decoder.DecodeElement(&c, &start) != nil {
				break
			}
			cases = append(cases, c)
		}
	}
	return cases, false
}

// withoutControls drops what XML forbids, and runners copy from a test's output all the same.
func withoutControls(c rune) rune {
	if c < ' ' && c != '\n' && c != '\t' {
		return -1
	}
	return c
}

// result leaves the name and the cause to the caller.
func (c junitCase) result() verdict.Test {
	switch detail := cmp.Or(c.Failure, c.Error); {
	case detail != nil:
		return verdict.Test{Status: verdict.Failed, Message: detail.line()}
	case c.Skipped != nil:
		return verdict.Test{Status: verdict.Skipped, Message: c.Skipped.line()}
	case c.Status == "disabled" || c.Status == "notrun" || c.Status == "skipped":
		return verdict.Test{Status: verdict.Skipped}
	}
	return verdict.Test{Status: verdict.Passed}
}

// readJUnit reads the report at a path in the workspace.
func (c Check) readJUnit(r *report, reportPath, text string) {
	cases, whole := junitCases(text)
	r.partial = r.partial || !whole
	files := map[string]string{}
	for _, one := range cases {
		test := one.result()
		if test.Name = strings.TrimSuffix(one.Name, "()"); one.Class != "" && one.Class != one.Name {
			test.Name = one.Class + "." + test.Name
		}
		key := one.File + "\n" + one.Class
		if _, isKnown := files[key]; !isKnown {
			files[key] = c.fileOfCase(reportPath, one)
		}
		if test.File = files[key]; test.Status == verdict.Failed {
			test.Cause = c.causeOfCase(one)
		}
		r.tests = append(r.tests, test)
	}
}

// fileOfCase looks in the folders above the report, where Maven and Gradle keep a module's tests too.
func (c Check) fileOfCase(reportPath string, one junitCase) string {
	class, _, _ := strings.Cut(strings.ReplaceAll(one.Class, ".", "/"), "$")
	for folder := path.Dir(reportPath); ; folder = path.Dir(folder) {
		for _, name := range []string{one.File, "src/test/java/" + class + ".java", "src/test/kotlin/" + class + ".kt"} {
			if !filepath.IsLocal(name) {
				continue
			}
			if _, exists := c.Read(path.Join(folder, name)); exists {
				return path.Join(folder, name)
			}
		}
		if folder == path.Dir(folder) {
			return ""
		}
	}
}

var (
	exceptionName = lazy.Regexp(`^[\w.$:\\]*(?:Error|Exception)\b`)
	assertionType = lazy.Regexp(`(?i)assert|comparison|expect|opentest4j|verification|wanted|^(?:test(?:code)?)?fail(?:ure|ed)?$`)
	setUpType     = lazy.Regexp(`NoClassDefFound|ClassNotFound|NoSuch(?:Method|Field)|Initializer|ParameterResolution|(?:Import|ModuleNotFound|Syntax|Name|Attribute|Load|NoMethod|Reference)Error`)
	javaFrame     = lazy.Regexp(`(?m)^\s+at (?:\S*/)?([\w.$<>]+)\((\w+\.\w+):\d+\)`)
	javaLibrary   = lazy.Regexp(`^(?:javax?|jdk|sun|kotlin|scala|junit|org\.(?:junit|opentest4j|assertj|hamcrest|testng|mockito|gradle|apache\.maven)|com\.google\.common)\.`)
)

func (c Check) causeOfCase(one junitCase) verdict.Cause {
	detail := cmp.Or(one.Failure, one.Error)
	kind := cmp.Or(detail.Type, exceptionName().FindString(detail.line()))
	isAssertion := one.Failure != nil && (kind == "" || assertionType().MatchString(kind))
	if setUpType().MatchString(kind) || kind == "" && !isAssertion {
		return verdict.SetUp
	}
	for _, m := range javaFrame().FindAllStringSubmatch(detail.Text, 100) {
		if javaLibrary().MatchString(m[1]) {
			continue
		}
		if !c.isTest(m[2]) && !strings.HasPrefix(m[1], one.Class+".") {
			return verdict.Crash
		}
		if !isAssertion {
			return verdict.SetUp
		}
		break
	}
	if isAssertion {
		return verdict.Assertion
	}
	return verdict.Crash
}
