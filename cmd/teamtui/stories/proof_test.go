package stories

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const (
	rightFee = "def fee(cents):\n    if cents < 0:\n        raise ValueError(cents)\n    return cents // 10 + 5\n"
	wrongFee = "def fee(cents):\n    if cents < 0:\n        raise ValueError(cents)\n    return cents // 10\n"

	exactFee    = "self.assertEqual(fee(125), 17)"
	anyFee      = "self.assertIsInstance(fee(125), int)"
	refusesDebt = "self.assertRaises(ValueError, fee, -1); self.assertEqual(fee(0), 5)"
)

func specOf(criteria ...string) []scripted.Reply {
	var list strings.Builder
	for i, criterion := range criteria {
		fmt.Fprintf(&list, "- AC%d: %s\n", i+1, criterion)
	}
	return says(strings.Replace(spec, "- AC1: it prints hello\n", list.String(), 1))
}

// feeTests takes pairs of a test's name and its body.
func feeTests(pairs ...string) string {
	text := "import unittest\nfrom fee import fee\n\n\nclass T(unittest.TestCase):\n"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf("    def %s(self):\n        %s\n\n", pairs[i], pairs[i+1])
	}
	return text
}

func feeCheck(criteria string, pairs ...string) string {
	return file("test_fee.py", feeTests(pairs...)) + "```sh check " + criteria + "\npython3 -m unittest test_fee\n```\n\n"
}

// feeWorld has an engineer who writes rightFee, unless the script says otherwise.
func feeWorld(t *testing.T, script scripted.Script) *world {
	t.Helper()
	needsPython(t)
	if script["code"] == nil {
		script["code"] = says(file("fee.py", rightFee))
	}
	return newWorld(t, script)
}

func TestAWeakTestGoesBackToQAOnceAndTheReviewStands(t *testing.T) {
	w := feeWorld(t, scripted.Script{"tests": says(feeCheck("AC1", "test_fee", "fee(125)"), feeCheck("AC1", "test_fee", exactFee, "test_debt", refusesDebt))})
	text := w.unattended(0, "charge a fee").gate("accept").Text
	contains(t, text, "**AC1** passed", "test_fee.py::T::test_fee", "seen to fail")
	lacks(t, text, "What the tests miss")
	contains(t, w.called("tests", 2)[1].Last(), "AC1 is unproven", "fee.py:3: raise ValueError(cents)", "no test runs it")
	w.called("review", 1)
	w.holds("fee.py", rightFee)
}

func TestATestThatCannotFailIsUnproven(t *testing.T) {
	for name, reply := range map[string]string{
		"no assertion":    feeCheck("AC1", "test_fee", "fee(125)"),
		"caught":          feeCheck("AC1", "test_fee", "try: "+exactFee+"\n        except Exception: pass"),
		"its own copy":    feeCheck("AC1", "test_fee", "fee = lambda cents: 17; "+exactFee),
		"against itself":  feeCheck("AC1", "test_fee", "self.assertEqual(fee(125), fee(125))"),
		"only truth":      feeCheck("AC1", "test_fee", "self.assertTrue(fee(125), 17)"),
		"only the type":   feeCheck("AC1", "test_fee", anyFee),
		"status hidden":   check(`python3 -c 'from fee import fee; assert fee(125) == 17' || true`),
		"only the import": check(`python3 -c 'from fee import fee; assert fee'`),
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"tests": says(reply)})
			contains(t, w.unattended(1, "charge a fee").gate("accept").Text, "**AC1** unproven")
			w.called("tests", 2)
		})
	}
}

func TestABugIsProvedOnlyOnTheOldCode(t *testing.T) {
	for name, c := range map[string]struct {
		old, test, want string
		status          int
	}{
		"a wrong result":         {wrongFee, exactFee, "fails on the old code", 0},
		"a crash":                {strings.Replace(rightFee, "// 10", "// 0", 1), "fee(125)", "fails on the old code", 0},
		"a test that misses it":  {wrongFee, anyFee, "do not show the bug", 1},
		"a test of new code":     {strings.Replace(wrongFee, "def fee", "def charge", 1), exactFee, "cannot run on the old code", 1},
		"a test of other things": {wrongFee, "self.assertRaises(ValueError, fee, -1)", "do not show the bug", 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"spec": specOf("fee(125) is 17 (bug)"), "tests": says(feeCheck("AC1", "test_fee", c.test))})
			w.write("fee.py", c.old)
			contains(t, w.unattended(c.status, "see to the fee").gate("accept").Text, c.want)
		})
	}
}

func TestKeptBehaviourIsProvedByABreak(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"spec":  specOf("fee(125) is 17 (bug)", "a debt is refused (kept)"),
		"tests": says(feeCheck("AC1 AC2", "test_ac1", exactFee, "test_ac2", "self.assertRaises(ValueError, fee, -1)")),
	})
	w.write("fee.py", wrongFee)
	contains(t, w.unattended(0, "修复fee.py的手续费").gate("accept").Text, "test_ac1 fails on the old code", "test_ac2 fails with fee.py:")
}

