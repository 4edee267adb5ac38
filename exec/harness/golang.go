package harness

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

var (
	goName     = lazy.Regexp(`^[^: ]*?\.((?:Test|Example|Fuzz)[\pL\pN_]*)(?:/|$)`)
	goFunction = lazy.Regexp(`(?m)^func ((?:Test|Example|Fuzz)[\pL\pN_]*)\(`)
	goModule   = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)
	goUnbuilt  = lazy.Regexp(`^FAIL\s+(\S+) \[(\w+ failed)\]`)
	goPanic    = lazy.Regexp(`(?m)^(?:panic|fatal error): .*`)
	goFrame    = lazy.Regexp(`(?m)^\t(/.*\.go):\d+`)
	goChatter  = lazy.Regexp(`^\s*(?:=== [A-Z]+ |--- [A-Z]+: |FAIL\b|PASS$|# |exit status)`)
	goLog      = lazy.Regexp(`(?m)^\s+\S+\.go:\d+: (.*)`)
)

// goPattern is the argument of -run for the tests among names.
func goPattern(names []string) string {
	var functions []string
	for _, name := range names {
		if m := goName().FindStringSubmatch(name); m != nil {
			functions = append(functions, m[1])
		}
	}
	if len(functions) == 0 {
		return ""
	}
	slices.Sort(functions)
	return strings.Join(slices.Compact(functions), "|") + "\n"
}

// goEvent is a line of `go test -json`.
type goEvent struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
}

// goPackage is what one package's events have told so far.
type goPackage struct {
	outputs map[string]*strings.Builder // by test, and "" for its own
	running []string
	failed  []verdict.Test
	files   map[string]string // by function
}

func (p *goPackage) outputOf(test string) *strings.Builder {
	if p.outputs[test] == nil {
		p.outputs[test] = &strings.Builder{}
	}
	return p.outputs[test]
}

func (l *log) readGo(r *report, text string) {
	packages, names := map[string]*goPackage{}, []string{}
	for line := range strings.Lines(text) {
		var e goEvent
		if m := goUnbuilt().FindStringSubmatch(line); m != nil { // before Go 1.24
			e = goEvent{Action: "fail", Package: m[1], FailedBuild: m[1]}
		} else if json.Unmarshal([]byte(line), &e) != nil {
			continue
		}
		name := cmp.Or(e.Package, e.ImportPath)
		if packages[name] == nil {
			packages[name], names = &goPackage{outputs: map[string]*strings.Builder{}}, append(names, name)
		}
		if built := packages[e.FailedBuild]; e.FailedBuild != "" && built != nil {
			e.Output = built.outputOf("").String()
		}
		l.applyGo(r, packages[name], e)
	}
	for _, name := range names {
		for _, test := range packages[name].running {
			r.running = append(r.running, l.goTest(r, packages[name], name, test))
		}
	}
}

func (l *log) applyGo(r *report, p *goPackage, e goEvent) {
	switch e.Action {
	case "output", "build-output":
		if !goChatter().MatchString(e.Output) {
			p.outputOf(e.Test).WriteString(e.Output)
		}
		return
	case "run", "cont":
		p.running = append(p.running, e.Test)
		return
	case "pause", "pass", "skip", "fail":
		if at := slices.Index(p.running, e.Test); at >= 0 {
			p.running = slices.Delete(p.running, at, at+1)
		}
	}
	output := p.outputOf(e.Test).String()
	if e.Test == "" {
		if e.Action == "fail" {
			l.failGoPackage(r, p, e, output)
		}
		return
	}
	test := l.goTest(r, p, e.Package, e.Test)
	switch e.Action {
	case "pass":
		test.Status = verdict.Passed
	case "skip":
		test.Status, test.Message = verdict.Skipped, goMessage(output)
	case "fail":
		test.Status = verdict.Failed
		test.Cause, test.Message = l.goFailure(output)
		l.relateGo(r, p, &test, output)
		p.failed = append(p.failed, test)
	default:
		return
	}
	delete(p.outputs, e.Test)
	r.tests = append(r.tests, test)
}

