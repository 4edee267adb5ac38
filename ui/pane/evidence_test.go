package pane

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

func sampleEvidence() record.Evidence {
	var tests []record.Test
	for i := range 6 {
		tests = append(tests, record.Test{Test: verdict.Test{Name: fmt.Sprint("test_", i), File: "test_clock.py", Status: verdict.Passed}, Line: i + 1})
	}
	return record.Evidence{
		Criteria: []record.CriterionResult{
			{Criterion: reply.Criterion{ID: "AC1", Text: "pads"}, Result: record.Passed, Tests: tests, Seen: &record.Sighting{Test: "test_5", Break: &record.Gap{Path: "clock.py", Line: 2}}},
			{Criterion: reply.Criterion{ID: "AC2", Text: "rounds"}, Result: record.Unproven, Detail: "nothing made it fail"},
			{Criterion: reply.Criterion{ID: "AC3", Text: "looks calm"}, Result: record.ToJudge},
		},
		Checks: []record.CheckResult{{
			Command: reply.Command{Script: "pytest"}, Result: record.TestsGone, Gone: []string{"test_old"}, Flaky: []string{"test_net"},
			Skipped: []verdict.Test{{Name: "test_later", Message: "not\x1b[2J yet"}},
		}},
		Gaps:     []record.Gap{{Path: "clock.py", Line: 1, Code: "if m < 0:", Broken: "if m <= 0:"}, {Path: "clock.py", Line: 9, Code: "raise 错误"}},
		MoreGaps: true,
		Changes:  []patch.Change{{Path: "clock.py", Created: true, After: "if m < 0:\n    raise 错误\n"}},
	}
}

func wantInOrder(t *testing.T, lines []string, wants ...string) {
	t.Helper()
	whole := ansi.Strip(strings.Join(lines, "\n"))
	rest, found := whole, false
	for _, want := range wants {
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is not in its place in:\n%s", want, whole)
		}
	}
}

func TestAcceptanceNamesTestsAndMarksGapsOnTheirLines(t *testing.T) {
	look, e := paint.NewLook(""), sampleEvidence()
	s := &sheet{look: look, files: changedFiles(look, e.Changes, nil, notesOf(e.Gaps, nil)...)}
	s.evidence(engine.Gate{}, e, record.Review{}, nil)
	s.diff()
	view := scroll.View{Sections: s.sections}
	wantInOrder(t, view.Lines(76, 100), "miss 2 changed lines", "Time ran out",
		"AC1", "✓ test_5", "test_1", "and 3 more", "seen to fail with clock.py:2 broken", "AC2", "unproven", "nothing made it fail", "for you to judge",
		"test_old  gone", "test_net  flaky", "test_later  skipped: not", "[2J yet",
		"+ if m < 0:", "no test notices: if m <= 0:", "+     raise 错误", "no test runs this line")
	for width := 12; width < 110; width++ {
		if i := slices.IndexFunc(view.Lines(width, 500), func(line string) bool { return look.Width(line) > width }); i >= 0 {
			t.Fatalf("%q is wider than %d", view.Lines(width, 500)[i], width)
		}
	}
}

func TestTheListKeepsItsPlaceAndItsChoices(t *testing.T) {
	list, findings := NewItems(paint.NewLook("")), []record.Finding{{ID: "F1", Path: "clock.py", Line: 1, Text: "wrong"}}
	list.Set(sampleEvidence(), findings)
	list.Toggle()
	list.Scroll(9)
	ticked := sampleEvidence()
	ticked.Criteria[2].Result, ticked.Criteria[0].Tests = record.Ticked, nil
	list.Set(ticked, findings)
	if item := list.Selected(); item.Tick != "AC3" || !item.Ticked || !slices.Equal(list.Chosen(), []string{"F1"}) {
		t.Errorf("selected %+v, and chose %q", item, list.Chosen())
	}
	list.ToggleAll()
	wantInOrder(t, list.Draw(76, 20).Lines, "[x] F1 clock.py:1 wrong", "▸ ✓ AC3", "[x] clock.py:9 raise", "✗ test_old", "looks calm")
}

func TestASourceOpensAtItsTest(t *testing.T) {
	text := strings.Repeat("x = 1\r\n", 70) + "def test_pads():\r\n" + strings.Repeat("\tpass\r\n", 70)
	for _, source := range []Source{{Path: "t.py", Line: 71}, {Path: "t.py", Name: "t.py::T::test_pads[1.5]"}} {
		box := NewSource(paint.NewLook(""), source, text).Draw(76, 4)
		wantInOrder(t, append([]string{box.Title}, box.Lines...), "t.py:71", "69 x = 1", "▸  71 def test_pads():", "72 ")
	}
}