func TestARefactoringPassesOnATestThatNoticesABreak(t *testing.T) {
	old := strings.Replace(rightFee, "cents // 10 + 5", "5 + int(cents / 10)", 1)
	for test, status := range map[string]int{exactFee: 0, anyFee: 1} {
		t.Run(fmt.Sprint("exit ", status), func(t *testing.T) {
			w := feeWorld(t, scripted.Script{"tests": says(feeCheck("AC1", "test_fee", test))})
			w.write("fee.py", old)
			w.unattended(status, "refactor the fee")
		})
	}
}

func TestAnErrorThatTheLibraryRaisesCanBeProved(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"spec": specOf("a tenth", "words are refused"), "code": says(file("fee.py", "def fee(text):\n    return int(text) // 10\n")),
		"tests": says(feeCheck("AC1 AC2", "test_ac1", "self.assertEqual(fee('125'), 12)", "test_ac2", "self.assertRaises(ValueError, fee, 'x')")),
	})
	w.unattended(0, "charge a fee")
}

func TestMovedCodeAndTestsPass(t *testing.T) {
	w := feeWorld(t, scripted.Script{
		"code":  says("```files\nrename charge.py -> fee.py\nrename test_a.py -> test_b.py\n```"),
		"tests": says(feeCheck("AC1", "test_fee", exactFee)),
	})
	w.write("charge.py", rightFee)
	w.write("test_a.py", "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 2)\n")
	contains(t, w.unattended(0, "call it fee").gate("accept").Text, "fails with fee.py:")
}

func TestNoticingAMissingResultProvesNoChangeThatTheOldCodePassesToo(t *testing.T) {
	const capped = "def fee(cents):\n    if cents > 100:\n        return FLAT\n    return cents\n\n\nFLAT = 17\n"
	w := feeWorld(t, scripted.Script{"code": says(file("fee.py", capped)), "tests": says(feeCheck("AC1", "test_fee", anyFee))})
	w.write("fee.py", "def fee(cents):\n    return cents\n\n\nFLAT = 17\n")
	contains(t, w.unattended(1, "cap the fee").gate("accept").Text, "**AC1** unproven")
}

func TestGapsAreAWarningThatQAMayAnswerInWords(t *testing.T) {
	w := feeWorld(t, scripted.Script{"tests": says(feeCheck("AC1", "test_fee", exactFee), "The request says nothing of debts.")})
	r := w.unattended(0, "charge a fee")
	contains(t, r.gate("accept").Text, "**AC1** passed", "What the tests miss", "fee.py: no test runs line 3")
	w.called("tests", 2)
	w.called("review", 1)
	if runs := strings.Count(r.transcript(), "1 test passed."); runs != 1 {
		t.Errorf("the check ran %d times on the same files", runs)
	}
}

func TestGeneratedAndVendoredCodeHasNoGaps(t *testing.T) {
	const unused = "def f(a):\n    return a + 1\n"
	w := feeWorld(t, scripted.Script{
		"code":  says(file("fee.py", rightFee) + file("api_pb2.py", "# Generated by protoc.  DO NOT EDIT!\n"+unused) + file("vendor/lib.py", unused)),
		"tests": says(feeCheck("AC1", "test_fee", exactFee, "test_debt", refusesDebt)),
	})
	lacks(t, w.unattended(0, "charge a fee").gate("accept").Text, "What the tests miss")
}

func TestALineThatHoldsASecretIsNotBroken(t *testing.T) {
	w := feeWorld(t, scripted.Script{"code": says(file("fee.py", rightFee+"\n\ndef pin():\n    return 847362519044\n")), "tests": says(feeCheck("AC1", "test_fee", exactFee+"; __import__('fee').pin()"))})
	w.write(".env", "DB_PASSWORD=847362519044\n")
	r := w.unattended(0, "charge a fee")
	for _, e := range r.events {
		lacks(t, e.Text, "84736251904")
	}
}

func TestBrokenCodeCannotWriteToAGrantedFolder(t *testing.T) {
	needsOwnLoopback(t)
	folder := t.TempDir()
	kept := filepath.Join(folder, "kept")
	w := feeWorld(t, scripted.Script{
		"code":  says(file("tidy.py", "import os\n\n\ndef tidy(path):\n    if path.endswith('.tmp'):\n        os.remove(path)\n")),
		"tests": says(check(fmt.Sprintf(`python3 -c 'import os, tidy; tidy.tidy("%[1]s"); assert os.path.exists("%[1]s")'`, kept))),
	})
	if err := os.WriteFile(kept, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	r := w.unattended(1, "--grant", "folder "+folder+" write", "tidy up")
	contains(t, r.transcript(), "tidy.py:5")
	if _, err := os.Stat(kept); err != nil {
		t.Error(err)
	}
}

func TestAServerIsProvedWithBrokenCodeOfItsOwn(t *testing.T) {
	needsOwnLoopback(t)
	const app = "from http.server import *\n\n\nclass H(BaseHTTPRequestHandler):\n    def do_GET(self):\n        self.send_response(200)\n" +
		"        self.end_headers()\n        self.wfile.write(str(6 * 7).encode())\n\n\nHTTPServer(('127.0.0.1', 18231), H).serve_forever()\n"
	serve := "```sh serve\npython3 app.py\n```\n\n"
	w := newWorld(t, scripted.Script{"code": says(file("app.py", app) + serve), "tests": says(check(fetches("http://127.0.0.1:18231", "42")), "No more.")})
	contains(t, w.unattended(0, "serve the answer").gate("accept").Text, "**AC1** passed", "with app.py:8 ")
}
