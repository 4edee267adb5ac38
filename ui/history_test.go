package ui

import (
	"encoding/json"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestEditingTheSpecRedoesWhatRestsOnIt(t *testing.T) {
	a := start(t, scripted.Script{"code": {{Text: code}, never[0]}}).send("/doc").shows("No document has been approved").toAcceptance()
	a.send("/doc").shows("Editing the spec").press("down", "end", " Loudly.", "ctrl+s").asked("code", "Greet. Loudly.").shows("review ↻")
	a.send("/save").wrote("docs/spec.md", strings.Replace(spec, "Greet.", "Greet. Loudly.", 1)+"\n")
	a.send("/save spec greet.sh").shows("holds something else", "› /save spec greet.sh").wrote("greet.sh", greeter)
}

func TestADocumentOpensFromItsAuthorsPane(t *testing.T) {
	a := start(t, nil, `EDITOR=sh -c 'echo " from my editor" >>"$0"'`).toAcceptance()
	a.press("tab", "1").shows("edit its document").press("E").asked("code", "from my editor")
}

func TestRewindAndReturn(t *testing.T) {
	a := start(t, nil).send("/rewind").shows("nothing to rewind to").toAcceptance()
	a.press("ctrl+r", "kkkkkkk").shows("gate of spec", "3 files restored", "test_greet.sh").press("enter").shows("y/n").press("n").hides("y/n")
	a.wrote("greet.sh", greeter).press("enter", "y").shows("Rewound", specGate).lacks("greet.sh").hides("exit 0").hides("Nothing to add.")
	a.send("/rewind").shows("left branch").press("jjjjjjjj").shows("return to this branch").press("enter", "y")
	a.shows("Accept the work?", "exit 0").wrote("greet.sh", greeter)
}

func TestAcceptedWorkIsOfferedAsACommit(t *testing.T) {
	more := says("```sh path=more.sh\necho more\n```")
	a := start(t, scripted.Script{"code": append(says(code), more...)}).has("mine.txt", "not the team's")
	git := func(arguments ...string) string {
		output, err := osexec.Command("git", append([]string{"-C", a.dir}, arguments...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	git("init")
	git("config", "user.name", "Ada")
	git("config", "user.email", "ada@example.com")
	a.toAcceptance().press("tab", "ctrl+y").shows("Ctrl-S offers a commit").hides("esc stop")
	a.send("more").shows("Accept the work?", "+ more.sh").press("tab", "ctrl+y").shows("with those of earlier jobs")
	a.press("ctrl+s").shows("› /commit greet me; more").send(" well").shows("✓ Committed as")
	if got := git("show", "--name-only", "--format=%s"); got != "greet me; more well\n\ngame.sh\ngreet.sh\nmore.sh\ntest_greet.sh\n" {
		t.Errorf("the commit is:\n%s", got)
	}
}

func TestACapPausesUntilItIsRaised(t *testing.T) {
	a := start(t, nil).send("/cap 5").shows("with its unit").press("ctrl+c").send("/cap 1 token").toSpecGate()
	a.press("tab", "a").shows("Paused", "/cap sets another").send("/cap 500k tokens").shows("gate 1 of 2")
	a.send("/usage").shows("Cached", "engineer", "of 500.0k tok")
}

func TestCapsAsPeopleWriteThem(t *testing.T) {
	type amount struct {
		usd    float64
		tokens int
	}
	for text, want := range map[string]amount{
		"$5": {5, 0}, "5 USD": {5, 0}, "$.50": {0.5, 0}, "500k tokens": {0, 500000}, "1.5M": {0, 1500000}, "20,000 tokens": {0, 20000},
		"5": {}, "$0": {}, "-5 usd": {}, "$5k": {}, "1,5 usd": {}, "NaN usd": {}, "": {},
	} {
		if usd, tokens, ok := parseCap(text); ok != (want != amount{}) || ok && want != (amount{usd, tokens}) {
			t.Errorf("%q gave %v, %v, %v", text, usd, tokens, ok)
		}
	}
}

func TestARoleSwitchesItsModel(t *testing.T) {
	a := start(t, nil).send("/model nobody big").shows("no role is called nobody").press("ctrl+c")
	a.send("/model pm thinker").shows("pm uses thinker").toSpecGate().send("/usage").shows("thinker", "scripted")
	if got := a.model.Requests()[0].Model; got != "thinker" {
		t.Errorf("the call went to %q", got)
	}
}

func TestRenameAndExportInASession(t *testing.T) {
	a := start(t, nil).send("use sk-test-0123456789").shows(specGate).send("/rename Greeter").shows("teamtui  Greeter")
	a.send("/export").shows("Exported to", "exports").send("/export out.json").shows("/out.json")
	path := filepath.Join(a.dir, "out.json")
	data, _ := os.ReadFile(path)
	var exported struct{ Title string }
	if err := json.Unmarshal(data, &exported); err != nil || exported.Title != "Greeter" || strings.Contains(string(data), "sk-test") {
		t.Errorf("%v in %s", err, data)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	a.send("/export out.json").shows("name another file").press("ctrl+c").send("/export out.pdf").shows(".md, .html or .json")
}
