package pane

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/record"
	"teamtui/exec/verdict"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/diffview"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// oddTest is a test that was skipped, is flaky or is gone.
type oddTest struct {
	verdict.Test
	mark, what    string
	ink           paint.Ink
	gone, allowed bool
}

// oddTests lists each once, however many checks ran it.
func oddTests(look *paint.Look, checks []record.CheckResult) (all []oddTest) {
	seen := map[[2]string]bool{}
	add := func(test oddTest) {
		if key := [2]string{test.Name, test.what}; !seen[key] {
			seen[key], all = true, append(all, test)
		}
	}
	for _, check := range checks {
		for _, name := range check.Gone {
			gone := oddTest{Test: verdict.Test{Name: name}, mark: "✗", what: locale.T("gone"), ink: look.Danger, gone: true}
			if slices.Contains(check.Allowed, name) {
				gone.mark, gone.what, gone.ink, gone.allowed = "✓", locale.T("gone, and you allowed that"), look.Muted, true
			}
			add(gone)
		}
		for _, name := range check.Flaky {
			add(oddTest{Test: verdict.Test{Name: name}, mark: "!", what: locale.T("flaky: it failed, and passed when run again"), ink: look.Warning})
		}
	}
	for _, check := range checks {
		for _, test := range check.Skipped {
			why := cmp.Or(visible.Line(test.Message), locale.T("no reason given"))
			add(oddTest{Test: test, mark: "○", what: locale.F("skipped: %s", why), ink: look.Warning})
		}
	}
	return all
}

func (s *sheet) oddTests(checks []record.CheckResult) {
	tests := oddTests(s.look, checks)
	if len(tests) == 0 {
		return
	}
	s.heading(locale.T("Tests that show nothing"))
	shown := tests
	if len(tests) > longestList {
		shown = tests[:longestList/2]
	}
	for _, test := range shown {
		s.add(scroll.Block(func(width int) []string {
			name, what := paint.Plain.Verbatim(visible.Line(test.Name), width-2), test.ink.Wrap(test.what, width-2)
			if len(name) == 1 && len(what) == 1 && s.look.Width(name[0]+what[0])+4 <= width {
				name, what = []string{name[0] + "  " + what[0]}, nil
			}
			return s.look.Hang(test.ink.Of(test.mark+" "), append(name, what...))
		}))
	}
	if rest := len(tests) - len(shown); rest > 0 {
		s.add(hanging(s.look, s.look.Warning.Of("… "), locale.F("and %d more", rest), s.look.Warning.Wrap))
	}
	if s.listKey != "" && slices.ContainsFunc(tests, func(test oddTest) bool { return test.gone && !test.allowed }) {
		s.aside(locale.F("%s opens the list in which you can allow a test to go.", s.listKey))
	}
}

func describeGap(gap record.Gap) string {
	switch gap.Broken {
	case "":
		return locale.T("no test runs this line")
	case record.Deleted:
		return locale.T("no test notices if this line is deleted")
	}
	return locale.F("no test notices: %s", gap.Broken)
}

// gaps sums them up. The diff marks each on its line.
func (s *sheet) gaps(e record.Evidence) {
	if len(e.Gaps) > 0 {
		places, count := placesOf(e.Gaps)
		warning := locale.F("The tests miss %s, marked in the diff: %s", locale.Count(count, "changed line"), listSome(places))
		s.add(hanging(s.look, (paint.Bold + s.look.Warning).Of("! "), warning, s.look.Warning.Wrap))
	}
	if e.MoreGaps {
		s.aside(locale.T("Time ran out before all changed lines were tried, so the tests may miss more."))
	}
}

// placesOf names each file once, with its first few lines, and counts all lines.
func placesOf(gaps []record.Gap) (places []string, count int) {
	const most = 5
	var paths []string
	lines := map[string][]int{}
	for _, gap := range gaps {
		if lines[gap.Path] == nil {
			paths = append(paths, gap.Path)
		}
		lines[gap.Path] = append(lines[gap.Path], gap.Line)
	}
	for _, path := range paths {
		all := slices.Compact(slices.Sorted(slices.Values(lines[path])))
		var numbers []string
		for _, line := range all[:min(len(all), most)] {
			numbers = append(numbers, strconv.Itoa(line))
		}
		if len(all) > most {
			numbers = append(numbers, "…")
		}
		places, count = append(places, path+":"+strings.Join(numbers, ",")), count+len(all)
	}
	return places, count
}

// notesOf marks the gaps and the findings in the diff.
func notesOf(gaps []record.Gap, findings []record.Finding) (notes []diffview.Note) {
	for _, finding := range findings {
		text, _, _ := strings.Cut(finding.Text, "\n")
		notes = append(notes, diffview.Note{Path: finding.Path, Line: finding.Line, Text: finding.ID + " " + text})
	}
	for _, gap := range gaps {
		notes = append(notes, diffview.Note{Path: gap.Path, Line: gap.Line, Code: gap.Code, Text: describeGap(gap)})
	}
	return notes
}
