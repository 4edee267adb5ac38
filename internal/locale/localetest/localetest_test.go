package localetest

import (
	"slices"
	"testing"
)

func TestOnlyWordsThatNobodyTypesAreEnglish(t *testing.T) {
	got := English("规格 → code, tests. 按 Ctrl-S，运行 `teamtui setup`、/doc 或 --max-cost；@pm 改了 src/a.py 的 max_cost，AC1 用时 1.2s，sh 说 Goal: pass", "sh")
	if want := []string{"code", "tests", "Goal", "pass"}; !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}
