package stories

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"teamtui/agents/team"
	"teamtui/internal/scripted"
)

var largeSpec = strings.Replace(spec, "small", "large", 1)

func designWith(tasks string) string {
	return "## Stack\nsh\n## Modules\nseveral\n## Interfaces\nnone\n## Tasks\n" + tasks
}

// manyTasks is a large job of independent tasks, the first of which writes the program.
func manyTasks(n int, hold <-chan struct{}) scripted.Script {
	script, tasks := scripted.Script{"spec": says(largeSpec)}, ""
	for i := 1; i <= n; i++ {
		path, content := fmt.Sprintf("part%d.txt", i), "part\n"
		if i == 1 {
			path, content = "greet.sh", "echo hello\n"
		}
		tasks += fmt.Sprintf("- T%d: write part %d (files: %s)\n", i, i, path)
		script[fmt.Sprint("T", i)] = []scripted.Reply{{Text: file(path, content), Hold: hold}}
	}
	script["design"] = says(designWith(tasks))
	return script
}

func (w *world) tasksCalled() (tasks []string) {
	for _, call := range w.calls("code") {
		tasks = append(tasks, call.Header.Get("X-Teamtui-Task"))
	}
	slices.Sort(tasks)
	return tasks
}

func TestFourTasksAreWorkedOnAtOnce(t *testing.T) {
	hold := make(chan struct{})
	w := newWorld(t, manyTasks(6, hold))
	r := w.start("--gates", "none", "greet me")
	r.handedOn("tests")
	w.eventually("four are called", func() bool { return len(w.calls("code")) >= 4 })
	same(t, w.tasksCalled(), "T1", "T2", "T3", "T4")
	close(hold)
	r.ends(0)
	for _, call := range w.called("code", 6) {
		same(t, []string{call.Role}, "engineer")
		contains(t, call.Last(), "only task "+call.Header.Get("X-Teamtui-Task"))
	}
	contains(t, w.called("review", 1)[0].Last(), "greet.sh", "part6.txt")
}

func TestATaskWaitsForWhatItNeedsAndOwnsItsFiles(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"spec": says(largeSpec), "design": says(designWith("- T1：入口（文件：greet.sh；依赖：T2）\n- **T2**: the word (files: `word.txt`)")),
		"T1": says(file("greet.sh", "cat word.txt\n") + file("word.txt", "stolen\n")), "T2": says(file("word.txt", "hullo\n")),
		"fix": says(file("word.txt", "hello\n")),
	})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec", "design", "tests")
	gate := r.gate("code")
	same(t, append(w.tasksCalled(), gate.Task, gate.Role), "T2", "T2", "engineer")
	r.decide(gate, "always", "")
	r.approve("check", "fix", "check", "review")
	r.ends(0)
	contains(t, w.called("code", 2)[1].Last(), "hullo")
	fix := w.called("fix", 1)[0].Last()
	contains(t, fix, "cat word.txt", "hullo")
	lacks(t, fix, "stolen")
}

func TestTheLongestListOfTasksThatShareOneFileIsDoneInTurn(t *testing.T) {
	tasks := ""
	for i := range team.MaxTasks {
		tasks += fmt.Sprintf("- T%d: go on (files: greet.sh)\n", i+1)
	}
	w := newWorld(t, scripted.Script{"spec": says(largeSpec), "design": says(designWith(tasks))})
	w.unattended(0, "greet me")
	same(t, []string{w.called("code", team.MaxTasks)[team.MaxTasks-1].Header.Get("X-Teamtui-Task")}, "T40")
}

func TestFewerTasksRunOnceTheProviderPushesBack(t *testing.T) {
	hold := make(chan struct{})
	script := manyTasks(6, hold)
	script["T1"] = append([]scripted.Reply{{Raw: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		http.Error(w, `{"error":{"message":"slow down"}}`, http.StatusTooManyRequests)
	}}}, says(goodCode)...)
	w := newWorld(t, script)
	r := w.start("--gates", "none", "greet me")
	contains(t, r.await("notice").Text, "at most 3 tasks")
	r.handedOn("code.T1")
	lacks(t, r.transcript(), "code.T5")
	close(hold)
	r.ends(0)
}

func TestAMessageToSomeRolesReachesNoOther(t *testing.T) {
	w := newWorld(t, nil)
	r := w.start("greet me")
	r.ends(3)
	w.unattended(0, "--resume", "last", "@qa @reviewer watch for rudeness")
	contains(t, string(w.calls("tests")[len(w.calls("tests"))-1].Body)+w.called("review", 1)[0].Last(), "rudeness")
	contains(t, w.called("review", 1)[0].Last(), "rudeness")
	lacks(t, string(w.called("code", 1)[0].Body), "rudeness")
}
