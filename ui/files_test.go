package ui

import (
	"strings"
	"testing"

	"teamtui/agents/orders"
	"teamtui/agents/reply"
	"teamtui/internal/scripted"
)

func TestAPathIsCompletedAndAttached(t *testing.T) {
	a := start(t, nil).has("src/store/todo.py", "the store").has("my notes.txt", "the notes")
	a.press("fix @sttd").shows("▸ src/store/todo.py").press("tab", "like @note").shows("▸ my notes.txt")
	a.press("enter").shows(`› fix @src/store/todo.py like @"my notes.txt"`).press("enter").shows(specGate)
	if body := string(a.model.Requests()[0].Body); !strings.Contains(body, "the store") || !strings.Contains(body, "the notes") {
		t.Errorf("the files are not in:\n%s", body)
	}
}

func TestAWholePathAtTheEndIsSent(t *testing.T) {
	a := start(t, nil).has("a.go", "package a").has("a.go.bak", "old")
	a.press("look at @a.go").shows("▸ a.go", "a.go.bak").press("enter").shows(specGate)
}

func TestAWordThatOnlyResemblesAPathIsSentAsItIs(t *testing.T) {
	a := start(t, nil).has("pro/per/ty.py", "")
	a.press("use @property").shows("▸ pro/per/ty.py").press("enter").shows(specGate, "teamtui  use @property")
	a.send("/rename about @ty").shows("teamtui  about @ty")
}

func TestFilesAreApprovedOneByOne(t *testing.T) {
	a := start(t, scripted.Script{"tests": never}).toCodeGate().press("tab", "d").shows("file 1 of 2", "echo hello").hides("stty size")
	a.press("right", "x").shows("file 2 of 2", "stty size", "1 file left out").press("d").shows("game.sh  left out", "approve the rest").hides("game.sh  new")
	a.press("a").wrote("greet.sh", greeter).lacks("game.sh")
}

func TestAGateShowsRenamesAndDeletions(t *testing.T) {
	moves := reply.FormatMoves([]reply.Move{{From: "old.txt", To: "new.txt"}, {From: "junk.txt"}})
	a := start(t, scripted.Script{"code": says(moves), "tests": never}).has("old.txt", "moving words\n").has("junk.txt", "junk words\n")
	a.toCodeGate().shows("old.txt → new.txt  renamed", "junk.txt  deleted", "renamed from old.txt", "junk words").hides("moving words")
	a.press("tab", "a").wrote("new.txt", "moving words\n").lacks("old.txt").lacks("junk.txt")
}

func TestTheFilesOfAcceptanceCanBeWalkedButNotLeftOut(t *testing.T) {
	start(t, nil).toAcceptance().press("tab", "d").shows("file 1 of 3").press("x", "nn").shows("file 3 of 3").hides("left out")
}

func TestAJoinedEmojiIsNotCutAtAGate(t *testing.T) {
	m := newTestModel(t, scripted.Script{"spec": says(strings.Repeat("👩‍👩‍👧", 40) + "\n" + spec)})
	settle(t, m, orders.Say{Text: "greet me"})
	typeInto(m, "tab", "z")
	if screen := m.View().Content; strings.Count(screen, "👧") != 40 {
		t.Errorf("some are missing:\n%s", screen)
	}
}
