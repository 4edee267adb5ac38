package pane

import (
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// A turn may run dozens of commands, so each is folded to a line and this much of the end of its output.
const foldedOutput = 2

func (r *Runs) addToolRun(run, previous *record.Run) {
	if previous != nil && previous.Kind != record.ToolRun {
		r.separate()
	}
	r.view.Add(&fold{unfolded: &r.unfolded, short: r.inShort(run, r.prompt(run), foldedOutput), whole: scroll.Nothing})
	for _, section := range append(r.inFull(run), scroll.Gap) {
		r.view.Add(&fold{unfolded: &r.unfolded, short: scroll.Nothing, whole: section})
	}
}

// inShort is a command in one line, and the last lines of its output.
func (r *Runs) inShort(run *record.Run, prompt string, last int) scroll.Section {
	look := r.look
	mark, ink := r.markOf(run)
	return scroll.Block(func(width int) []string {
		output := strings.FieldsFunc(wording.Output(run), func(r rune) bool { return r == '\n' })
		var tags []string
		if !run.Outcome.Succeeded() {
			tags = append(tags, ink.Of(locale.Stored(run.Outcome.Summary())))
		}
		if len(output) > last {
			tags = append(tags, look.Muted.Of("▸ "+locale.Count(len(output), "line")))
		}
		tag := look.Cut(strings.Join(tags, " "), width/2)
		lines := []string{look.Spread(ink.Of(mark+" ")+prompt+commandLine(run), tag, min(width, readingWidth))}
		for _, line := range output[max(len(output)-last, 0):] {
			lines = append(lines, look.Cut("  "+look.Muted.Of(visible.Line(strings.ReplaceAll(line, "\t", "  "))), width))
		}
		return append(lines, paint.Margin("  ", look.Warning.Wrap(describeChanged(run), width-2))...)
	})
}

func commandLine(run *record.Run) string { return paint.Bold.Of(visible.Line(inOneLine(run))) }

func inOneLine(run *record.Run) string {
	shown := run.Command
	shown.Script = wording.Command(run)
	return phrase.OneLine(record.InLine(shown))
}

// Unfold shows or hides the whole of the commands that roles ran in their turns.
func (r *Runs) Unfold() {
	r.unfolded = !r.unfolded
	r.view.Changed()
}
