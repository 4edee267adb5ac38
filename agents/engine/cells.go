package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/kernel"
)

const (
	maxTries     = 3 // at a task, before it goes back to whoever planned it
	maxImages    = 4 // in one prompt
	cellExcerpt  = 4000
	cellReminder = "Give the code in one block opened with ```python cell"
)

// Cell is code that ran to its end in the kernel, and that later cells build on.
type Cell struct {
	ID    int // of its first run
	Step  string
	Title string // of its task, or else its step
	Intro string // its job's request and plan
	Run   *Run   // its latest that succeeded
}

// Cells lists the good cells in the order of the notebook, those of earlier jobs first.
func (s *State) Cells() []Cell {
	before, _ := s.cellsAround("")
	return before
}

func (s *State) jobCells() []Cell { return s.Cells()[len(s.EarlierCells):] }

// cellsAround parts the good cells into those up to and including a step's, and those after.
func (s *State) cellsAround(name string) (before, after []Cell) {
	before = slices.Clone(s.EarlierCells)
	intro := s.intro()
	into := &before
	for _, whole := range s.Team.WithoutTasks("").Steps {
		for _, step := range append(s.Team.TasksOf(whole.Name), whole) {
			for _, id := range s.Steps[step.Name].Cells {
				if step.Name == name || !s.stale(step) {
					*into = append(*into, Cell{id, step.Name, titleOfStep(step), intro, s.latestOfCell(id)})
				}
			}
			if step.Name == name {
				into = &after
			}
		}
	}
	return before, after
}

func (s *State) intro() string {
	intro := s.Job.Request
	if s.Team.HasKernel() {
		for _, document := range s.Documents() {
			intro = paragraphs(intro, document.Prose)
		}
	}
	return intro
}

// rerunsOf lists the checks that have run a cell again, the latest first.
func (s *State) rerunsOf(cell int) []*Run {
	var reruns []*Run
	for _, run := range slices.Backward(s.RunsSince(cell)) {
		if run.Of == cell && run.Outcome != nil {
			reruns = append(reruns, run)
		}
	}
	return reruns
}

func (s *State) latestOfCell(id int) *Run {
	runs := append(s.rerunsOf(id), s.Run(id))
	return runs[slices.IndexFunc(runs, func(run *Run) bool { return run.Outcome.Succeeded() })]
}

// holdsUp reports whether a step has good cells, none of which failed when last checked.
func (s *State) holdsUp(step string) bool {
	return len(s.Steps[step].Cells) > 0 && !slices.ContainsFunc(s.Steps[step].Cells, func(id int) bool {
		reruns := s.rerunsOf(id)
		return len(reruns) > 0 && !reruns[0].Outcome.Succeeded()
	})
}

func titleOfStep(step team.Step) string {
	if step.Task == nil {
		return step.Name
	}
	return step.Task.ID + ": " + step.Task.Title()
}

// cellsOf lists the runs of a handoff's cells that have ended.
func (s *State) cellsOf(handoff Handoff) []*Run {
	return s.finalRuns(handoff.ID, func(run *Run) bool { return run.Kind == CellRun && run.Step == handoff.Step })
}

// KernelWork is what the caller needs to run a cell.
type KernelWork struct {
	Before  []Cell   // the kernel must have run just these, in order
	Own     Cell     // without its Run
	After   []Cell   // follow it in the notebook
	Saves   bool     // no other cell of its handoff can still fail and undo it
	Plotted []string // the plots that the team's cells have saved so far
}

func (s *State) kernelWork(run *Run) KernelWork {
	work := KernelWork{Saves: run.Kind == CheckRun || !slices.ContainsFunc(s.Steps[run.Step].Queue[1:], func(next Run) bool { return next.Command.Cell })}
	work.Plotted = slices.Clip(s.plotted)
	if run.Kind == CheckRun {
		cells := s.Cells()
		if i := slices.IndexFunc(cells, func(cell Cell) bool { return cell.ID == run.Of }); i >= 0 {
			work.Before, work.Own, work.After = cells[:i], cells[i], cells[i+1:]
		}
		work.Saves = work.Own.ID != 0
		return work
	}
	work.Own = Cell{ID: run.ID, Step: run.Step, Title: titleOfStep(s.Team.Step(run.Step)), Intro: s.intro()}
	work.Before, work.After = s.cellsAround(run.Step)
	for _, earlier := range s.cellsOf(s.lastHandoff(run.Step)) {
		if cell := work.Own; earlier.Outcome.Succeeded() {
			cell.ID, cell.Run = earlier.ID, earlier
			work.Before = append(work.Before, cell)
		}
	}
	return work
}

