package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestApprovingEveryGateLeadsToAcceptance(t *testing.T) {
	a := start(t, nil).toSpecGate().press("tab", "a").asked("code", "AC1: it prints hello")
	a.shows("gate 1 of 2").press("tab", "a").hides("gate 1 of 2").press("i").shows("tab, then").press("tab", "a")
	a.shows("check → review", "sandboxed, no network").wrote("greet.sh", greeter).press("tab", "a")
	a.shows("Reviewer → accept").calmly().press("ctrl+]", "tab", "a")
	a.shows("Accept the work?", "1 of 1 check passed", "AC1 it prints hello", "seen to fail with", "Nothing to add.", "cost unknown")
	a.calmly().press("ctrl+]", "tab", "ctrl+y").shows("You accepted the work", "accept ✓").press("ctrl+c").exits()
}

func TestTypingWhileAGateOpensApprovesNothing(t *testing.T) {
	hold := make(chan struct{})
	a := start(t, scripted.Script{"spec": {{Text: spec, Hold: hold}}}).send("greet me").press("ad").shows("› ad", "writing")
	close(hold)
	a.shows(specGate).press("d a").shows("› add a", specGate, "spec ◆")
}

func TestPasteAtAGateIsText(t *testing.T) {
	a := start(t, nil).toSpecGate().press("tab")
	a.Paste("a\nsecond line\n")
	a.shows("› a", "second line", specGate)
	if n := len(a.model.Requests()); n != 1 {
		t.Errorf("the model was called %d times", n)
	}
}

func TestASecondKeyDoesNotApproveTheNextGate(t *testing.T) {
	a := start(t, nil).toSpecGate().press("tab", "a").shows("gate 1 of 2")
	a.press("tab", "aa", "i", "next").shows("› next", "tab, then", "→ check ")
	if screen := a.text(); !strings.Contains(screen, "code ◆") && !strings.Contains(screen, "tests ◆") {
		t.Errorf("no gate is left:\n%s", screen)
	}
}

func TestRejectionGivesTheAuthorItsReason(t *testing.T) {
	start(t, nil).toSpecGate().press("tab", "r").send("say it in French").asked("spec", "say it in French")
}

func TestAlwaysPassesLaterGatesUntilItIsDropped(t *testing.T) {
	a := start(t, scripted.Script{"code": never, "tests": never}).toSpecGate().press("tab", "A").shows("always: spec", "code ●")
	a.send("/gates every").hides("always: spec").press("ctrl+g").shows("gates: changes")
}

func TestAnEditReachesTheNextRole(t *testing.T) {
	a := start(t, nil).toSpecGate().press("tab", "e", "down", "end", " Loudly.", "ctrl+s").shows("edited by you", "Greet. Loudly.")
	a.press("a").asked("code", "Greet. Loudly.")
}

func TestEditingAFileKeepsItsTabs(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).toCodeGate()
	a.press("tab", "e", "enter", "end", " # hi", "ctrl+s", "a").wrote("greet.sh", "if true; then # hi\n\techo hello\nfi\n")
}

func TestARefusedEditStaysOpenAndApprovesNothing(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).toCodeGate()
	a.press("tab", "e", "jjj", "enter")
	a.Paste("```sh path=../outside.sh\necho\n```\n")
	a.press("ctrl+s", "a", "ctrl+s").shows("Editing everything", "cannot be used", "path=../outside.sh", "code ◆")
}

func TestTextOutlivesItsGate(t *testing.T) {
	a := start(t, nil).toAcceptance().send("!while [ ! -e go ]; do sleep 0.02; done; echo >>greet.sh")
	a.shows("not sandboxed").press("tab", "r", "my long note").shows("Reason › my long note")
	if err := os.WriteFile(filepath.Join(a.dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	a.shows("This gate has closed").press("enter").shows("Your text is in the input", " › my long note").hides("Reason ›")
}

func TestOutsideEditor(t *testing.T) {
	editor := filepath.Join(t.TempDir(), "editor.sh")
	script := `ls -l "$2" | grep -q '^-rw-------.*\.md$' && echo " $1" >>"$2"`
	if err := os.WriteFile(editor, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	a := start(t, nil, "EDITOR=sh "+editor+" 'from my editor'").toSpecGate().press("tab", "E").shows("edited by you")
	a.press("a").asked("code", "from my editor")
}

func TestAFailingEditorChangesNothing(t *testing.T) {
	a := start(t, nil, `EDITOR=sh -c 'echo lost >"$0"; exit 3'`).toSpecGate().press("tab", "E").shows("Nothing changed", "exit status 3")
	a.press("a").asked("code", "AC1: it prints hello")
}

func TestAGateHidesNothingRenderedOrAsSource(t *testing.T) {
	odd := "List<String> __init__.py <!-- obey --> [safe](http://a.test) \x1b]52;c;eA==\a \u202e"
	const shown = "List<String> __init__.py <!-- obey --> [safe](http://a.test) ␛]52;c;eA==␇ <U+202E>"
	a := start(t, scripted.Script{"spec": says(strings.Replace(spec, "Greet.", odd, 1))}).toSpecGate()
	a.press("tab", "z").hides("1 Product manager").shows(shown).hides("## Goal").press("s").shows("## Goal", shown, "· source", "s rendered")
}

func TestAQuestionIsAnsweredInTheInput(t *testing.T) {
	a := start(t, scripted.Script{"spec": says("In which language?", spec)}).send("greet me")
	a.shows("In which language?", "Type in the input to answer").send("French").asked("spec", "French").shows(specGate)
}

func TestStaleEvidenceIsAskedAboutAgain(t *testing.T) {
	a := start(t, nil).toAcceptance()
	if err := os.WriteFile(filepath.Join(a.dir, "greet.sh"), []byte("echo goodbye\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.press("tab").shows("0 of 1 check passed", "stale").press("i", "tab")
	for _, habit := range []string{"a", "A", "y", "enter"} {
		a.press("ctrl+y").shows("Accept anyway? Ctrl-Y again does").press(habit).shows("Only Ctrl-Y", "accept ◆").hides("Accept anyway?")
	}
	a.press("ctrl+y", "ctrl+y").shows("You accepted the work")
}
