package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestADisputeWithoutGroundsDoesNotReachQA(t *testing.T) {
	for name, dispute := range map[string]string{
		"a form filled in": "## Dispute\nThe test is right.",
		"no quote":         "## Dispute\ntest_fee is wrong.",
		"a made-up quote":  "## Dispute\ntest_fee is wrong: \"there is no surcharge\".",
		"no such test":     "## Dispute\ntest_price is wrong: \"the fee on 125 is 17\".",
		"in Chinese":       "## 异议\ntest_fee 与需求不符。",
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{
				"code": says(file("fee.py", wrongFee)), "tests": says(rightFeeTest), "fix": says(dispute, file("fee.py", rightFee)+dispute),
			})
			w.unattended(0, "the fee on 125 is 17")
			contains(t, w.called("fix", 2)[1].Last(), "That is no dispute", "test_fee")
			w.called("tests", 1)
			w.holds("fee.py", rightFee)
		})
	}
}

func TestTheNameOfATestIsNoQuoteOfItsError(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"code": says(file("fee.py", "def fees(cents):\n    return 1\n")), "tests": says(rightFeeTest),
		"fix": says("## Dispute\nThe test in \"test_fee.py\" is right.", file("fee.py", rightFee)),
	})
	w.unattended(0, "charge a fee")
	w.called("tests", 1)
}

func TestADisputeWithGroundsReachesQA(t *testing.T) {
	for name, c := range map[string]struct{ request, test, dispute string }{
		"in Chinese":            {"125 分的手续费是 17 分", wrongFeeTest, "## 异议\ntest_fee 期望 18，但需求说「手续费是 17 分」。"},
		"beyond the request":    {"charge a fee", feeCheck("AC1", "test_fee", "self.assertEqual(fee('125'), 17)"), "## Dispute\ntest_fee passes text. \"Charge a fee\" asks for none of that."},
		"a test that is broken": {"charge a fee", feeCheck("AC1", "test_fee", "self.assertEqual(fees(125), 17)"), "## Dispute\ntest_fee has a typo: `NameError: name 'fees' is not defined`"},
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"tests": says(c.test, rightFeeTest), "fix": says(c.dispute)})
			w.unattended(0, c.request)
			w.called("fix", 1)
			contains(t, w.called("tests", 2)[1].Last(), "Your test is disputed")
		})
	}
}

func reviewFinding(finding string) string {
	return "## Findings\n1. " + finding + "\n\n## Verdict\nchanges"
}

func TestAFindingThatNothingShowsIsAdviceThatTheHumanCanSend(t *testing.T) {
	for name, review := range map[string]string{
		"an opinion":             reviewFinding("greet.sh:1: It is curt."),
		"a made-up line":         reviewFinding("greet.sh:1: It is curt: `echo go away`"),
		"a command that passes":  reviewFinding("greet.sh:1: It is curt.\n```sh\ntest hello = $(sh greet.sh)\n```"),
		"a line of another file": reviewFinding("greet.sh:1: It is curt.\n```sh\nsh greet.sh | grep hello\n```"),
		"a mistaken command":     reviewFinding("greet.sh:1: It is curt.\n```sh\nsh greeting.sh\n```"),
		"in Chinese":             "## 发现\n1. greet.sh:1：太简短，curt。\n\n## 结论\n需要修改",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"review": says(review, passingReview), "fix": says(file("greet.sh", "echo hello, please\n"))})
			r := w.start("--gates", "none", "greet me")
			gate := r.gate("accept")
			contains(t, gate.Text, "(advice)", "curt")
			w.called("fix", 0)
			r.decide(gate, "send", "")
			r.approve("accept")
			r.ends(0)
			contains(t, w.called("fix", 1)[0].Last(), "curt")
		})
	}
}

