package stories

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"teamtui/internal/scripted"
)

// filler makes a shell script as long as a usual source file, in lines that can be looked for.
func filler(name string) string {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "# this is line %d of the file %s\n", i+1, name)
	}
	return text.String()
}

var (
	longGoodCode = file("greet.sh", filler("greet")+"echo hello\n")
	longBadCode  = file("greet.sh", filler("greet")+"echo goodbye\n")
	longTests    = file("test_greet.sh", filler("test")+"sh greet.sh | grep hello\n") + check("sh test_greet.sh")
)

const askingReview = "## Findings\nIt does not smile: `echo hello`\n## Verdict\nchanges"

func afterReading(path string, texts ...string) []scripted.Reply {
	return append([]scripted.Reply{{Calls: []scripted.Call{{Name: "read_file", Arguments: `{"path":"` + path + `"}`}}}}, says(texts...)...)
}

func TestAOneFileTaskSendsUnder32000Characters(t *testing.T) {
	for name, isEmpty := range map[string]bool{"in an empty folder": true, "in a project": false} {
		t.Run(name, func(t *testing.T) {
			script := scripted.Script{"code": says(longGoodCode), "tests": says(longTests)}
			if !isEmpty {
				script["code"], script["tests"] = afterReading("notes.txt", longGoodCode), afterReading("notes.txt", longTests)
			}
			w := newWorld(t, script)
			if !isEmpty {
				w.write("notes.txt", "Be kind.\n")
			}
			w.unattended(0, "greet me")
			sent := 0
			for _, request := range w.model.Requests() {
				sent += utf8.RuneCount(request.Body)
				contains(t, string(request.Body), `"name":"read_file"`)
			}
			if t.Logf("sent %d characters", sent); sent >= 32000 {
				t.Fail()
			}
		})
	}
}

// breaks lists the steps whose request does not start with their role's previous one, tools included.
func (w *world) breaks() (steps []string) {
	previous := map[string]string{}
	for _, request := range w.model.Requests() {
		if !strings.HasPrefix(request.Prompt, previous[request.Role]) {
			steps = append(steps, request.Step)
		}
		previous[request.Role] = request.Prompt
	}
	slices.Sort(steps)
	return steps
}

// correctedJob has a rejection, an edit, a restart, a failed check and a review that asks for changes.
func correctedJob(t *testing.T, prepare func(*world)) *world {
	w := newWorld(t, scripted.Script{
		"code": says(badCode), "fix": says(goodCode, file("greet.sh", "echo hello ':)'\n")), "review": says(askingReview, passingReview),
	})
	prepare(w)
	r := w.start("greet me")
	r.decide(r.gate("spec"), "reject", "say who is greeted")
	r.decide(r.gate("spec"), "edit", strings.Replace(spec, "Greet.", "Greet the world.", 1))
	r.decide(r.gate("tests"), "reject", "test it twice")
	r.gate("tests")
	r.gate("code")
	r.ends(3)
	w.unattended(0, "--resume", "last")
	w.called("fix", 2)
	return w
}

func followUp(t *testing.T, w *world, request string) {
	r := w.start("--gates", "none", "--resume", "last")
	r.approve("accept")
	r.ends(0)
	w.unattended(0, "--resume", "last", request)
	contains(t, w.called("spec", 3)[2].Last(), request)
}

func TestEachRolesRequestsOnlyGrowAtTheirEnd(t *testing.T) {
	w := correctedJob(t, func(w *world) { w.write("notes.txt", "Be kind.\n") })
	followUp(t, w, "greet me again")
	same(t, w.breaks())
}

func TestInANewProjectRequestsOnlyGrowAtTheirEndToo(t *testing.T) {
	w := correctedJob(t, func(*world) {})
	followUp(t, w, "greet me again")
	same(t, w.breaks())
}

func TestAFixSendsTheFailureAndWhatChanged(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"code": says(longBadCode + file("other.sh", filler("other"))), "tests": says(longTests), "review": says(askingReview, passingReview),
		"fix": says(strings.Replace(longBadCode, "goodbye", "hullo", 1), longGoodCode, strings.Replace(longGoodCode, "hello", "hello ':)'", 1)),
	})
	w.unattended(0, "greet me")
	fixes := w.called("fix", 3)
	contains(t, fixes[0].Last(), "$ sh test_greet.sh", "of the file test")
	lacks(t, fixes[0].Last(), "of the file greet", "of the file other", "it prints hello")
	contains(t, fixes[1].Last(), "$ sh test_greet.sh")
	contains(t, fixes[2].Last(), "It does not smile")
	lacks(t, fixes[1].Last()+fixes[2].Last(), "of the file", "it prints hello")
	again := w.called("review", 2)[1].Last()
	contains(t, again, "-echo hello\n+echo hello ':)'")
	lacks(t, again, "line 1 of the file", "it prints hello")
}

func TestAFixAfterTasksSendsOnlyTheFilesThatTheFailureNames(t *testing.T) {
	script := manyTasks(10, nil)
	for i := 2; i <= 10; i++ {
		script[fmt.Sprint("T", i)] = says(file(fmt.Sprintf("part%d.txt", i), filler(fmt.Sprint("part", i))))
	}
	script["T1"] = says(longBadCode)
	script["tests"] = says(file("test_greet.sh", "echo 'part2 ... ok'\nsh greet.sh | grep hello || { echo 'FAIL: test_greet, at part3.txt:1'; exit 1; }\n") + check("sh test_greet.sh"))
	script["fix"] = afterReading("part4.txt", longGoodCode)
	w := newWorld(t, script)
	w.unattended(0, "greet me")
	fixes := w.called("fix", 2)
	contains(t, fixes[0].Last(), "of the file greet", "grep hello", "of the file part3", "- part4.txt")
	lacks(t, fixes[0].Last(), "of the file part2", "of the file part4", "code.T4")
	contains(t, fixes[1].Last(), "of the file part4")
}

func TestParallelTasksDifferOnlyInTheirAssignment(t *testing.T) {
	w := newWorld(t, manyTasks(6, nil))
	w.unattended(0, "greet me")
	calls := w.called("code", 6)
	shared, _, _ := strings.Cut(calls[0].Prompt, "Do only task")
	contains(t, shared, "it prints hello", "## Tasks", "Write the program")
	for _, call := range calls {
		if own, found := strings.CutPrefix(call.Prompt, shared); !found || len(own) > 200 {
			t.Errorf("a task has this to itself:\n%s", own)
		}
	}
}
