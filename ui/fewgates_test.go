package ui

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const bothGates = "Engineer + QA → check"

func TestASmallJobTakesThreeKeys(t *testing.T) {
	a := start(t, nil).byDefault().shows(bothGates, "+ greet.sh", "+ test_greet.sh", "$ sh test_greet.sh").calmly().press("tab", "a")
	a.shows("Accept the work?", "1 of 1 check passed", "ctrl+y accept").wrote("greet.sh", greeter)
	a.press("tab", "ctrl+y").shows("You accepted the work")
}

func TestAHandoffThatArrivesWhileReadingDoesNotPassUnseen(t *testing.T) {
	hold := make(chan struct{})
	a := start(t, scripted.Script{"tests": {{Text: tests, Hold: hold}}}).byDefault().shows("Engineer → check").press("tab").shows("┏ ◆ Engineer")
	close(hold)
	a.shows("gate 1 of 2", "t all together").press("a").wrote("greet.sh", greeter).shows("QA → check").lacks("test_greet.sh")
}

func TestOneOfTwoHandoffsCanBeCutOrRejected(t *testing.T) {
	a := start(t, nil).byDefault().shows(bothGates).press("tab", "d", "n", "x").shows("file 2 of 3", "1 file left out").press("d")
	a.press("r").shows("Whose handoff?").press("down", "enter").send("test more").asked("tests", "test more")
	a.shows("gate 1 of 2").calmly().press("t").shows("Engineer + QA", "1 file left out").press("a")
	a.shows("Accept the work?").wrote("greet.sh", greeter).lacks("game.sh")
}

func TestHabitDoesNotAccept(t *testing.T) {
	a := start(t, nil).toAcceptance().press("tab")
	for _, habit := range [][]string{{"a"}, {"A"}, {"y"}, {"enter"}, {"ctrl+l", "accept", "enter"}} {
		a.press(habit...).shows("Only Ctrl-Y at this gate accepts", "accept ◆").press("esc").hides("Only Ctrl-Y")
		a.press("ctrl+]").shows("tab, then").press("tab")
	}
	a.press("ctrl+y").shows("You accepted the work")
}

func TestAcceptanceTakesASpareKeyWhereItsOwnIsGivenAway(t *testing.T) {
	a := prepare(t, nil).configured("keys: {approve: ctrl+y}").open().toAcceptance().shows("alt+y accept")
	a.press("tab", "ctrl+y").shows("Only Alt-Y at this gate accepts", "accept ◆")
}

func TestADirectJobEndsWithAnOrdinaryApproval(t *testing.T) {
	a := start(t, scripted.Script{"code": says("```sh path=a.sh\necho a\n```"), "fix": says("```sh path=a.sh\necho a\n```")})
	a.send("/gates changes").send("@engineer add a.sh").shows("+ a.sh").press("tab", "a").shows("You accepted the work").wrote("a.sh", "echo a\n")
}

func TestAlwaysAtACommandApprovesNoDiff(t *testing.T) {
	a := start(t, scripted.Script{"code": running(code, "echo one", "echo two"), "tests": never}).toSpecGate().press("tab", "a")
	a.shows("asks to run a command", "$ echo one", "gate mode was every", "never a diff", "A always its commands").press("tab", "A")
	a.shows("always: commands of code", "Engineer → check", "$ echo two").lacks("greet.sh")
}

func TestACommandsGateSaysWhyItWaits(t *testing.T) {
	a := start(t, scripted.Script{"code": running(code, "echo one", "pip install --help"), "tests": never})
	a.send("/grant port 5432").press("down", "enter").shows("Granted port 5432").byDefault()
	a.shows("$ echo one", "a grant lets it reach outside its copy: port 5432").press("tab", "a")
	a.shows("because it uses the network", "A always this command").calmly().press("ctrl+]", "tab", "A").shows("always: $ pip install --help")
}

func TestAReportThatDidNotWaitCanBeReopened(t *testing.T) {
	a := start(t, nil).send("/reopen").shows("No handoff has passed without you").byDefault().shows(bothGates).calmly().press("tab", "a")
	a.shows("Accept the work?").press("ctrl+r").shows("◇ check", "did not wait", "/reopen takes the last").press("q")
	a.send("/reopen").shows("Reviewer → accept")
	a.send("/reopen").shows("check → review", "tab, then").press("tab", "r").send("try it twice").asked("fix", "try it twice")
}

func TestReopeningAsksBeforeItChangesFiles(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).send("/gates none").send("greet me").wrote("greet.sh", greeter).shows("code ✓")
	a.send("/reopen").shows("2 files restored", "rewind to here?").wrote("greet.sh", greeter).press("y").shows("Engineer → check").lacks("greet.sh")
}

func TestWhatACommandLeftBehindCanBeKept(t *testing.T) {
	a := start(t, scripted.Script{"code": running(code, "echo built >out.log"), "tests": never}).has(".gitignore", "*.log\n").byDefault()
	a.shows("Left behind in the copy, unless K keeps it: out.log").press("tab", "K").shows("+ out.log", "ignored").hides("Left behind")
	a.lacks("out.log").press("a").wrote("out.log", "built\n")
}

func TestWhatACheckLeftBehindCanBeKept(t *testing.T) {
	writing := strings.Replace(tests, "sh test_greet.sh", "echo ran >report.txt; sh test_greet.sh", 1)
	a := start(t, scripted.Script{"tests": says(writing)}).toAcceptance().press("tab", "z").shows("unless K keeps it: report.txt").lacks("report.txt")
	a.press("K").wrote("report.txt", "ran\n").shows("1 of 1 check passed").hides("Left behind")
}

func TestLinksModesAndBinariesAreShownAsWhatTheyAre(t *testing.T) {
	script := scripted.Script{"code": running(code, `ln -s greet.sh hi; chmod 700 tool; printf '\0\1' >notes`), "tests": never}
	a := start(t, script).has("tool", "x\n").has("notes", "mine\n").byDefault()
	a.shows("+ hi  link to greet.sh", "~ tool  mode 600 → 700", "~ notes  binary or large, not shown").press("tab", "e").shows("Edit which part?", "everything")
	if _, menu, _ := strings.Cut(a.text(), "Edit which part?"); strings.Contains(menu, "notes") {
		t.Errorf("a binary file is offered for editing:\n%s", menu)
	}
	a.press("q", "y").shows("the diff, without 1 binary or large file").press("q", "a").wrote("notes", "\x00\x01")
}

func TestThousandsOfFilesDoNotHideTheCommands(t *testing.T) {
	many := "mkdir gen; i=0; while [ $i -lt 2000 ]; do echo $i >gen/$i; i=$((i+1)); done"
	a := start(t, scripted.Script{"code": running(code+"\n\n```sh run\necho last\n```", many), "tests": never}).byDefault()
	a.shows("Engineer → check").press("tab", "z").shows("and 1990 more files: 1990 new", "$ echo last").press("d").shows("file 1 of 2002")
}

func TestACommandsChangeThatConflictsHasItsOwnGate(t *testing.T) {
	script := scripted.Script{"code": says(code + "\n\n```sh run\necho theirs >notes; echo ready; read go\n```"), "tests": never}
	a := start(t, script).has("notes", "old\n").toCodeGate().press("tab", "a").shows("0 Run ●", "\u2502 ready").has("notes", "mine\n")
	a.press("tab").send("go").shows("Keep what the command changed?", "- mine", "+ theirs").wrote("notes", "mine\n")
	a.press("ctrl+]", "tab").shows("a keep it", "r keep none").press("a").wrote("notes", "theirs\n")
}