// mendEarlierCell deals with a good cell that no longer runs, which is no fault of the run that
// needed it. It reports whether that run can simply start again or has been dropped.
func (st *stepper) mendEarlierCell(run *Run, outcome Outcome) bool {
	step := st.Team.Step(run.Step)
	if i := slices.IndexFunc(st.EarlierCells, func(cell Cell) bool { return cell.ID == outcome.Broken }); i >= 0 {
		st.show(NoticeEntry, step, "From "+st.EarlierCells[i].Title+" on, the cells of the earlier request no longer run, and are left out.")
		st.emit(cellsDropped{Keep: i})
		return true
	}
	i := slices.IndexFunc(st.Team.Steps, func(owner team.Step) bool { return slices.Contains(st.Steps[owner.Name].Cells, outcome.Broken) })
	if i < 0 || run.Kind == CheckRun || st.Team.Steps[i].Task == nil {
		return false
	}
	owner := st.Team.Steps[i]
	st.show(NoticeEntry, owner, "The cell of "+owner.Task.ID+" fails in a fresh kernel, so it is done again.")
	st.emit(queued{Roles: []string{owner.Role}, Text: excerpt(outcome.Text, failureExcerpt)})
	st.emit(stepReset{step.Name})
	st.emit(stepReset{owner.Name})
	st.emit(phaseEntered{Step: owner.Task.Of, Phase: Joining})
	return true
}

// Assertions counts the statements with which a cell checks itself.
func Assertions(code string) int {
	n := 0
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "assert ") || strings.HasPrefix(line, "assert(") || strings.Contains(line, "testing.assert_") && line[0] != '#' {
			n++
		}
	}
	return n
}

func isCell(command reply.Command) bool { return command.Cell }

// cellOmissions says what a reply for a step of cells lacks.
func cellOmissions(draft Handoff) []string {
	switch {
	case !slices.ContainsFunc(draft.Commands, isCell):
		return []string{"The cell is missing. " + cellReminder}
	case !slices.ContainsFunc(draft.Commands, func(command reply.Command) bool { return command.Cell && Assertions(command.Script) > 0 }):
		return []string{"The cell has no `assert`. End it with one that fails if its result is wrong. " + cellReminder}
	}
	return nil
}

// offerUnmarked proposes a reply's plain python blocks as cells, to the human alone. Small models never learn to mark them.
func (st *stepper) offerUnmarked(step team.Step, draft Handoff) bool {
	if !step.RunsCells() || !st.Steps[step.Name].Reminded || slices.ContainsFunc(draft.Commands, isCell) {
		return false
	}
	read := reply.Read(strings.ReplaceAll("\n"+draft.Prose, "\n```python\n", "\n```python cell\n"))
	if len(read.Commands) == 0 {
		return false
	}
	draft.Prose, draft.Commands = read.Prose, slices.Concat(draft.Commands, read.Commands)
	st.draft(step, st.withKernel(step, draft), "")
	st.offer(step, Gate{Kind: HandoffGate, Held: true, Notice: "This code was not marked as a cell, even when sent back. Approve to run it as one."})
	return true
}

// withKernel puts the installation of the kernel before the first cell, so that a gate shows it.
func (s *State) withKernel(step team.Step, draft Handoff) Handoff {
	if !s.Job.Overview.NoKernel || !slices.ContainsFunc(draft.Commands, isCell) {
		return draft
	}
	install := reply.Command{Script: strings.Join(slices.Concat([]string{kernel.Install}, s.Team.Packages), " "), Network: true}
	done := s.latest(SetUpRun, install.Script, s.Job.ID)
	if (done == nil || !done.Outcome.Succeeded()) && !slices.Contains(draft.Scripts(), install.Script) && step.RunsCells() {
		draft.Commands = slices.Concat([]reply.Command{install}, draft.Commands)
	}
	return draft
}

