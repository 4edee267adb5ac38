package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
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
			state, _ := engine.New(roles, engine.Rules{})
			if state, _, err = engine.Step(state, orders.Say{Text: c.typed}); err != nil {
				t.Fatal(err)
			}
			if state, _, err = engine.Step(state, engine.Surveyed{Work: engine.Work(engine.Effects(state)[0].ID())}); err != nil {
				t.Fatal(err)
			}
			if state, _, err = engine.Step(state, orders.Say{Text: c.typed, Attached: attached}); err != nil {
				t.Fatal(err)
			}
			for _, told := range state.Roles[roles.Step(c.step).Role].Messages[1:3] {
				if !strings.Contains(told.Content, "\"\"\"\n"+c.want+"\n") {
					t.Errorf("%q is passed on as:\n%s", c.typed, told.Content)
				}
			}
		}
	}
}

func TestAStopWhileTheWorkspaceIsSurveyedKeepsTheFirstCallFromBeingMade(t *testing.T) {
	for request, first := range map[string]string{"greet me": "spec", "@engineer greet me": "code"} {
		p := newPlayer(t)
		p.play("team default")
		p.store(mustStep(p, orders.Say{Text: request}))
		p.must(p.send(engine.Stop{}))
		if calls := wanted[engine.CallModel](p); len(calls) > 0 || p.state.Status() != engine.StatusStopped {
			t.Errorf("%q is %s, with %d calls", request, p.state.Status(), len(calls))
		}
		p.must(p.send(engine.Continue{}))
		p.call(first)
	}
}

func mustStep(p *player, input engine.Input) (*engine.State, []engine.Event) {
	state, events, err := engine.Step(p.state, input)
	p.must(err)
	return state, events
}

func TestFilesAttachedForOneRoleReachNoOther(t *testing.T) {
	p := newPlayer(t)
	p.play("file README\n| A project.\nteam default")
	p.must(p.send(orders.Say{Text: "@engineer see @notes.txt", Attached: []reply.File{{Path: "notes.txt", Content: "for your eyes"}}}))
	p.must(p.send(orders.Say{Text: "@qa hello"}))
	for step, want := range map[string]bool{"code": true, "tests": false} {
		if told := fmt.Sprint(p.call(step).Request.Messages); strings.Contains(told, "for your eyes") != want {
			t.Errorf("%s is told %s", step, told)
		}
	}
}

func TestChecksWithNoCheckAreNotShownAsPassed(t *testing.T) {
	p := newPlayer(t)
	p.play("team solo gates=none\nsay greet me\nuntil gate accept")
	if status := p.state.StepStatus(p.state.Team.StepOfKind(team.Checks).Name); status != engine.StatusSkipped {
		t.Errorf("they are %s", status)
	}
}
