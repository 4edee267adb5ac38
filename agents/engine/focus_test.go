package engine

import (
	"strings"
	"testing"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A whole file from the role would replace the newer version, since it is taken to know that.
func TestAFixIsToldOfChangesToAFileThatItHasAnOlderVersionOf(t *testing.T) {
	played, err := team.Load(team.Default, team.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	drafts := map[string]Handoff{
		"spec":    {Prose: specText + "large"},
		"design":  {Prose: designText + "- T1: a\n- T2: b"},
		"code.T1": {Changes: []patch.Change{{Path: "util.txt", Before: "the old helper\n", After: "the new helper\n"}}},
		"code.T2": {Changes: []patch.Change{{Path: "broken.txt", After: "x", Created: true}, {Path: "big.txt", After: strings.Repeat("unrelated\n", 2000), Created: true}}},
		"tests":   {Changes: []patch.Change{{Path: "test_broken.txt", After: "y", Created: true}}, Commands: []reply.Command{{Script: "pytest", Check: true}}},
	}
	next := func(state *State) Input {
		effects := Effects(state)
		if len(effects) == 0 && len(state.Gates) > 0 {
			return Approve{Gate: state.Gates[0].ID}
		} else if len(effects) == 0 {
			return Say{Text: "build it"}
		}
		switch effect := effects[0].(type) {
		case Survey:
			return Surveyed{Work: effect.Work, Overview: Overview{Text: "the old helper\n", Files: 1, Shown: map[string]string{"util.txt": "the old helper\n"}}}
		case CallModel:
			return Replied{Work: effect.Work, Reply: model.Reply{Message: model.Message{Role: model.Assistant, Content: effect.Step}}}
		case Stage:
			return Staged{Work: effect.Work, Draft: drafts[effect.Text]}
		case Write:
			return Written{Work: effect.Work}
		case Execute:
			return Executed{Work: effect.Work, Outcome: Outcome{ExitCode: 1, Text: "error in broken.txt\n"}}
		}
		return Observed{Work: Work(effects[0].ID())}
	}
	state, _ := New(played, Rules{Mode: EveryGate})
	for range 100 {
		if call, isDue := state.Call("fix"); isDue {
			prompt := call.Request.Messages[len(call.Request.Messages)-1].Content
			if !strings.Contains(prompt, "the new helper") || strings.Contains(prompt, "unrelated") {
				t.Fatalf("the fix is told:\n%.3000s", prompt)
			}
			return
		} else if state, _, err = Step(state, next(state)); err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("no fix was asked for")
}
