package harness

import (
	"path"
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

var batsStatus = lazy.Regexp(`failed with status 12[67]\b|\b(?:setup|teardown)_(?:file|suite)\b`)

func (l *log) readBats(r *report, text string) {
	cases, _ := junitCases(text)
	files := map[string]string{}
	for _, one := range cases {
		if _, isKnown := files[one.Class]; !isKnown {
			files[one.Class] = l.batsFile(r, one.Class)
		}
		test := one.result()
		if test.File, test.Name = files[one.Class], one.Class+" > "+one.Name; test.File != "" {
			test.Name = test.File + " > " + one.Name
		}
		if test.Status == verdict.Failed && one.Failure != nil {
			test.Cause, test.Message = causeOfExit(1, one.Failure.Text), phrase.OneLine(one.Failure.Text)
			if batsStatus().MatchString(one.Failure.Text) || one.Name == "bats-gather-tests" {
				test.Cause = verdict.SetUp
			}
		}
		r.tests = append(r.tests, test)
	}
}

// batsFile finds a file that the report names from the first argument's folder.
func (l *log) batsFile(r *report, name string) string {
	candidates := []string{path.Join(r.folder, name), l.relative(name)}
	for _, argument := range r.paths {
		if argument = path.Join(r.folder, argument); strings.HasSuffix(argument, ".bats") {
			argument = path.Dir(argument)
		}
		candidates = append([]string{path.Join(argument, name)}, candidates...)
	}
	for _, file := range candidates {
		if _, exists := l.Read(file); exists {
			return file
		}
	}
	return ""
}
