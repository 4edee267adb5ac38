package stories

import (
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestEachCriterionFindsItsOwnTests(t *testing.T) {
	for name, reply := range map[string]string{
		"by name":    feeCheck("AC1 AC2", "test_ac1_fee", exactFee, "test_AC2", refusesDebt),
		"by comment": feeCheck("AC1 AC2", "test_fee", exactFee+"  # AC1", "test_debt", refusesDebt+"  # AC2：欠款"),
		"by list":    "- AC1：`test_fee`\r\n- ac2: test_debt\r\n\r\n" + feeCheck("AC1 AC2", "test_fee", exactFee, "test_debt", refusesDebt),
		"summed up":  "I added test_fee.py for AC1–AC2.\nAC2 fails in test_fee.py.\n\n" + feeCheck("AC1 AC2", "test_ac1", exactFee, "test_ac2", refusesDebt),
		"unmarked":   strings.Replace(feeCheck("", "test_ac1", exactFee, "test_ac2", refusesDebt), "sh check ", "bash", 1),
		"untagged":   feeCheck("", "test_ac1", exactFee, "test_ac2", refusesDebt),
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"spec": specOf("the fee", "a debt"), "tests": says(reply)})
			contains(t, w.unattended(0, "charge a fee").gate("accept").Text, "**AC1** passed", "**AC2** passed")
			w.called("tests", 1)
		})
	}
}

func TestARowOfATableCanStandForACriterion(t *testing.T) {
	const table = "package fee\n\nimport \"testing\"\n\nfunc TestFee(t *testing.T) {\n\tfor name, c := range map[string][2]int{\"AC1 tenth\": {125, 17}, \"AC2 least\": {0, 5}} {\n" +
		"\t\tt.Run(name, func(t *testing.T) {\n\t\t\tif Fee(c[0]) != c[1] {\n\t\t\t\tt.Fail()\n\t\t\t}\n\t\t})\n\t}\n}\n"
	w := newWorld(t, scripted.Script{
		"spec": specOf("a tenth", "at least 5"), "tests": says(file("fee_test.go", table) + "```sh check AC1 AC2\ngo test -vet=off .\n```"),
		"code": says(file("go.mod", "module fee\n\ngo 1.22\n") + file("fee.go", "package fee\n\nfunc Fee(cents int) int { return cents/10 + 5 }\n")),
	})
	contains(t, w.unattended(0, "charge a fee").gate("accept").Text, "TestFee/AC1_tenth fails", "TestFee/AC2_least fails")
}

func TestATitleThatIsMadeAtRunTimeCanNameACriterion(t *testing.T) {
	needsProgram(t, "node --version")
	const tests = "const test = require('node:test'), assert = require('node:assert'), fee = require('./fee.js')\n" +
		"test('AC1 a tenth', () => assert.equal(fee(120), 17))\nfor (const n of [0, 9]) test(`AC2 at least 5 for ${n}`, () => assert.equal(fee(n), 5))\n"
	w := newWorld(t, scripted.Script{
		"spec": specOf("a tenth", "at least 5"), "tests": says(file("fee.test.js", tests) + "```sh check AC1 AC2\nnode --test fee.test.js\n```"),
		"code": says(file("fee.js", "module.exports = function (cents) {\n  return Math.floor(cents / 10) + 5\n}\n")),
	})
	contains(t, w.unattended(0, "charge a fee").gate("accept").Text, "**AC2** passed", "AC2 at least 5 for 9")
}

func TestOneTestProvesOneCriterion(t *testing.T) {
	both := exactFee + "; " + refusesDebt
	for name, reply := range map[string]string{
		"one name":   feeCheck("AC1 AC2", "test_ac1_ac2", both),
		"one list":   "- AC1: test_all\n- AC2: test_all\n\n" + feeCheck("AC1 AC2", "test_all", both),
		"two checks": feeCheck("AC1", "test_all", both) + "```sh check AC2\npython3 -m unittest -v test_fee\n```\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"spec": specOf("the fee", "a debt"), "tests": says(reply)})
			contains(t, w.unattended(1, "charge a fee").gate("accept").Text, "no check", "stand for another criterion")
			w.called("tests", 2)
		})
	}
}

func TestAFollowUpKeepsTheTestsOfUnchangedCriteria(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"spec":  append(specOf("the fee", "a debt"), specOf("the fee", "a debt", "it prints hello")...),
		"code":  says(file("fee.py", rightFee), goodCode),
		"tests": says(feeCheck("", "test_ac1", exactFee, "test_ac2", refusesDebt), testFile+"```sh check AC3\nsh test_greet.sh\n```\n"),
	})
	r := w.start("--gates", "none", "charge a fee")
	r.approve("accept")
	r.ends(0)
	contains(t, w.unattended(0, "--resume", "last", "greet me too").gate("accept").Text, "**AC1** passed", "**AC2** passed", "**AC3** passed")
	w.called("tests", 2)
}

func TestACriterionForAPersonFailsNothingAndIsTickedForTodaysFiles(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": specOf("it prints hello", "it sounds kind (human)")})
	contains(t, w.unattended(0, "greet me").gate("accept").Text, "**AC2** for you to judge")
	w.called("tests", 1)

	r := w.start("--resume", "last")
	gate := r.gate("accept")
	r.decide(gate, "tick", "AC1")
	contains(t, r.await("error").Message, "AC2")
	r.decide(gate, "tick", "ac2")
	contains(t, r.gate("accept").Text, "**AC2** ticked")
	r.ends(0)

	w.write("greet.sh", "echo hello you\n")
	contains(t, w.unattended(1, "--resume", "last").gate("accept").Text, "**AC2** for you to judge")
}

