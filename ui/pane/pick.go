package pane

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Candidates stand side by side only if each gets this width.
const candidateWidth = 36

// column is a candidate at a pick's gate.
type column struct {
	record.Candidate
	author string
	view   *scroll.View
}

// columns gives the chosen candidate the gate's own page, since that is what approving writes.
func (g *Gates) columns(gate engine.Gate, page *gatePage) []column {
	var columns []column
	for _, c := range engine.View[record.Candidates](g.state) {
		view := &page.whole
		if c.Step != gate.Handoff.Candidate {
			s := &sheet{look: g.look, files: changedFiles(g.look, c.Handoff.Changes, nil), granted: g.state.Granted, reading: g.reading}
			s.handoff(engine.Gate{Handoff: c.Handoff}, "", nil)
			s.diff()
			view = &scroll.View{Sections: s.sections}
		}
		author := cmp.Or(TitleOf(g.state.Team, c.Role), c.Role) + " · " + ModelOf(g.session, g.state, c.Role)
		columns = append(columns, column{c, visible.Line(author), view})
	}
	return columns
}

// listsStandings reports whether a notice says only what the columns and the warning above them show.
func listsStandings(n notice.Notice, candidates record.Candidates) bool {
	return strings.HasSuffix(n.String(), cmp.Or(phrase.Listed(candidates.Suspects()), candidates[len(candidates)-1].Summary()))
}

// warnOfSuspects names the tests that every candidate fails, in at most room lines.
func warnOfSuspects(look *paint.Look, columns []column, width, room int) []string {
	var candidates record.Candidates
	for _, c := range columns {
		candidates = append(candidates, c.Candidate)
	}
	suspects := candidates.Suspects()
	if len(suspects) == 0 || room < 1 {
		return nil
	}
	lines := look.Warning.Wrap(locale.F("Every candidate fails these tests, so suspect the tests first: %s", listSome(suspects)), width-2)
	if len(lines) > room {
		lines = append(lines[:room-1], look.Cut(lines[room-1]+look.Warning.Of(" …"), width-2))
	}
	return look.Hang((paint.Bold + look.Warning).Of("! "), lines)
}

// Neighbour names the candidate after or before the chosen one, counting round.
func (g *Gates) Neighbour(by int) string {
	page := g.page()
	chosen := slices.IndexFunc(page.columns, func(c column) bool { return c.view == &page.whole })
	return page.columns[(chosen+by+len(page.columns))%len(page.columns)].Step
}

func (c column) name(look *paint.Look, chosen bool) string {
	if chosen {
		return (paint.Reversed + paint.Bold + look.Accent).Of("▸ " + visible.Line(locale.Name(c.Step)) + " ")
	}
	return paint.Bold.Of("  " + visible.Line(locale.Name(c.Step)) + " ")
}

func (c column) standing(look *paint.Look) string {
	mark, ink := Mark(look, engine.StatusFailed)
	if c.Passed == c.Tests && c.Tests > 0 {
		mark, ink = Mark(look, engine.StatusDone)
	}
	return ink.Of(mark+" "+locale.F("%d of %s", c.Passed, locale.Count(c.Tests, "test"))) + "  " + locale.Count(len(c.Votes), "vote")
}

func drawPick(look *paint.Look, page *gatePage, width, height int) paint.Box {
	warning := warnOfSuspects(look, page.columns, width, height/3)
	box := drawCandidates(look, page, width, height-len(warning))
	box.Lines = append(warning, box.Lines...)
	return box
}

// drawCandidates sets them side by side or, where that is too narrow, lists them above the chosen one.
func drawCandidates(look *paint.Look, page *gatePage, width, height int) paint.Box {
	n := len(page.columns)
	each := (width - (n-1)*look.Width(columnRule)) / n
	if each < candidateWidth {
		var above []string
		widest := 0
		for _, c := range page.columns {
			widest = max(widest, look.Width(c.standing(look)))
		}
		for _, c := range page.columns {
			above = append(above, look.Fit(c.name(look, c.view == &page.whole), 12)+look.Fit(c.standing(look), widest+2)+look.Muted.Of(c.author))
		}
		return windowBelow(look, append(above, look.Border.Of(strings.Repeat("─", width))), &page.whole, width, height)
	}
	box := paint.Box{Lines: make([]string, height)}
	for i, c := range page.columns {
		part := windowBelow(look, []string{
			c.name(look, c.view == &page.whole) + " " + look.Muted.Of(c.author),
			"  " + c.standing(look) + " " + look.Muted.Of(visible.Line(locale.Name(strings.Join(c.Votes, ", ")))),
			look.Border.Of(strings.Repeat("─", each)),
		}, c.view, each, height)
		box.More = cmp.Or(box.More, part.More)
		for y, line := range append(part.Lines, make([]string, height)...)[:height] {
			if i > 0 {
				box.Lines[y] += look.Border.Of(columnRule)
			}
			box.Lines[y] += look.Fit(line, each)
		}
	}
	return box
}
