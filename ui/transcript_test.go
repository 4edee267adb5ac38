package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/scripted"
)

func expectInOrder(t *testing.T, m *model, texts ...string) {
	t.Helper()
	rest, found := plainScreen(m), false
	for _, text := range texts {
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is not in its place in:\n%s", text, plainScreen(m))
		}
	}
}

func TestATeamThatTalksOpensAsOneTranscript(t *testing.T) {
	t.Setenv(teamVariable, "chat")
	m := newTestModel(t, scripted.Script{
		"talk": {{Text: "Add them up."}, {Text: "That is the sum, so", Hold: make(chan struct{})}}, "code": says("```sh\necho sum $((40+2))\n```"),
	})
	ask(t, m)
	follow(t, m, "That is the sum, so")
	expectInOrder(t, m, "Transcript", "Product manager ● writing", "── You", "greet me", "── Product manager talk", "Add them up.",
		"── Engineer code", "sum 42", "── Product manager talk", "That is the sum, so")
	typeInto(m, "ctrl+n")
	expect(t, m, "╭ 1 Product manager", "Transcript")
}

func TestTheTranscriptIsSearchedAndHoldsStillWhileRolesStreamAndFinish(t *testing.T) {
	var items strings.Builder
	for i := range 100 {
		fmt.Fprintf(&items, "- item %d.\n", i)
	}
	done := make(chan struct{})
	m := newTestModel(t, scripted.Script{"code": {{Text: items.String(), Hold: make(chan struct{})}}, "tests": {{Text: tests, Hold: done}}})
	ask(t, m)
	follow(t, m, "item 99.", "sh test_greet.sh")
	typeInto(m, "ctrl+n", "/", "ac1: it", "enter")
	expectInOrder(t, m, "┏ Transcript", "AC1: it prints hello", "1/1")
	typeInto(m, "/", "item 50", "enter")
	firstLine := func() string { return strings.Split(plainScreen(m), "\n")[m.layout.inside(m.transcript).Min.Y] }
	top := firstLine()
	close(done)
	if follow(t, m, "tests ✓"); firstLine() != top || !strings.Contains(top, "item") {
		t.Errorf("the first line was %q:\n%s", top, plainScreen(m))
	}
	typeInto(m, "esc", "g", " ")
	checkSizes(t, "the transcript", m)
}

// BenchmarkTranscript opens that of a session of 10,000 entries, and then draws a frame of it.
func BenchmarkTranscript(b *testing.B) {
	m := newTestModel(b, nil)
	m.Update(tea.WindowSizeMsg{Width: 200, Height: 50})
	settle(b, m, orders.Say{Text: "greet me"})
	long := &engine.State{Team: m.state.Team}
	for i := range 10_000 {
		step := long.Team.Steps[i%4]
		long.Entries = append(long.Entries, engine.Entry{ID: i, Kind: engine.ReplyEntry, Role: step.Role, Step: step.Name, Text: spec})
	}
	frame := func() {
		m.transcript.Sync(long, m.roles)
		m.transcript.Draw(86, 44)
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			m.transcript.Reset()
			frame()
		}
	})
	b.Run("frame", func(b *testing.B) {
		for b.Loop() {
			frame()
		}
	})
}
