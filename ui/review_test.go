package ui

import (
	"testing"

	"teamtui/internal/scripted"
	"teamtui/internal/shelltest"
)

const twoFindings = "## Findings\n1. greet.sh:2: It is rude.\n```sh\nsh greet.sh | grep hello\n```\n2. greet.sh:1: It is dull.\n## Verdict\nchanges"

func TestAReviewsFindingIsOpenedChosenAndSent(t *testing.T) {
	a := prepare(t, scripted.Script{"review": says(twoFindings, review)}).has("greet.sh", greeter)
	shelltest.Run(t, a.dir, "git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm first")
	a.open().send("/gates changes").send("/review").shows("Nothing to review")
	a.has("greet.sh", "# greets\necho go away\n").send("/review").shows("The review asks for changes.", "F1 greet.sh:2", "its command fails")
	a.press("tab", "d").shows("echo go away", "↑ F1 It is rude.").press("d", "ctrl+y").shows("Accept anyway?").press("n")
	a.press("v").shows("▸ [ ] F1").press("o").shows("▸ 2 echo go away").press("q").shows("▸ [ ] F1")
	a.press("enter").shows("[x] F1", "[ ] F2", "1 chosen").press("s").asked("fix", "It is rude.").shows("Engineer → check")
	a.press("tab", "a").wrote("greet.sh", greeter).asked("review", "It is dull.").shows("Accept the work?").hides("asks for changes")
}

func TestCheckingAReviewAgainTakesTheChangesAsTheyAreNow(t *testing.T) {
	a := prepare(t, nil).has("a.txt", "first\n")
	shelltest.Run(t, a.dir, "git init -q")
	a.open().send("/gates changes").send("/review").shows("Accept the work?")
	a.has("b.txt", "second\n").press("tab", "c").asked("review", "+second")
}

func TestAReviewDoesNotReplaceAJob(t *testing.T) {
	a := prepare(t, nil).has("a.txt", "first\n")
	shelltest.Run(t, a.dir, "git init -q")
	a.open().toSpecGate().send("/review").shows("a job is under way", specGate)
}