func TestASkippedTestIsShownAndIsNoPassIfQAWroteIt(t *testing.T) {
	const skips = "self.skipTest('no bank')"
	w := feeWorld(t, scripted.Script{"tests": says(feeCheck("AC1", "test_fee", exactFee, "test_bank", skips), feeCheck("AC1", "test_fee", exactFee, "test_debt", refusesDebt))})
	w.write("test_old.py", "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_rates(self):\n        self.skipTest('no rates')\n")
	contains(t, w.unattended(0, "charge a fee").gate("accept").Text, "test_rates", "no rates")
	contains(t, w.called("tests", 2)[1].Last(), "skipped or not run: test_bank")
}

func TestATestOfQAsThatDoesNotRunIsNoPass(t *testing.T) {
	const two = "from fee import fee\n\n\ndef test_zero():\n    assert fee(0) == 5\n\n\ndef test_debt():\n    assert fee(-1)\n\n\n"
	const made = "import unittest\nfrom fee import fee\n\n\nclass T(unittest.TestCase):\n    pass\n\n\nfor c in 0, 1:\n" +
		"    setattr(T, f'test_{c}', unittest.skipIf(c, 'later')(lambda self: self.assertEqual(fee(0), 5)))\n"
	for missing, reply := range map[string]string{
		"test_debt":  file("test_fee.py", two+"test_zero()\n") + check("python3 test_fee.py"),
		"test_twice": feeCheck("AC1", "test_twice", "self.fail()", "test_twice", exactFee),
		"test_aside": file("test_fee.py", feeTests("test_fee", exactFee)+"class Debts:\n    def test_aside(self):\n        assert 0\n") + check("python3 -m unittest test_fee"),
		"test_1":     file("test_fee.py", made) + check("python3 -m unittest test_fee"),
	} {
		t.Run(missing, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"tests": says(reply)})
			w.unattended(1, "charge a fee")
			contains(t, w.calls("tests")[1].Last(), "skipped or not run", missing)
		})
	}
}

func TestALaterJobCannotSkipAnEarlierJobsTest(t *testing.T) {
	tests := feeCheck("AC1", "test_fee", exactFee, "test_debt", "getattr(__import__('fee'), 'QUICK', 0) and self.skipTest('quick'); "+refusesDebt)
	w := feeWorld(t, scripted.Script{"code": says(file("fee.py", rightFee), file("fee.py", rightFee+"QUICK = 1\n")), "tests": says(tests)})
	r := w.start("--gates", "none", "charge a fee")
	r.approve("accept")
	r.ends(0)
	contains(t, w.unattended(1, "--resume", "last", "@engineer be quick").gate("accept").Text, "skipped or not run: test_debt")
}

func TestATestThatIsGoneFailsTheWorkUntilTheHumanAllowsIt(t *testing.T) {
	const stays = "self.assertEqual(fee(0), fee(1))"
	w := feeWorld(t, scripted.Script{
		"code": says(file("fee.py", rightFee) + file("test_old.py", feeTests("test_stays", stays))), "fix": says("That test held the bug in place."),
		"tests": says(feeCheck("AC1", "test_fee", exactFee)),
	})
	w.write("fee.py", wrongFee)
	w.write("test_old.py", feeTests("test_stays", stays, "test_goes", "self.assertEqual(fee(125), 12)"))
	contains(t, w.unattended(1, "the fee is wrong, and test_old.py too").gate("accept").Text, "tests gone", "test_goes")
	contains(t, w.called("fix", 1)[0].Last(), "test_goes")

	r := w.start("--resume", "last")
	r.decide(r.gate("accept"), "tick", "test_old.py::T::test_goes")
	contains(t, r.gate("accept").Text, "test_goes")
	r.ends(0)
}

func TestAFailureOfTheSuiteThatPassesOnARerunIsShownAsFlaky(t *testing.T) {
	folder := t.TempDir()
	once := "import os; first = not os.path.exists('" + folder + "/seen'); first and open('" + folder + "/seen', 'w').close(); self.assertFalse(first)"
	w := feeWorld(t, scripted.Script{"tests": says(feeCheck("AC1", "test_fee", exactFee))})
	w.write("fee.py", wrongFee)
	w.write("test_old.py", feeTests("test_moody", once))
	contains(t, w.unattended(0, "--grant", "folder "+folder+" write", "the fee is wrong").gate("accept").Text, "flaky", "test_moody")
	w.called("fix", 0)
}

func TestATeamWithoutChecksPassesOnlyIfItWritesNoCode(t *testing.T) {
	for path, status := range map[string]int{"essay.md": 0, "essay.py": 1} {
		t.Run(path, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"write": says(file(path, "# An essay\n"))})
			w.write("writer.yaml", "roles: [{name: writer, profile: You write.}]\nsteps: [{name: write, role: writer, produces: files}]\n")
			w.unattended(status, "--team", w.dir+"/writer.yaml", "write an essay")
		})
	}
}
