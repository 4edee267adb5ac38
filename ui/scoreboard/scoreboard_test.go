package scoreboard

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/eval"
	"teamtui/internal/locale"
)

func TestColumnsLineUpInChinese(t *testing.T) {
	t.Cleanup(func() { _ = locale.Use("en") })
	if err := locale.Use("zh"); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	score := eval.Score{Passed: 2, Total: 3}
	score.Name = "我的小团队"
	New(&out, false, nil).Finish(eval.Standings{Complete: true, Scores: []eval.Score{score}})
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	for heading, cell := range map[string]string{"通过": "2/3", "费用": "未知"} {
		above, _, headed := strings.Cut(lines[0], heading)
		below, _, filled := strings.Cut(lines[1], cell)
		if !headed || !filled || ansi.StringWidth(above) != ansi.StringWidth(below) {
			t.Errorf("%s is not under %s in:\n%s", cell, heading, &out)
		}
	}
}
