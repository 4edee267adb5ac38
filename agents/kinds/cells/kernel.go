package cells

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"teamtui/agents"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/copies"
	"teamtui/exec/grant"
	"teamtui/exec/kernel"
	"teamtui/exec/sandbox"
	"teamtui/exec/verdict"
)

const (
	cellTimeoutFactor     = 5 // training takes longer than a test
	longestNeedlessReplay = 30 * time.Second
)

// session runs one teamtui session's cells, one at a time.
type session struct {
	host agents.Host

	mu     sync.Mutex
	kernel liveKernel
}

func newExtension(host agents.Host) agents.Extension {
	s := &session{host: host}
	return agents.Extension{Survey: s.lookForKernel, Execute: s.execute, Perform: s.perform, Rest: s.releaseKernel}
}

func (s *session) lookForKernel(work engine.Survey, overview *engine.Overview) {
	overview.NoKernel = work.Data && !kernel.Installed(s.host.Sandbox())
}

func (s *session) execute(ctx context.Context, work engine.Execute, spec sandbox.Spec) (engine.Executed, bool, error) {
	cells, isCell := work.Detail.(kernelWork)
	if !isCell {
		return engine.Executed{}, false, nil
	}
	result, err := s.runCell(ctx, cellWork{work, cells}, spec)
	return result, true, err
}

type cellWork struct {
	engine.Execute
	Kernel kernelWork
}

type liveKernel struct {
	*kernel.Kernel
	visit  *copies.Visit
	grants []grant.Grant
	ran    []int // the runs that made its state, in order
}

// releaseKernel ends the kernel between cells.
func (s *session) releaseKernel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeKernel()
}

func (s *session) closeKernel() {
	if s.kernel.Kernel != nil {
		s.kernel.Close()
	}
	if s.kernel.visit != nil {
		s.kernel.visit.Close()
	}
	s.kernel = liveKernel{}
}

func (s *session) runCell(outer context.Context, work cellWork, spec sandbox.Spec) (engine.Executed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, stop := context.WithCancel(outer)
	defer stop()
	show, end := s.host.Watch(work.ID(), stop)
	defer end()
	started := time.Now()
	result, broken, err := s.catchUp(ctx, work, spec, show)
	if err != nil && ctx.Err() == nil {
		return engine.Executed{}, err
	}
	if !result.Failed && ctx.Err() == nil {
		show("")
		result = s.runInKernel(ctx, work.Run, show)
		if result.Failed && !result.Died && !work.Run.IsLook() && !worthKeeping(work.Kernel.Before, result) {
			s.closeKernel()
		}
	}
	outcome := record.Outcome{
		Elapsed: time.Since(started), Text: result.Text, Outputs: result.Outputs, ChangedVariables: result.Changed, Variables: result.Variables,
		Losses: result.Losses,
	}
	switch {
	case outer.Err() != nil:
		outcome.Ending = record.Interrupted
	case ctx.Err() != nil:
		outcome.Ending = record.Stopped
	case result.Interrupted && broken == 0 && outcome.Elapsed >= s.timeoutOf(&work.Run):
		outcome.Ending = record.TimedOut
	case result.Failed:
		outcome.ExitCode, outcome.Broken = 1, broken
	case !work.Run.IsLook():
		if work.Run.Command.Check {
			outcome.Verdict = verdict.Verdict{Status: verdict.Passed, Passes: record.Assertions(work.Run.Command.Script), Why: "its assertions hold"}
		}
		s.kernel.ran = append(s.kernel.ran, work.Kernel.Own.ID)
		saveResults(s.host, s.kernel.visit.Dir(), work, &outcome)
		executed := engine.Executed{Outcome: outcome}
		s.host.Collect(s.kernel.visit, work.Execute, &executed)
		return executed, nil
	}
	if s.kernel.visit != nil {
		_, _ = s.kernel.visit.Collect() // what a failed cell or a look wrote is undone when the copy next follows
	}
	return engine.Executed{Outcome: outcome}, nil
}

// worthKeeping weighs what a failed cell may have left behind, such as an import, against running the
// earlier cells again. Either way the checks run them all afresh.
func worthKeeping(before []record.Cell, failed kernel.Result) bool {
	var replay time.Duration
	for _, cell := range before {
		replay += cell.Run.Outcome.Elapsed
	}
	return len(failed.Changed) == 0 && replay > longestNeedlessReplay
}

func (s *session) timeoutOf(run *record.Run) time.Duration {
	if run.IsLook() {
		return s.host.Settings.CommandTimeout
	}
	return cellTimeoutFactor * s.host.Settings.CommandTimeout
}

// catchUp brings the kernel to the state that a cell builds on, after a crash, an edit, a rewind or a resume alike.
func (s *session) catchUp(ctx context.Context, work cellWork, spec sandbox.Spec, show func(string)) (result kernel.Result, broken int, err error) {
	before, k := work.Kernel.Before, &s.kernel
	isStart := len(k.ran) <= len(before) && slices.EqualFunc(k.ran, before[:len(k.ran)], func(id int, cell record.Cell) bool { return id == cell.ID })
	if k.Kernel == nil || !isStart || work.Run.Afresh || !slices.Equal(k.grants, spec.Grants) {
		s.closeKernel()
		show("Starting the kernel…")
		if err := s.startKernel(ctx, work, spec); err != nil {
			return result, 0, err
		}
	} else if err := k.visit.Follow(); err != nil {
		return result, 0, err
	}
	for _, cell := range before[len(k.ran):] {
		show(fmt.Sprintf("Running the earlier cells again: %d of %d…", len(k.ran)+1, len(before)))
		if result = s.runInKernel(ctx, *cell.Run, func(string) {}); result.Failed {
			s.closeKernel()
			return kernel.Result{
				Failed: true, Interrupted: result.Interrupted, Text: brief.EarlierCellFails(cell.Step, result.Text),
			}, cell.ID, nil
		}
		k.ran = append(k.ran, cell.ID)
	}
	return kernel.Result{}, 0, nil
}

func (s *session) startKernel(ctx context.Context, work cellWork, spec sandbox.Spec) error {
	work.Run.Kind = record.CellRun // the copy is for the cells too, though a look starts it
	visit, err := s.host.Enter(ctx, work.Execute, &spec)
	if err != nil {
		return err
	}
	started, err := kernel.Start(ctx, s.host.Sandbox(), spec)
	if err != nil {
		visit.Close()
		return err
	}
	s.kernel = liveKernel{Kernel: started, visit: visit, grants: spec.Grants}
	return nil
}

func (s *session) runInKernel(ctx context.Context, run record.Run, progress func(string)) kernel.Result {
	ctx, cancel := context.WithTimeout(ctx, s.timeoutOf(&run))
	defer cancel()
	execute := s.kernel.Run
	if run.IsLook() {
		execute = s.kernel.Look
	}
	result := execute(ctx, run.Command.Script, progress)
	if result.Died {
		s.closeKernel()
	}
	return result
}
