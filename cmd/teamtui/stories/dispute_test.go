package stories

import (
	"testing"

	"teamtui/internal/scripted"
)

const (
	objection = "## Dispute\ntest_fee wants 18, but the request gives 17: \"the fee on 125 is 17\"."
	defence   = "The fee is rounded up."
)

var (
	wrongFeeTest = feeCheck("AC1", "test_fee", "self.assertEqual(fee(125), 18)")
	rightFeeTest = feeCheck("AC1", "test_fee", exactFee, "test_debt", refusesDebt)
)

func TestQASeesTheFailureOfADisputedTest(t *testing.T) {
	w := feeWorld(t, scripted.Script{"tests": says(wrongFeeTest, rightFeeTest), "fix": says(objection)})
	w.unattended(0, "the fee on 125 is 17")
	contains(t, w.called("tests", 2)[1].Last(), "17 != 18", "the request gives 17")
	w.called("ruling", 0)
}

func TestADisputeThatStandsIsRuledOnByTheRequestAlone(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"tests": says(wrongFeeTest, defence, rightFeeTest), "fix": says(objection), "ruling": says("## 理由\nIt says 17.\n## 裁决\n测试"),
	})
	contains(t, w.unattended(0, "the fee on 125 is 17").gate("accept").Text, "A test was disputed", "It says 17.")
	ruling := w.called("ruling", 1)[0].Last()
	contains(t, ruling, "the fee on 125 is 17", "17 != 18", "the request gives 17", defence)
	lacks(t, ruling, "Acceptance criteria")
	w.holds("fee.py", rightFee)
}

func TestADisputeThatOutlastsItsRulingGoesToTheHuman(t *testing.T) {
	w := feeWorld(t, scripted.Script{"tests": says(wrongFeeTest, defence), "fix": says(objection), "ruling": says("## Reason\nIt says 17.\n## Ruling\ncode")})
	contains(t, w.unattended(1, "the fee on 125 is 17").stopReason(), "Handed back", "still disputed")
	w.called("ruling", 1)
	w.holds("fee.py", rightFee)
}

func TestThePanelRanksBySingleTestsAndFlagsOneThatAllFail(t *testing.T) {
	vote := says("## Critique\nNone.\n## Vote\nalpha")
	w := feeWorld(t, scripted.Script{
		"alpha": says(file("fee.py", wrongFee)), "beta": says(file("fee.py", rightFee)), "gamma": says(file("fee.py", wrongFee)), "vote1": vote, "vote2": vote, "vote3": vote,
		"tests": says(feeCheck("AC1", "test_fee", exactFee, "test_debt", refusesDebt, "test_odd", "self.assertEqual(fee(1), 99)")),
	})
	r := w.start("--team", "panel", "charge a fee")
	r.approve("spec", "tests")
	pick := r.gate("pick")
	contains(t, pick.Notice+pick.Text, "beta, by engineer2: 2 of 3 tests passed", "alpha, by engineer: 0 of 3", "test_odd", "cents // 10 + 5")
}