// cellsDone keeps a handoff's cells if all ran to their end. Otherwise they go back to their author, and in the end along the step's route.
func (st *stepper) cellsDone(step team.Step) {
	handoff := st.lastHandoff(step.Name)
	runs := st.finalRuns(handoff.ID, func(run *Run) bool { return run.Step == step.Name })
	failed := slices.IndexFunc(runs, func(run *Run) bool { return !run.Outcome.Succeeded() })
	problem := "No cell was given."
	if failed >= 0 {
		problem = st.outcomeOf(runs[failed])
	}
	switch {
	case failed < 0 && (len(st.cellsOf(handoff)) > 0 || st.Steps[step.Name].Aside || handoff.ByHuman):
		kept := cellsKept{Step: step.Name}
		for _, run := range st.cellsOf(handoff) {
			kept.Runs = append(kept.Runs, run.ID)
		}
		st.emit(kept)
	case st.Steps[step.Name].Tries+1 < maxTries:
		st.promptAgain(step, paragraphs(problem, "Give the whole cell again, corrected, in a block opened with ```python cell"), forFailure)
		return
	default:
		st.emit(gaveUp{step.Name})
		st.show(NoticeEntry, step, fmt.Sprintf("This failed %d times.", maxTries))
		if st.routeOf(step, st.lastHandoff(step.Name)) == "" {
			st.promptAgain(step, problem, "")
			st.halt(step, fmt.Sprintf("Handed back to you: the cell failed %d times. Tell the team what to try.", maxTries))
			return
		}
	}
	st.finish(step)
}

func (s *State) outcomeOf(run *Run) string {
	o := run.Outcome
	if !o.Succeeded() {
		return quoted("It failed ("+o.Summary()+")", excerpt(o.Text, failureExcerpt))
	}
	text := quoted("The cell of "+run.Step+" printed", cmp.Or(excerpt(o.Text, cellExcerpt), "(nothing)"))
	if len(o.ChangedVariables) > 0 {
		text += "\nIt made or changed:\n" + describeVariables(o.ChangedVariables)
	}
	if len(o.Plots) > 0 {
		text += "\nIts plots are saved as " + listed(o.Plots) + "."
	}
	return text
}

func describeVariables(variables []kernel.Variable) string {
	var lines []string
	for _, variable := range variables {
		lines = append(lines, strings.TrimSpace(variable.Name+": "+variable.Type+" "+variable.Detail))
	}
	return excerpt(bullets(lines), cellExcerpt)
}

// plotsOf returns the latest images that the cells of some handoffs drew.
func (s *State) plotsOf(ids []int) [][]byte {
	var images [][]byte
	for _, id := range ids {
		handoff := s.HandoffsSince(id)[0]
		if id < s.Job.ID || !slices.ContainsFunc(handoff.Commands, isCell) {
			continue
		}
		for _, run := range s.cellsOf(handoff) {
			for _, output := range run.Outcome.Outputs {
				if output.PNG != nil {
					images = append(images, output.PNG)
				}
			}
		}
	}
	return images[max(len(images)-maxImages, 0):]
}

// Variables are those of the kernel after the latest good cell.
func (s *State) Variables() []kernel.Variable {
	for _, run := range slices.Backward(s.Runs) {
		if run.Command.Cell && run.Outcome != nil && run.Outcome.Succeeded() {
			return run.Outcome.Variables
		}
	}
	return nil
}

// checkCells makes a check of each cell that asserts something, and a criterion of each task.
func (st *stepper) checkCells() {
	var event cellsChecked
	for _, cell := range st.jobCells() {
		criterion := st.criterionOf(cell)
		if !slices.Contains(event.Criteria, criterion) {
			event.Criteria = append(event.Criteria, criterion)
		}
		if command := st.rerunOf(cell); command.Check {
			event.Checks = append(event.Checks, cellCheck{cell.ID, command})
		}
	}
	if len(event.Criteria) > 0 || slices.ContainsFunc(st.Checks, func(check Check) bool { return check.Command.Cell }) {
		st.emit(event)
	}
}

