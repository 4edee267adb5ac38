package stories

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"teamtui/internal/scripted"
)

type evalScore struct {
	Team                                string
	Passed, Total, Capped, Gained, Lost int
	Cost                                *float64
	Removed                             *float64 `json:"failures_removed"`
	Complete                            bool
	Teams                               []evalScore
}

func (w *world) eval(wantStatus int, args ...string) (last evalScore, output string) {
	w.t.Helper()
	output, status := w.plain("", append([]string{"eval", "--json", "--allow-exposed"}, args...)...)
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || status != wantStatus {
		w.t.Fatalf("exit status %d, want %d:\n%s", status, wantStatus, output)
	}
	return last, output
}

// greetings writes tasks whose hidden tests each want one word from greet.sh.
func (w *world) greetings(words ...string) {
	for i, word := range words {
		w.write(fmt.Sprintf("tasks/t%d/task.yaml", i), "request: Greet.\ntest: sh check.sh # secret-command\n")
		w.write(fmt.Sprintf("tasks/t%d/hidden/check.sh", i), "sh greet.sh | grep "+word+" # secret-file\n")
	}
}

func (w *world) sentToModel() string {
	var all strings.Builder
	for _, request := range w.model.Requests() {
		all.Write(request.Body)
	}
	return all.String()
}

func TestEvalComparesTeamsWithABareCall(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + check("sh greet.sh | grep hello")), "bare": says(badCode)})
	w.greetings("hello", "hello", "goodbye", "howdy", "hello")
	temp := t.TempDir()
	w.env = append(w.env, "TMPDIR="+temp)
	last, output := w.eval(0, "tasks", "--team", "solo", "--team", "default", "--limit", "4")
	if last.Team != "solo" || last.Passed != 2 || last.Total != 4 || last.Gained != 2 || last.Lost != 1 || *last.Removed != 1.0/3 || last.Cost != nil ||
		last.Teams[0].Team != "bare" || last.Teams[0].Passed != 1 || last.Teams[2].Passed != 2 {
		t.Errorf("got:\n%s", output)
	}
	w.called("bare", 4)
	w.called("reflect", 0)
	for _, pattern := range []string{temp + "/*", w.home + "/*/*"} {
		left, _ := filepath.Glob(pattern)
		same(t, left)
	}
	text, _ := w.plain("", "eval", "tasks", "--team", "solo", "--limit", "3", "--allow-exposed")
	contains(t, text, "6/6", "2/3     66.7%   20.8-93.9%", "unknown", "solo removes 50% of the bare call's failures: 2 gained, 1 lost.")
}

