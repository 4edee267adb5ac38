package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/memory"
)

func TestParse(t *testing.T) {
	for section, want := range map[string]string{
		"- engineer (project, 3): Use cents.":                     "engineer|.|3|Use cents.;",
		"\uFEFF- all (user, 2): 注释用中文写。\r\n":                      "||2|注释用中文写。;",
		"1. **@Engineer** (User, importance 1): Use cents.":       "engineer||1|Use cents.;",
		"* **qa (project, 5):** Test **all** paths.":              "qa|.|3|Test **all** paths.;",
		"1、工程师（用户，高）：金额用分。":                                       "||3|金额用分。;",
		"Here they are:\nqa: Test\n  the edges.\n\nThat is all.":  "qa|.|2|Test the edges.;",
		"- designer [project, 1] - Use blue.":                     "|.|1|Use blue.;",
		"- Dates: use ISO.\n- Call close() last.":                 "|.|2|Dates: use ISO.;|.|2|Call close() last.;",
		"- None of the tests may sleep.":                          "|.|2|None of the tests may sleep.;",
		"None\n- None.\n- **None**\n- 无\n- qa (project, 2): none": "",
		strings.Repeat("- qa: x\n", 7):                            strings.Repeat("qa|.|2|x;", 5),
		"- " + strings.Repeat("长", 400):                           "|.|2|" + strings.Repeat("长", 299) + "…;",
	} {
		got := ""
		for _, l := range memory.Parse(section, []string{"engineer", "qa"}) {
			got += fmt.Sprintf("%s|%s|%d|%s;", l.Role, l.Project, l.Importance, l.Text)
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", section, got, want)
		}
	}
}