func TestOnlyAShownFindingGoesToTheEngineer(t *testing.T) {
	const advice = "\n2. greet.sh:1: The name is dull."
	for name, review := range map[string]string{
		"a quoted line":        reviewFinding("greet.sh:1: `echo hello` lacks manners." + advice),
		"a command that fails": reviewFinding("greet.sh:1: It lacks manners.\n   ```sh\n   sh greet.sh | grep please\n   ```" + advice),
		"a missing file":       reviewFinding("README.md: The manners are not described.\n   ```sh\n   grep -q hello README.md\n   ```" + advice),
		"in Chinese":           "## 发现\n1. greet.sh:1：“echo hello”缺少 manners。" + advice + "\n\n## 结论\n需要修改",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"review": says(review, passingReview), "fix": says(file("greet.sh", "echo hello, please\n") + file("README.md", "It says hello.\n"))})
			contains(t, w.unattended(0, "greet me").gate("accept").Text, "(advice)", "The name is dull.")
			fix := w.called("fix", 1)[0].Last()
			contains(t, fix, "manners")
			lacks(t, fix, "dull")
			lacks(t, strings.ToLower(w.sentToModel()), "handoff", "stage", "handed on")
		})
	}
}

func TestAFindingWhoseCommandStillFailsReachesAcceptance(t *testing.T) {
	review := reviewFinding("greet.sh:1: It lacks manners.\n   ```sh\n   sh greet.sh | grep please\n   ```")
	w := newWorld(t, scripted.Script{"review": says(review, passingReview), "fix": says(file("greet.sh", "echo hello there\n"))})
	contains(t, w.start("--gates", "none", "greet me").gate("accept").Text, "It lacks manners", "still fails")
}

func TestAFindingWhoseCommandNowPassesLeavesOnlyItsCheck(t *testing.T) {
	review := reviewFinding("greet.sh:1: It lacks manners.\n   ```sh\n   sh greet.sh | grep please\n   ```")
	w := newWorld(t, scripted.Script{"review": says(review, passingReview), "fix": says(file("greet.sh", "echo hello, please\n"))})
	accepted := w.unattended(0, "greet me").gate("accept").Text
	lacks(t, accepted, "manners")
	contains(t, accepted, "✓ Check 2 passed (exit 0)\n```sh\nsh greet.sh | grep please")
}

func TestAdviceHidesNoOtherRolesWords(t *testing.T) {
	w := newWorld(t, scripted.Script{"review": says(reviewFinding("greet.sh:1: It is curt.")), "audit": says("The password is logged.")})
	w.write("t.yaml", "extends: default\nname: mine\nroles: [{name: sec, profile: You audit.}]\n"+
		"steps:\n  - {name: audit, role: sec, needs: [check], prompt: Audit it.}\n  - {name: accept, needs: [review, audit]}\n")
	contains(t, w.unattended(0, "--team", "t.yaml", "greet me").gate("accept").Text, "(advice)", "The password is logged.")
}

func TestAReviewerThatWritesFilesNeedsNoEvidence(t *testing.T) {
	w := newWorld(t, scripted.Script{"review": says(reviewFinding("It is curt."), passingReview), "fix": says(file("greet.sh", "echo hello, please\n"))})
	w.write("t.yaml", "extends: default\nname: mine\nsteps: [{name: review, produces: [files]}]\n")
	w.start("--gates", "none", "--team", "t.yaml", "greet me").gate("accept")
	w.called("fix", 1)
}

func TestAVerdictThatTheHumanEditedNeedsNoEvidence(t *testing.T) {
	w := newWorld(t, scripted.Script{"fix": says(file("greet.sh", "echo hello, please\n"))})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec", "code", "tests", "check")
	r.decide(r.gate("review"), "edit", reviewFinding("It is curt."))
	r.gate("fix")
	contains(t, w.called("fix", 1)[0].Last(), "It is curt.")
}

// Of rightFeeTest, closeFee passes one test and worseFee none.
const (
	closeFee = "def fee(cents):\n    return cents // 10 + 5\n"
	worseFee = "def fee(cents):\n    return 0\n"
)

