package checks

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
)

// noteWritten finds the session's tests in a check's report.
func (s session) noteWritten(work engine.Execute, outcome *record.Outcome) {
	files, _ := work.Detail.(testFiles)
	if len(files) == 0 {
		return
	}
	results := verdict.NewIndex(outcome.Verdict.Tests)
	digest := sha256.New()
	for _, change := range files {
		text, _ := s.Read(change.Path)
		if script.IsTest(change.Path) {
			digest.Write([]byte(text))
		}
		old, wasNamed := map[string]bool{}, map[string]bool{}
		for _, test := range verdict.Declared(change.Path, change.Before) {
			old[test.Text], wasNamed[test.Name] = true, true
		}
		isDeclared := map[string]bool{}
		for _, test := range verdict.Declared(change.Path, text) {
			names := results.ResultsOf(test)
			for _, name := range names {
				isDeclared[name] = true
			}
			if old[test.Text] {
				continue
			}
			written := record.WrittenTest{File: change.Path, Name: test.Name, Line: test.Line, IsNew: !wasNamed[test.Name], Criteria: reply.Mentioned(test.Text)}
			written.Results = names
			outcome.Written = append(outcome.Written, written)
		}
		if len(isDeclared) > 0 { // or all the check's tests count as written
			outcome.Written = append(outcome.Written, namedAtRunTime(change, text, outcome.Verdict.Tests, isDeclared)...)
		}
	}
	outcome.Tests = hex.EncodeToString(digest.Sum(nil)[:8])
}

// namedAtRunTime finds a file's tests, such as those of test.each, by a criterion in their names that its new lines name too.
func namedAtRunTime(change patch.Change, text string, results []verdict.Test, isDeclared map[string]bool) (written []record.WrittenTest) {
	isOld, lineOf := map[string]bool{}, map[string]int{}
	for line := range strings.Lines(change.Before) {
		isOld[line] = true
	}
	for i, line := range slices.Collect(strings.Lines(text)) {
		for _, id := range reply.Mentioned(line) {
			if !isOld[line] && lineOf[id] == 0 {
				lineOf[id] = i + 1
			}
		}
	}
	for _, test := range results {
		if test.Script || isDeclared[test.Name] || path.Base(test.File) != path.Base(change.Path) {
			continue
		}
		if ids := reply.Mentioned(test.Name); len(ids) > 0 && lineOf[ids[0]] > 0 {
			written = append(written, record.WrittenTest{File: change.Path, Name: test.Name, Line: lineOf[ids[0]], IsNew: true, Results: []string{test.Name}})
		}
	}
	return written
}