func (s *State) criterionOf(cell Cell) reply.Criterion {
	step := s.Team.Step(cell.Step)
	if step.Task != nil {
		return reply.Criterion{ID: step.Task.ID, Text: titleOf(step.Task.Title())}
	}
	return reply.Criterion{ID: step.Name, Text: "the cell of " + s.Team.Role(step.Role).Title}
}

func (s *State) rerunOf(cell Cell) reply.Command {
	code := cell.Run.Command.Script
	return reply.Command{Script: code, Cell: true, Check: Assertions(code) > 0, Criteria: []string{s.criterionOf(cell).ID}}
}

// cellQueue runs every cell of the job again in a fresh kernel, as a notebook does. What they show then is what counts.
func (s *State) cellQueue() []Run {
	var queue []Run
	for _, cell := range s.jobCells() {
		queue = append(queue, Run{Kind: CheckRun, Command: s.rerunOf(cell), Of: cell.ID, Afresh: queue == nil})
	}
	return queue
}

// changedOutputs tells of the cells that printed something else when they were checked.
func (s *State) changedOutputs() []string {
	var parts []string
	for _, cell := range s.jobCells() {
		if text := cell.Run.Outcome.Text; text != s.Run(cell.ID).Outcome.Text {
			parts = append(parts, "### The cell of "+cell.Step+" now prints this, which replaces its earlier output\n"+reply.Fence("text", excerpt(text, cellExcerpt)))
		}
	}
	return parts
}

// withdrawnAssertions lists the assertions of a step that checks others' work, which failed and were then rewritten.
func (s *State) withdrawnAssertions() []string {
	var flags []string
	for _, run := range s.RunsSince(s.Job.ID) {
		step := s.Team.Step(run.Step)
		if run.Kind != CellRun || run.Outcome == nil || step.Name == "" || step.Task != nil || step.ForEach != nil {
			continue
		}
		failed := slices.ContainsFunc(run.Outcome.Outputs, func(output kernel.Output) bool { return output.Name == "AssertionError" })
		if failed && s.Steps[step.Name].Began < run.ID && s.CodeOf(step.Name) != run.Command.Script {
			lines := strings.Split(strings.TrimSpace(run.Outcome.Text), "\n")
			flags = append(flags, fmt.Sprintf("An assertion of %s failed, and its cell was then rewritten: %s", s.Team.Role(step.Role).Title, excerpt(lines[len(lines)-1], shortestExcerpt)))
		}
	}
	return flags
}

// EditCell replaces a step's good cell with the human's. It runs at once, and what needs it is done again.
type EditCell struct{ Step, Code string }

func (in EditCell) handle(st *stepper) error {
	step, code := st.Team.Step(in.Step), strings.TrimSpace(strings.ReplaceAll(in.Code, "\r\n", "\n"))
	switch {
	case step.Name == "" || len(st.Steps[step.Name].Cells) == 0:
		return fmt.Errorf("%s has no finished cell; edit a new one at its gate", in.Step)
	case code == "":
		return errors.New("the cell is empty, so the old one stays")
	case code == st.CodeOf(step.Name):
		return nil
	case st.roleActive(step.Role):
		return fmt.Errorf("%s is at work; decide at its gate first", st.Team.Role(step.Role).Title)
	}
	st.reopen()
	if step.Task != nil && st.Steps[step.Task.Of].Phase == Idle {
		st.emit(phaseEntered{Step: step.Task.Of, Phase: Joining})
	}
	st.emit(stepBegan{Step: step.Name})
	st.emit(drafted{Step: step.Name, Draft: Handoff{Commands: []reply.Command{{Script: code, Cell: true}}, Edited: true, ByHuman: true}})
	st.show(NoticeEntry, step, "You edited the cell of "+step.Name+". What needs it is done again.")
	st.write(step)
	return nil
}

// CodeOf joins a step's good cells.
func (s *State) CodeOf(step string) string {
	var scripts []string
	for _, id := range s.Steps[step].Cells {
		scripts = append(scripts, s.Run(id).Command.Script)
	}
	return paragraphs(scripts...)
}