func worseningWorld(t *testing.T, thenFixes ...string) *world {
	worse := file("fee.py", worseFee) + file("extra.py", "X = 1\n")
	return feeWorld(t, scripted.Script{
		"code": says(file("fee.py", closeFee)), "tests": says(rightFeeTest), "fix": says(append([]string{worse, worse, worse}, thenFixes...)...),
	})
}

func TestWorkIsHandedBackAtItsBestAttempt(t *testing.T) {
	w := worseningWorld(t)
	contains(t, w.unattended(1, "charge a fee").stopReason(), "Handed back", "best attempt in fee.py", "1 then, 0 in the last")
	w.holds("fee.py", closeFee)
	w.holds("extra.py", absent)
	w.rewind("check")
	w.holds("fee.py", worseFee)
	w.holds("extra.py", "X = 1\n")

	r := w.start("--resume", "last")
	r.approve("check")
	r.ends(1)
	w.holds("fee.py", worseFee)
}

func TestGoingBackCrossesNoCommandForTheRealProject(t *testing.T) {
	worse := file("fee.py", worseFee)
	w := feeWorld(t, scripted.Script{"code": says(file("fee.py", closeFee)), "tests": says(rightFeeTest), "fix": says(worse+command("echo v2 > app.db"), worse)})
	lacks(t, w.unattended(1, "charge a fee").stopReason(), "best attempt")
	w.holds("fee.py", worseFee)
}

func TestAnAttemptFromBeforeTheHumanEditedATestIsNotTheBest(t *testing.T) {
	w := worseningWorld(t)
	r := w.start("--gates", "changes", "charge a fee")
	r.approve("spec", "code", "tests")
	fix := r.gate("fix")
	w.write("test_fee.py", feeTests("test_fee", "self.assertEqual(fee(125), 1)"))
	r.decide(fix, "approve", "")
	r.ends(1)
	lacks(t, r.stopReason(), "best attempt")
	w.holds("fee.py", worseFee)
}

func TestTheTeamGoesOnFromItsBestAttempt(t *testing.T) {
	w := worseningWorld(t, file("fee.py", rightFee))
	w.unattended(1, "charge a fee")
	w.unattended(0, "--resume", "last", "@engineer refuse a debt")
	contains(t, w.called("fix", 4)[3].Last(), "they are undone", "+    return cents // 10 + 5")
	w.holds("fee.py", rightFee)
}

func TestTheBestAttemptDoesNotReplaceTheHumansEdit(t *testing.T) {
	w := worseningWorld(t)
	r := w.start("--gates", "every", "charge a fee")
	r.approve("spec", "code", "tests", "check", "fix", "check", "fix", "check", "fix")
	last := r.gate("check")
	w.write("fee.py", worseFee+"\n\n# mine\n")
	r.decide(last, "approve", "")
	r.ends(1)
	contains(t, r.stopReason(), "An earlier attempt passed more tests", "fee.py changed meanwhile")
	w.holds("fee.py", worseFee+"\n\n# mine\n")
	w.holds("extra.py", "X = 1\n")
}

func TestAnAttemptAtOtherTestsIsNotTheBest(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"code":  says(file("fee.py", closeFee)),
		"tests": says(rightFeeTest, feeCheck("AC1", "test_fee", "self.assertEqual(fee(125), 1)")),
		"fix":   says(file("fee.py", worseFee)+objection, file("fee.py", worseFee)),
	})
	lacks(t, w.unattended(1, "the fee on 125 is 17").stopReason(), "best attempt")
	w.called("tests", 2)
	w.holds("fee.py", worseFee)
}

func TestEvalJudgesTheBestAttempt(t *testing.T) {
	w := worseningWorld(t)
	w.write("tasks/fee/task.yaml", "request: Charge a fee.\ntest: python3 hidden.py\n")
	w.write("tasks/fee/hidden/hidden.py", "from fee import fee\nassert fee(125) == 17\n")
	if last, output := w.eval(0, "tasks", "--team", "default"); last.Passed != 1 || last.Capped != 1 {
		t.Errorf("got:\n%s", output)
	}
}
