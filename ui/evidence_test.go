package ui

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

var specToJudge = strings.Replace(spec, "\n## Size", "\n- AC2: it is polite (human)\n## Size", 1)

func TestACriterionForAPersonIsTickedAndTakenBack(t *testing.T) {
	a := start(t, scripted.Script{"spec": says(specToJudge)}).toAcceptance().shows("for you to judge", "v opens the list in which you tick")
	a.press("tab", "ctrl+y").shows("You have not ticked AC2.").press("n", "v").shows("▸ ✓ AC1").press("down", "down").shows("▸ ? AC2")
	a.press("enter").shows("▸ ✓ AC2", "ticked").press("enter").shows("▸ ? AC2").press("enter").shows("▸ ✓ AC2")
	a.press("q").shows("Accept the work?").hides("opens the list").calmly().press("ctrl+y").shows("You accepted the work")
}

func TestACriterionsTestIsOpened(t *testing.T) {
	a := start(t, nil).toAcceptance().shows("✓ test_greet.sh", "seen to fail with").press("tab", "v").shows("▸ ✓ AC1")
	a.press("down").shows("open it").press("enter").shows("2 sh greet.sh | grep hello").press("q").shows("Evidence", "2 of 2")
}

func TestTestsThatAreGoneAreAllowedOneByOne(t *testing.T) {
	const suite = "test:\n\t@sh tap.sh\n"
	before, after := "echo 1..3; echo ok 1 - kept; echo ok 2 - first; echo ok 3 - second\n", "echo 1..1; echo ok 1 - kept"
	a := prepare(t, scripted.Script{"code": running(code, "echo '"+after+"' >tap.sh"), "fix": says("They are obsolete.")})
	a.has("Makefile", suite).has("tap.sh", before).open().toAcceptance().asked("fix", "second")
	a.shows("1 of 2 checks passed", "first  gone", "v opens the list in which you can allow").press("tab", "v").shows("▸ ✓ AC1")
	a.press("down", "down", "down").shows("▸ ✗ second").press("enter").shows("▸ ✓ second", "✗ first", "you allowed that")
	a.press("up", "enter").shows("▸ ✓ first").press("q").shows("2 of 2 checks passed").hides("opens the list")
}

func TestAWeakTestGoesBackAndWhatIsLeftIsMarkedInTheDiff(t *testing.T) {
	weak := strings.Replace(tests, "sh greet.sh | grep hello\n"+gameTest, "sh greet.sh\n", 1)
	a := start(t, scripted.Script{"tests": says(weak, strings.Replace(tests, gameTest, "", 1))}).byDefault().shows(bothGates).calmly().press("tab", "a")
	a.shows("QA → check", "This answers what the checks left open:", "- AC1: unproven", "proof $", "? AC1: none of its assertions fails")
	a.calmly().press("ctrl+]", "tab", "a").shows("Accept the work?", "✓ AC1", "The tests miss 1 changed line, marked in the diff: game.sh:1")
	a.calmly().press("ctrl+]", "tab", "d", "/stty", "enter").shows("1 + stty size", "↑ no test notices")
}

func TestATestThatEveryCandidateFailsIsFlagged(t *testing.T) {
	script := panelScript()
	script["tests"] = says(strings.Replace(tests, "grep hello", "grep howdy", 1))
	a := start(t, script, teamVariable+"=panel").send("/gates documents").send("greet me").shows("Product manager →").press("tab", "a")
	a.shows("3 handoffs together").calmly().press("ctrl+]", "tab", "a")
	const warning = "Every candidate fails these tests, so suspect the tests first: test_greet.sh"
	a.shows("Take alpha?", warning).hides("alpha, by engineer").press("ctrl+]", "tab", "right").shows("Take beta?", warning)
}