// relateGo gives a test the failure of its last subtest, and a subtest the panic that Go prints under its parent.
func (l *log) relateGo(r *report, p *goPackage, test *verdict.Test, output string) {
	panicked := goPanic().MatchString(output)
	r.partial = r.partial || panicked
	if len(p.failed) == 0 {
		return
	}
	last := p.failed[len(p.failed)-1]
	if !strings.HasPrefix(last.Name, test.Name+"/") {
		return
	}
	if !panicked {
		test.Cause, test.Message = last.Cause, cmp.Or(last.Message, test.Message)
		return
	}
	for i := len(r.tests) - 1; i >= 0 && strings.HasPrefix(r.tests[i].Name, test.Name+"/"); i-- {
		if sub := &r.tests[i]; sub.Status == verdict.Failed && sub.Message == "" {
			sub.Cause, sub.Message = test.Cause, test.Message
		}
	}
}

func (l *log) failGoPackage(r *report, p *goPackage, e goEvent, output string) {
	for _, name := range p.running { // the program ended beneath them
		test := l.goTest(r, p, e.Package, name)
		test.Status, test.Cause = verdict.Failed, verdict.Crash
		test.Message = cmp.Or(goPanic().FindString(p.outputOf(name).String()+output), "the program ended during this test")
		r.tests, p.failed, r.partial = append(r.tests, test), append(p.failed, test), true
	}
	if p.running = nil; len(p.failed) == 0 {
		r.tests = append(r.tests, failedTest(e.Package, verdict.SetUp, cmp.Or(firstLine(e.Output+output), "it did not build or start")))
		// A package that does not build has no other result, but one that lacks a module says nothing of the code.
		r.partial = r.partial || e.FailedBuild == "" || strings.Contains(e.Output, "module")
	}
}

func (l *log) goFailure(output string) (verdict.Cause, string) {
	at := goPanic().FindStringIndex(output)
	if at == nil {
		return verdict.Assertion, goMessage(output)
	}
	var frames []string
	for _, m := range goFrame().FindAllStringSubmatch(output[at[0]:], 100) {
		frames = append(frames, m[1])
	}
	slices.Reverse(frames)
	return l.causeOf("", "", frames), output[at[0]:at[1]]
}

func goMessage(output string) string {
	if logged := goLog().FindAllStringSubmatch(output, -1); len(logged) > 0 && logged[len(logged)-1][1] != "" {
		return logged[len(logged)-1][1]
	}
	return output[:min(len(output), 4*maxMessage)]
}

func (l *log) goTest(r *report, p *goPackage, importPath, name string) verdict.Test {
	if p.files == nil {
		p.files = map[string]string{}
		folder := l.goFolder(r.folder, importPath)
		for _, base := range l.List(folder) {
			if file := path.Join(folder, base); folder != "" && strings.HasSuffix(base, "_test.go") {
				source, _ := l.Read(file)
				for _, m := range goFunction().FindAllStringSubmatch(source, -1) {
					p.files[m[1]] = file
				}
			}
		}
	}
	function, _, _ := strings.Cut(name, "/")
	return verdict.Test{Name: importPath + "." + name, File: p.files[function]}
}

// goFolder returns where a package lies if it is in the module around a folder, or "".
func (l *log) goFolder(around, importPath string) string {
	for folder := around; folder != ""; folder = path.Dir(folder) {
		manifest, _ := l.Read(path.Join(folder, "go.mod"))
		if m := goModule().FindStringSubmatch(manifest); m != nil {
			if rest, ok := strings.CutPrefix(importPath+"/", m[1]+"/"); ok {
				return path.Join(folder, rest)
			}
		}
		if folder == path.Dir(folder) {
			break
		}
	}
	return ""
}
