package wording

import (
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// check wants each text as it is in English, and then translated.
func check(t *testing.T, translate func(string) string, cases map[string]string) {
	t.Helper()
	t.Cleanup(func() { _ = locale.Use("en") })
	for _, language := range []string{"en", "zh"} {
		_ = locale.Use(language)
		for text, want := range cases {
			if language == "en" || want == "" {
				want = text
			}
			if got := translate(text); got != want {
				t.Errorf("in %s, %q became %q, want %q", language, text, got, want)
			}
		}
	}
}

func TestOnlyTheFormOfAReplyIsTranslated(t *testing.T) {
	check(t, Reply, map[string]string{
		"## Verdict\n\n**Pass**\npass":               "## 结论\n\n**通过**\npass",
		"### Findings:\r\nNone.\r\n":                 "### 评审意见:\n无\n",
		"**Verdict:** changes":                       "**结论:** 需要修改",
		"- AC1: 不崩溃 (bug)":                           "- AC1: 不崩溃（缺陷）",
		"- T2: 说明 (files: a.py, tests; needs: T1)":   "- T2: 说明（文件：a.py, tests；依赖：T1）",
		"- engineer (project, 2): 先运行。":              "- 工程师（项目，2）：先运行。",
		"File: code.py":                              "文件：code.py",
		"## Goal of the game\npass\n## 自己的标题\nsmall": "",
		"## Run\n```sh\n## Goal\npass\n```\npass":    "## 运行\n```sh\n## Goal\npass\n```\npass",
		"Goal\n    # Run":                            "",
	})
}

func TestAToolCallKeepsItsSubjectAndAServersAnswer(t *testing.T) {
	check(t, ToolCall, map[string]string{
		"read_file tests": "读取 tests",
		"read_file a.py: a.py does not exist; list_files shows what does": "读取 a.py：a.py 不存在；可以先列出文件",
		"mcp__docs__find: exit 1": "",
		"$ run check":             "",
	})
}

func TestAReportKeepsWhatARoleOrACommandWrote(t *testing.T) {
	state := &engine.State{Handoffs: []record.Handoff{{Role: "reviewer", Prose: "## Findings\nAll that I tried passed"}}}
	check(t, func(text string) string { return Report(state, text) }, map[string]string{
		"## Checks\n✓ Check 1 passed (2 tests passed)\n```text\n2 tests passed\n```": "## 检查\n✓ 检查 1：通过（2 个测试通过）\n```text\n2 tests passed\n```",
		"## Findings\nAll that I tried passed":                                       "## 评审意见\nAll that I tried passed",
	})
}
