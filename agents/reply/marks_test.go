package reply

import (
	"slices"
	"strings"
	"testing"
)

func TestACriterionsMarkIsReadInAnyBracketsAndCase(t *testing.T) {
	for text, want := range map[string][3]bool{
		"looks calm (human)": {true, false, false}, "[Manual] looks calm": {true, false, false}, "界面美观（人工判断）": {true, false, false},
		"hm(125) is 2h05 (Bug)": {false, true, false}, "不再崩溃【缺陷】": {false, true, false}, "still sorts (kept)": {false, false, true},
		"prints a human-readable size": {}, "finds the bug": {}, "size(human=True) is 1K": {},
		"raises with a message (human readable)": {}, "in (manual) mode it asks": {}, "切换模式（手动模式）": {},
		"size(human) is 1K": {}, "count(bug) is 1": {}, "(human) is what it prints for 1": {true, false, false},
	} {
		c := Criterion{Text: text}
		if got := [3]bool{c.IsForHuman(), c.IsBug(), c.IsKept()}; got != want {
			t.Errorf("%q is for a human, a bug, kept: %v, want %v", text, got, want)
		}
	}
}

func TestATestsNameMentionsItsCriteria(t *testing.T) {
	for name, want := range map[string]string{
		"test_ac2_rounds": "AC2", "TestAC10Rounds": "AC10", "testAc3": "AC3", "AC-04: rounds": "AC4", "test_ac1_ac2": "AC1 AC2", "验收AC1：取整": "AC1",
		"test_ac1_2": "AC1 AC1.2", "test_mac1": "", "test_hmac256": "", "TestHMAC256": "",
	} {
		if got := Mentioned(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q mentions %q, want %q", name, got, want)
		}
	}
}

func TestAListGivesEachCriterionTheLinesBeneathIt(t *testing.T) {
	lines := Listing("### AC1\r\n- test_a\r\n- test_b\r\n\r\nOther words on test_x.\r\nI wrote tests for AC1–AC2, and updated test_x.\r\n- AC2: test_c\r\n  - test_d\r\n- test_y\r\n")
	for id, want := range map[string]string{"AC1": "ab", "AC2": "cd"} {
		for _, letter := range "abcdxy" {
			if has := strings.Contains(lines[id], "test_"+string(letter)); has != strings.ContainsRune(want, letter) {
				t.Errorf("%s has %q", id, lines[id])
			}
		}
	}
}
