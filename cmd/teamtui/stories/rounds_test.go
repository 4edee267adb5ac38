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
		"an opinion":            reviewFinding("greet.sh:1: It is curt."),
		"a made-up line":        reviewFinding("greet.sh:1: It is curt: `echo go away`"),
		"a command that passes": reviewFinding("greet.sh:1: It is curt.\n```sh\ntest hello = $(sh greet.sh)\n```"),
		"a mistaken command":    reviewFinding("greet.sh:1: It is curt.\n```sh\nsh greeting.sh\n```"),
		"in Chinese":            "## 发现\n1. greet.sh:1：太简短，curt。\n\n## 结论\n需要修改",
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
		"in Chinese":           "## 发现\n1. greet.sh:1：“echo hello”缺少 manners。" + advice + "\n\n## 结论\n需要修改",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"review": says(review, passingReview), "fix": says(file("greet.sh", "echo hello, please\n"))})
			contains(t, w.unattended(0, "greet me").gate("accept").Text, "(advice)", "The name is dull.")
			fix := w.called("fix", 1)[0].Last()
			contains(t, fix, "manners")
			lacks(t, fix, "dull")
			lacks(t, strings.ToLower(w.sentToModel()), "handoff", "stage", "handed on")
		})
	}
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
	contains(t, w.unattended(1, "charge a fee").stopReason(), "Handed back", "best attempt, with 1 passing against the last one's 0")
	w.holds("fee.py", closeFee)
	w.holds("extra.py", absent)
	w.rewind("check")
	w.holds("fee.py", worseFee)
	w.holds("extra.py", "X = 1\n")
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
