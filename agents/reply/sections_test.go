package reply

import (
	"maps"
	"slices"
	"testing"
)

var (
	headings = []Term{{"Goal", []string{"目标"}}, {"Acceptance criteria", []string{"验收标准"}}, {"Size", []string{"规模"}}}
	verdicts = []Term{{"pass", []string{"通过", "LGTM"}}, {"changes", []string{"修改", "不通过"}}}
)

func TestHeadingSpellings(t *testing.T) {
	for _, heading := range []string{
		"# Goal\n", "#### GOALS:\n", "##Goal\n", "## 1. **Goal**\n", "## 一、目标\n", "## 🎯 Goal ##\n", "## Goal（目标）\n", "## 目的 (Goal)\n", "## Goal / 目标\n",
		"**Goal**\n", "**Goal:** ", "**Goal**: ", "Goal: ", "目标：", "1. **Goal**: ", "- Goal: ", "## Goal: ", "Goal\n----\n", "\ufeff## Goal\r\n\r\n",
	} {
		if got := Sections(heading+"win\n", headings); !maps.Equal(got, map[string]string{"Goal": "win"}) {
			t.Errorf("%q: %q", heading, got)
		}
	}
}

func TestWhereSectionsEnd(t *testing.T) {
	for text, want := range map[string]map[string]string{
		"## Goal\na\n### More\nb\n\n---\n## Notes\nc":      {"Goal": "a\n### More\nb"},
		"# Goal\n### Size\nsmall":                          {"Goal": "", "Size": "small"},
		"## Goal\nSize: 20 cells\n## Size\nsmall":          {"Goal": "Size: 20 cells", "Size": "small"},
		"## Goal\n- Size: 20 cells":                        {"Goal": "- Size: 20 cells"},
		"## Goal\na\n\n**Size**: small":                    {"Goal": "a", "Size": "small"},
		"## Goal\n´´´\n## Size\n´´´":                       {"Goal": md("´´´\n## Size\n´´´")},
		"´´´markdown\n## Goal\n´´´sh\n# Size\n´´´\n´´´\n":  {"Goal": md("´´´sh\n# Size\n´´´")},
		"What is the goal?\nThe size: unknown\n## Goal 2x": {},
	} {
		if got := Sections(md(text), headings); !maps.Equal(got, want) {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestChoice(t *testing.T) {
	for want, sections := range map[string][]string{
		"pass":    {"pass", "**pass** - no changes needed", "✅ `PASS`.", "Verdict: pass", "LGTM!", "审核通过，无需修改", "通过（pass）", "Pass with two notes", "```text\npass\n```"},
		"changes": {"changes", "Changes requested: the tests do not pass", "Needs changes", "不通过", "需要修改。"},
		"": {
			"", "does not pass", "doesn't pass", "未通过", "pass or changes", "`pass` / `changes`", "pass | changes", "- pass\n- changes", "pass?", "Pass: no",
			"No changes", "Tests pass, but it leaks", "通过阅读代码发现问题", "passable", "pass if you fix it", "pass, or changes",
		},
	} {
		for _, section := range sections {
			if got := Choice(section, verdicts); got != want {
				t.Errorf("%q: %q, want %q", section, got, want)
			}
		}
	}
}

func TestCriteria(t *testing.T) {
	want := []Criterion{{"AC1", "`add` works"}, {"AC2", "-h helps you"}}
	for _, section := range []string{
		"- AC1: ´add´ works\n- AC2: -h helps you",
		"These hold:\n\n* **AC-1:** ´add´ works\n* **AC-2**: -h helps\n  you\n\nThat is all.",
		"ac1：´add´ works\r\nAC 02 - -h helps you",
		"1. [ ] [AC1] ´add´ works\n2. [x] **AC2: -h helps** you",
		"| ID | Text |\n|---|---|\n| AC1 | ´add´ works |\n| **AC2** | -h helps you |",
		"### AC1\n´add´ works\n\n### AC2: -h helps\n- you",
		"- Basics\n  - AC1: ´add´ works\n  - AC2: -h helps you",
		"1. ´add´ works\n2. -h helps\n   - you",
		"- AC1: ´add´ works\n- AC1: -h helps you",
		"- ´add´ works\n- AC2: -h helps you",
		"AC1–AC2 use an empty list.\n- AC1: ´add´ works\n- AC2: -h helps you\n\nAC2 is the harder one.",
		"- AC1、AC2 都从空列表开始\n- AC1: ´add´ works\n- AC2: -h helps you",
	} {
		if got := Criteria(md(section)); !slices.Equal(got, want) {
			t.Errorf("%q: %q", section, got)
		}
	}
}

func TestProgram(t *testing.T) {
	for want, sections := range map[string][]string{
		"python a.py": {
			"Start it:\n´´´sh\n$ python a.py\n´´´\n´´´\nhi\n´´´", "´python a.py´", "In ´src´, run ´python a.py´.", "python a.py", "启动：\n- python a.py",
			"´pip install x´, then ´python a.py´",
		},
		"todo list":     {"´todo list´", "$ todo list"},
		"go run .":      {"go run ."},
		"python 贪吃蛇.py": {"python 贪吃蛇.py"},
		"": {
			"", "none", "´None´", "无", "None. Test with ´pytest´.", "´´´\nnone\n´´´", "It is a library: import ´calc´.", "make sure it is installed",
			"´´´python\nimport calc\n´´´", "´´´sh\npython a", "´index.html´",
		},
	} {
		for _, section := range sections {
			if got := Program(md(section)); got != want {
				t.Errorf("%q: %q, want %q", section, got, want)
			}
		}
	}
}
