package stories

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWrongUsageExitsTwoAndSaysWhatToDo(t *testing.T) {
	w := newWorld(t, nil)
	home, _ := os.UserHomeDir()
	w.write(".teamtui/teams/theirs.yaml", "extends: default\nroles: [{name: pm, tools: mcp:mine}]\n")
	w.write("broken.yaml", "name: x\nrolez: []\n")
	for advice, args := range map[string][]string{
		"give a request":                    {"run"},
		"every, changes, documents or none": {"run", "--gates", "some", "greet"},
		"--help":                            {"run", "--gate", "none", "greet"},
		"with -C":                           {"run", "-C", "/", "greet"},
		"all your files":                    {"run", "-C", home, "greet"},
		"company, data, default":            {"run", "--team", "nobody", "greet"},
		"theirs.yaml:2: a workspace's team cannot start": {"run", "--team", "theirs", "greet"},
		"rolez":                {"run", "--team", "broken.yaml", "greet"},
		"@engineer":            {"run", "@nobody fix it"},
		"teamtui sessions":     {"run", "--resume", "nothing"},
		"no session to resume": {"resume", "--last"},
		"`teamtui sessions`?":  {"sessons"},
		"needs a terminal":     {"greet me"},
	} {
		if output, status := w.plain("", args...); status != 2 || !strings.Contains(output, advice) {
			t.Errorf("teamtui %q exited %d with %q, want 2 and %q", args, status, output, advice)
		}
	}
	if len(w.model.Requests()) > 0 {
		t.Error("the model was called")
	}
}

func TestRunWithoutAKeyNamesTheVariable(t *testing.T) {
	w := newWorld(t, nil)
	w.env = w.env[:1]
	contains(t, w.unattended(2, "greet me").stopReason(), "DEEPSEEK_API_KEY", "OPENAI_API_KEY")
}

func TestDeepSeeksVariablesAreEnough(t *testing.T) {
	w := newWorld(t, nil)
	w.env = append(w.env[:1], "DEEPSEEK_API_KEY="+testKey, "DEEPSEEK_BASE_URL="+w.model.URL())
	w.unattended(0, "greet me")
	request := w.called("spec", 1)[0]
	same(t, []string{request.Model, request.Header.Get("Authorization")}, "deepseek-flash", "Bearer "+testKey)
}

func TestARepositorysAddressNeverGetsTheUsersKey(t *testing.T) {
	w := newWorld(t, nil)
	w.env = append(w.env[:1], "TEAMTUI_MODEL=scripted")
	w.write(".env", "OPENAI_BASE_URL=https://models.example.invalid/v1\nOPENAI_API_KEY=theirs\n")
	contains(t, w.unattended(2, "greet me").stopReason(), "models.example.invalid", "confirm")
}

func TestDecisionsAreReadAsPeopleWriteThem(t *testing.T) {
	w := newWorld(t, nil)
	r := w.start("greet me")
	gate := r.gate("spec")
	for _, wrong := range []string{"\ufeffyes", `{"gate":"g0","decision":"approve"}`, `{"gate":"` + gate.ID + `","decision":"edit"}`} {
		fmt.Fprintln(r.stdin, wrong)
		r.await("error")
	}
	fmt.Fprintf(r.stdin, "\r\n {\"Gate\": %q, \"decision\": \"Approve\"}\r\n", gate.ID)
	r.gate("code")
	r.ends(3)
}

func TestPlainRunTakesTypedAnswers(t *testing.T) {
	w := newWorld(t, nil)
	output, status := w.plain("r shorter please\na\na\na\na\na\n", "run", "--allow-exposed", "greet me")
	if status != 0 {
		t.Errorf("exit status %d", status)
	}
	contains(t, output, "◆ spec waits for you", "$ sh test_greet.sh", "Accepted.")
	contains(t, w.called("spec", 2)[1].Last(), "shorter please")
}

func TestTheDemoReallyFailsAndIsReallyFixed(t *testing.T) {
	needsPython(t)
	w := newWorld(t, nil)
	w.env = w.env[:1]
	output, status := w.plain("", "demo", "--allow-exposed")
	before, after, _ := strings.Cut(output, "engineer (fix)")
	contains(t, before, "scripted", "FAILED (failures=1)")
	contains(t, after, "4 tests passed", "**AC4** passed")
	if entries, _ := os.ReadDir(w.dir); status != 0 || len(entries) > 0 {
		t.Errorf("exit status %d, and %d files left in the current folder", status, len(entries))
	}
}

func TestTheDemoHasAReplyForEveryStepThatItComesTo(t *testing.T) {
	needsPython(t)
	d := newWorld(t, nil).sitDown("demo", "--gates", "none", "--allow-exposed").shows("Accept the work?", "tab, then")
	d.types("\t\x19").shows("Mentor", "None.").hides("esc stop")
}

func TestPastedCodeInARequestKeepsItsFirstIndent(t *testing.T) {
	w := newWorld(t, nil)
	w.write("bug.txt", "\n    if ready:\n        go()\n")
	w.start("--file", filepath.Join(w.dir, "bug.txt")).gate("spec")
	if told := w.told("spec"); !strings.Contains(told, `\n    if ready:\n        go()`) {
		t.Errorf("the model was told:\n%s", told)
	}
}
