package pane

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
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
		sections[1] = scroll.BlockOf(run.Outcome.Text, func(text string, width int) []string {
			return r.look.Muted.Verbatim(strings.Join(trialsIn(text), "\n"), width)
		})
	}
	if proof := run.Outcome.Proof; proof != nil {
		short = scroll.Block(func(width int) []string { return r.found(*proof, width) })
	}
	r.view.Add(sections[0], &fold{unfolded: &r.unfolded, short: short, whole: sections[1]}, sections[2])
}

// found says what came of a proof for each criterion.
func (r *Runs) found(proof record.Proof, width int) (lines []string) {
	add := func(mark, criterion, text string, ink paint.Ink) {
		lines = append(lines, r.look.Hang(ink.Of(mark+" "), ink.Wrap(locale.Name(criterion)+locale.T(": ")+text, width-2))...)
	}
	for _, seen := range proof.Sightings {
		add(record.Passed.Mark(), seen.Criterion, howSeen(seen), r.look.Muted)
	}
	for _, criterion := range slices.Sorted(maps.Keys(proof.Unproven)) {
		add(record.Unproven.Mark(), criterion, locale.Stored(proof.Unproven[criterion]), r.look.Warning)
	}
	return lines
}

// progress is the end of what a running proof has tried, or of the screen of a program that a role uses.
func (r *Runs) progress(run *record.Run, width, height int) (lines []string) {
	all := slices.Collect(strings.Lines(r.session.CellOutput(run.ID)))
	if height = max(height, 0); len(all) > height && height > 1 {
		height--
		lines = append(lines, "▸ "+locale.Count(len(all)-height, "line"))
	}
	lines = append(lines, all[max(len(all)-height, 0):]...)
	for i, line := range lines {
		if line = strings.TrimSuffix(line, "\n"); isProof(run) {
			line = locale.Stored(line)
		}
		lines[i] = r.look.Muted.Of(r.look.Cut(visible.Line(line), width))
	}
	return lines
}

// trialsIn gives the lines of a proof's output in the human's language.
func trialsIn(output string) (lines []string) {
	for line := range strings.Lines(output) {
		lines = append(lines, locale.Stored(strings.TrimSuffix(line, "\n")))
	}
	return lines
}