func TestEvalHidesTheTestsAndTheUsersOwnThings(t *testing.T) {
	// Commands can read a folder on PATH, so only eval's own hiding keeps them from these.
	const look = `IFS=:; for d in $PATH; do case $d in */own-bin) grep -rhs "sec""ret" $d || true;; esac; done; grep -rhs "sec""ret" .; false`
	w := newWorld(t, scripted.Script{"code": says(goodCode + check(look)), "bare": says(goodCode)})
	w.dir = filepath.Join(w.dir, "own-bin")
	w.greetings("hello")
	w.write("tasks/t0/files/notes.txt", "secret-but-given")
	if errors.Join(os.Rename(w.dir+"/tasks/t0/hidden", w.dir+"/linked"), os.Symlink("../../linked", w.dir+"/tasks/t0/hidden")) != nil {
		t.Fatal("cannot link the hidden files")
	}
	w.write("readable.txt", "secret-but-readable")
	config := "mcpServers: {own: {command: touch, args: [" + filepath.Join(w.dir, "started") + "], roles: [engineer]}}"
	if err := os.WriteFile(filepath.Join(w.home, "config.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	w.env = append(w.env, "PATH="+w.dir+":"+os.Getenv("PATH"))
	if output, status := w.plain("", "memory", "add", "Greet with a secret-lesson."); status != 0 {
		t.Fatal(output)
	}
	if last, output := w.eval(0, "tasks", "--team", "solo"); last.Passed != 1 {
		t.Error(output)
	}
	contains(t, w.calls("fix")[0].Last(), "secret-but-given", "secret-but-readable")
	lacks(t, w.sentToModel(), "secret-file", "secret-command", "check.sh", "secret-lesson")
	w.holds("started", absent)
	w.plain("", "run", "--team", "solo", "Greet.")
	contains(t, w.sentToModel(), "secret-lesson")
	w.holds("started", "")
}

func TestEvalOfAFunctionSendsNoTest(t *testing.T) {
	needsPython(t)
	const code = "def double(x):\n    return 2 * x\n"
	w := newWorld(t, scripted.Script{"code": says(file("solution.py", code)), "bare": says("Use:\n```sh\npython solution.py\n```\n```python\n" + code + "```")})
	w.write("both.jsonl", `{"task_id":"H/0","prompt":"def double(x):\n  \"Twice x.\"\n","entry_point":"double","canonical_solution":"  return x+x","test":"def check(f):\n  assert f(4321) == 8642"}
{"task_id":1,"text":"Twice x.","code":"def double(x): return x+x","test_list":["assert double(4321) == 8642"]}`)
	if last, output := w.eval(0, "both.jsonl", "--team", "solo"); last.Passed != 2 || last.Teams[0].Passed != 2 {
		t.Error(output)
	}
	contains(t, w.sentToModel(), "Twice x.", "def double(x):")
	lacks(t, w.sentToModel(), "4321", "x+x")
}

func TestEvalOfQuixBugsShowsOnlyTheBuggyProgram(t *testing.T) {
	needsPython(t)
	const buggy, mended = "def double(x):\n    return x + 2\n", "def double(x):\n    return 2 * x\n"
	const look = `IFS=:; for d in $PATH; do case $d in */own-bin) grep -rhs "sec""ret" $d || true;; esac; done; false`
	w := newWorld(t, scripted.Script{
		"code": says(file("double.py", mended) + check(look)),
		"bare": says("The bug in `double.py`:\n```python\n" + buggy + "```\nMended:\n```python\n" + mended + "```"),
	})
	w.dir = filepath.Join(w.dir, "own-bin") // commands can read a folder on PATH
	w.env = append(w.env, "PATH="+w.dir+":"+os.Getenv("PATH"))
	w.write("readable.txt", "secret-but-readable")
	w.write("quix/python_programs/double.py", buggy)
	w.write("quix/correct_python_programs/double.py", mended+"# secret-twin\n")
	w.write("quix/python_testcases/test_double.py", "from python_programs.double import double\ndef test1(): assert double(4) == 8 # secret-test\n")
	if last, output := w.eval(0, "quix", "--team", "solo"); last.Passed != 1 || last.Teams[0].Passed != 1 {
		t.Error(output)
	}
	contains(t, w.calls("bare")[0].Last(), buggy, "`double.py` has a bug")
	contains(t, w.sentToModel(), "secret-but-readable")
	lacks(t, w.sentToModel(), "secret-twin", "secret-test")
}

func TestEvalSamplesBySeed(t *testing.T) {
	w := newWorld(t, scripted.Script{"bare": says(goodCode)})
	w.greetings("hello", "hello", "hello", "hello", "hello", "hello")
	for seed, want := range map[string][]string{"0": {`"t0"`, `"t5"`}, "7": {`"t2"`, `"t0"`}} {
		last, output := w.eval(0, "tasks", "--team", "bare", "--seed", seed, "--limit", "2")
		if contains(t, output, want...); last.Total != 2 {
			t.Error(output)
		}
	}
}

func TestEvalDoesNotScoreAnOutageAndResumes(t *testing.T) {
	good := scripted.Reply{Text: goodCode + check("sh greet.sh | grep hello")}
	refused := scripted.Reply{Raw: func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no credit", http.StatusPaymentRequired) }}
	w := newWorld(t, scripted.Script{"code": {good, good, refused, refused, refused, good}})
	w.greetings("hello", "hello", "hello", "hello", "hello", "hello")
	args := []string{"tasks", "--team", "solo", "--jobs", "1", "--no-baseline"}
	last, output := w.eval(1, args...)
	if last.Passed != 2 || last.Total != 2 || last.Complete || strings.Count(output, `"not scored"`) != 3 {
		t.Error(output)
	}
	w.write("tasks/t1/hidden/check.sh", "sh greet.sh | grep howdy")
	if last, output = w.eval(0, args...); last.Passed != 5 || last.Total != 6 || strings.Count(output, `"resumed"`) != 1 {
		t.Error(output)
	}
	w.called("code", 10)
	_, output = w.eval(0, append(args, "--limit", "1")...)
	lacks(t, output, `"resumed"`)
}

func TestAnInterruptedEvalKeepsItsResultsForTheSameModel(t *testing.T) {
	var reached atomic.Bool
	hangs := scripted.Reply{Raw: func(_ http.ResponseWriter, r *http.Request) { reached.Store(true); <-r.Context().Done() }}
	w := newWorld(t, scripted.Script{"bare": {{Text: goodCode}, hangs, {Text: badCode}}})
	w.greetings("hello", "hello")
	cmd := w.command("eval", "tasks", "--team", "bare", "--jobs", "1", "--allow-exposed")
	var printed strings.Builder
	if cmd.Stdout = &printed; cmd.Start() != nil {
		t.Fatal("cannot start")
	}
	w.eventually("the second task began", reached.Load)
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	contains(t, printed.String(), "1/1", "The same command goes on")
	other, _ := w.eval(0, "tasks", "--team", "bare", "--model", "other")
	if resumed, _ := w.eval(0, "tasks", "--team", "bare"); other.Passed != 0 || resumed.Passed != 1 || resumed.Total != 2 {
		t.Errorf("another model passed %d, and the same one %d of %d", other.Passed, resumed.Passed, resumed.Total)
	}
}

func TestEvalScoresWhatATeamHasAtACap(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + check("sh greet.sh | grep howdy"))})
	w.greetings("hello")
	last, output := w.eval(0, "tasks", "--team", "solo", "--no-baseline", "--max-tokens", "10")
	if last.Passed != 1 || last.Capped != 1 {
		t.Error(output)
	}
	w.called("fix", 0)
}

func TestEvalRefusesTheNetworkAndPassesOtherGates(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says("What should it say?"), "code": says(badCode+command("pip install greeter"), goodCode)})
	w.greetings("hello")
	if last, output := w.eval(0, "tasks", "--no-baseline"); last.Passed != 1 {
		t.Error(output)
	}
	contains(t, w.called("code", 2)[1].Last(), "There is no network here")
}

func TestEvalPaysForNothingIfATestCannotRun(t *testing.T) {
	w := newWorld(t, nil)
	w.write("tasks/a/task.yaml", "request: Greet.\ntest: pytset -q\n")
	output, status := w.plain("", "eval", "tasks", "--allow-exposed")
	if contains(t, output, "pytset: not found"); status != 2 || len(w.model.Requests()) > 0 {
		t.Errorf("exit status %d after %d calls", status, len(w.model.Requests()))
	}
}
