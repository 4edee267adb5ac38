package pane

import (
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/scroll"
)

// isSideRun reports whether a run only helps to read another result, so that its failing is no news.
func isSideRun(run *record.Run) bool {
	return run.OnOldFiles() || isProof(run) || run.Kind == record.FindingRun
}

func isProof(run *record.Run) bool { return run.Kind == record.ProofRun }

// addSideRun folds its output away, or the pane would be full of failures beside a sound acceptance.
func (r *Runs) addSideRun(run *record.Run) {
	sections, short := r.inFull(run), scroll.Nothing
	if isProof(run) && len(run.Outcome.Lines) == 0 { // an older one has a terminal's output in place of a list
		short = scroll.Block(func(width int) []string { return r.tried(run.Outcome.Text, width, mostTried) })
	}
	r.view.Add(sections[0], &fold{unfolded: &r.unfolded, short: short, whole: sections[1]}, sections[2])
}

const mostTried = 6 // lines of a proof that has ended

// progress is the end of what a running proof has tried.
func (r *Runs) progress(run *record.Run, width, height int) []string {
	return r.tried(r.session.CellOutput(run.ID), width, height)
}

func (r *Runs) tried(text string, width, height int) (lines []string) {
	all := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	if height = max(height, 0); len(all) > height && height > 1 {
		height--
		lines = append(lines, r.look.Cut("▸ "+locale.Count(len(all)-height, "line"), width))
	}
	for _, line := range all[max(len(all)-height, 0):] {
		lines = append(lines, r.look.Cut(visible.Line(locale.Stored(line)), width))
	}
	for i, line := range lines {
		lines[i] = r.look.Muted.Of(line)
	}
	return lines
}
