package engine

import (
	"strings"
	"testing"

	"teamtui/agents/reply"
	"teamtui/agents/team"
)

func TestPastedCodeKeepsTheIndentOfItsFirstLine(t *testing.T) {
	roles, err := team.Load(team.Default, team.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	const code = "    @cached\n    def area(self):"
	for _, c := range []struct{ typed, step, want string }{
		{"\n \n" + code + "\n\n", "spec", code},
		{"@engineer\n" + code, "code", code},
		{" @engineer: " + code, "code", code},
		{"@engineer fix\nthis", "code", "fix\nthis"},
		{"  one line ", "spec", "one line"},
	} {
		for _, attached := range [][]reply.File{nil, {{Path: "a.py", Content: "pass\n"}}} {
			state, _ := New(roles, Rules{})
			if state, _, err = Step(state, Say{Text: c.typed}); err != nil {
				t.Fatal(err)
			}
			if state, _, err = Step(state, Surveyed{Work: Work(Effects(state)[0].ID())}); err != nil {
				t.Fatal(err)
			}
			if state, _, err = Step(state, Say{Text: c.typed, Attached: attached}); err != nil {
				t.Fatal(err)
			}
			for _, told := range state.conversationOf(c.step).Messages[1:3] {
				if !strings.Contains(told.Content, "\"\"\"\n"+c.want+"\n") {
					t.Errorf("%q is passed on as:\n%s", c.typed, told.Content)
				}
			}
		}
	}
}
