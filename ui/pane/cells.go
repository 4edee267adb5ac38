package pane

import (
	"strings"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/display"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	linesBelowPlot = 2 // what changed and how the cell ended
	mostChanges    = 4 // more are named in one line
)

func python(look *paint.Look, code string) scroll.Section {
	return scroll.BlockOf(code, func(code string, width int) []string { return markdown.Code(look.Theme, "python", code, width) })
}

// liveCell is a running cell, which stands at the end of the view until its results replace it.
type liveCell struct {
	run     int
	doing   string
	started time.Time
	first   int // of its sections
	output  *scroll.Text
}

func (c *liveCell) status() string {
	return c.doing + " " + time.Since(c.started).Truncate(time.Second).String()
}

// RunsCell reports whether what runs is a cell, which takes no keys.
func (r *Runs) RunsCell() bool { return r.live != nil }

// ShowsCell reports whether the latest run is a cell.
func (r *Runs) ShowsCell() bool { return r.Used() && r.latest().Command.Cell }

func (r *Runs) dropLive() {
	if r.live != nil {
		r.view.Sections, r.live = r.view.Sections[:r.live.first], nil
	}
}

// followCell shows a check only in the title, since it prints what the pane already has.
func (r *Runs) followCell(session app.View, t *team.Team) {
	run := r.Running
	if run == nil || !run.Command.Cell {
		r.dropLive()
		return
	}
	if r.live == nil || r.live.run != run.ID {
		r.dropLive()
		r.live = &liveCell{run.ID, locale.T("running"), time.Now(), len(r.view.Sections), scroll.NewText("", markdown.Plain)}
		if run.Kind == record.CheckRun {
			r.live.doing = locale.F("checking %s", criteriaOf(run.Command))
		} else {
			r.addCode(t, run)
			r.view.Add(r.live.output)
		}
	}
	r.live.output.SetText(session.CellOutput(run.ID))
}

func (r *Runs) addCode(t *team.Team, run *record.Run) {
	name := locale.Name(run.Step)
	if task := t.Step(run.Step).Task; task != nil {
		name = nameOfTask(task)
	}
	if run.IsLook() {
		name = locale.F("%s: a look at the data", locale.Name(record.TaskOf(run.Step)))
	}
	r.separate()
	r.view.Add(hanging(r.look, "", name, paint.Bold.Wrap), python(r.look, run.Command.Script))
}

func (r *Runs) addCell(t *team.Team, run *record.Run) {
	if run.Kind == record.CheckRun {
		r.addRerun(run)
		return
	}
	outcome := run.Outcome
	r.reruns = nil
	r.addCode(t, run)
	plots := r.gallery.plotsOf(run, r.wall)
	for i, output := range outcome.Outputs {
		if i > 0 && output.Kind != display.Stream {
			r.view.Add(scroll.Gap)
		}
		switch {
		case len(output.PNG) > 0:
			r.view.Add(plots[0])
			plots = plots[1:]
		case output.Kind == display.Error:
			r.view.Add(r.traceback(output))
		case output.Name == "stderr":
			r.view.Add(scroll.NewText(output.Text, r.stderr))
		default:
			r.view.Add(scroll.Block(func(width int) []string { return printed(r.look, output.Text, width) }))
		}
	}
	mark, ink := Mark(r.look, statusOf(run))
	if cause := causeOf(outcome); cause != "" {
		r.view.Add(scroll.NewText(locale.Stored(cause), ink.Wrap))
	}
	if outcome.Succeeded() {
		r.view.Add(r.changes(outcome.ChangedVariables))
		for _, loss := range outcome.Losses {
			r.view.Add(hanging(r.look, r.look.Warning.Of("− "), record.DescribeLoss(loss).Local(), r.look.Warning.Wrap))
		}
	}
	summary := paint.Join(" · ", endingOf(run), outcome.Elapsed.Round(10*time.Millisecond).String(), describeGrants(outcome.Grants))
	r.view.Add(hanging(r.look, ink.Of(mark+" "), summary, ink.Wrap))
}

// stderr has a margin, which tells it from other output without colour.
func (r *Runs) stderr(text string, width int) []string {
	return paint.Margin(r.look.Warning.Of("! "), r.look.Warning.Verbatim(text, width-2))
}

// causeOf is what a failed cell's text says beyond its outputs, such as that the kernel died.
func causeOf(outcome *record.Outcome) string {
	switch n := len(outcome.Outputs); {
	case outcome.Succeeded():
	case n == 0:
		return outcome.Text
	default:
		text := strings.TrimSpace(outcome.Text)
		if last := text[strings.LastIndexByte(text, '\n')+1:]; !strings.Contains(outcome.Outputs[n-1].Text, last) {
			return last
		}
	}
	return ""
}

func endingOf(run *record.Run) string {
	switch outcome := run.Outcome; {
	case outcome.Ending != "":
		return locale.Stored(string(outcome.Ending))
	case !outcome.Succeeded():
		return locale.T("failed")
	case run.IsLook():
		return locale.T("nothing of it is kept")
	}
	return locale.F("ran with %s", locale.Count(record.Assertions(run.Command.Script), "assertion"))
}

// traceback keeps the exception and the line at which each frame stood, without the lines around it.
func (r *Runs) traceback(output display.Output) scroll.Section {
	return scroll.Block(func(width int) (lines []string) {
		inMessage := false
		for line := range strings.Lines(output.Text) {
			words := strings.TrimSpace(line)
			switch isContext := line[0] == ' ' && strings.IndexAny(words, "0123456789(") == 0; {
			case words == "", strings.HasSuffix(words, "Traceback (most recent call last)"):
			case inMessage, strings.HasPrefix(line, output.Name):
				inMessage, lines = true, append(lines, r.look.Danger.Verbatim(line, width)...)
			case strings.HasPrefix(strings.TrimLeft(line, "-"), "> "):
				lines = append(lines, paint.Plain.Verbatim(line, width)...)
			case !isContext:
				lines = append(lines, r.look.Muted.Verbatim(line, width)...)
			}
		}
		return lines
	})
}

func (r *Runs) changes(changed []display.Variable) scroll.Section {
	mark := r.look.Muted.Of(locale.T("set "))
	return scroll.Block(func(width int) []string {
		if len(changed) <= mostChanges {
			return paint.Margin(mark, variableRows(r.look, changed, width-r.look.Width(mark), cutTo(r.look)))
		}
		names := make([]string, len(changed))
		for i, variable := range changed {
			names[i] = visible.Line(variable.Name)
		}
		return []string{mark + r.look.Cut(strings.Join(names, ", "), width-r.look.Width(mark))}
	})
}

// reruns is one line for the checks that ran the cells again.
type reruns struct {
	scroll.Section
	results []string
}

func (r *Runs) addRerun(run *record.Run) {
	if r.reruns == nil || run.Afresh {
		r.reruns = &reruns{}
		r.view.Add(r.reruns)
	}
	mark, ink := Mark(r.look, statusOf(run))
	r.reruns.results = append(r.reruns.results, criteriaOf(run.Command)+" "+ink.Of(mark))
	line := r.look.Muted.Of(locale.T("Run again as checks: ")) + strings.Join(r.reruns.results, "  ")
	r.reruns.Section = scroll.Block(func(width int) []string { return wrapColoured(line, width) })
	if !run.Outcome.Succeeded() {
		r.reruns = nil
		r.view.Add(scroll.NewText(run.Outcome.Text, markdown.Plain))
	}
}
