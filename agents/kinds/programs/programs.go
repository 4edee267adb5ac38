// Package programs lets roles use what was built as a person would, in a terminal or a window, and replays such steps with no model.
package programs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"teamtui/agents"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/drive"
	"teamtui/exec/picture"
	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
	"teamtui/internal/phrase"
)

const maxCrash = 200 // letters

func init() {
	engine.Register(engine.Kind{State: state{}, Observe: observe, Steps: []engine.Hooks{{Call: offerTool, Brief: askToTry}}, Execute: layOut})
	agents.Extend(func(host agents.Host) agents.Extension { return agents.Extension{Execute: session{host}.execute} })
}

// claim is the Detail of a run of this kind.
type claim struct{}

func layOut(_ *engine.State, work *engine.Execute) {
	if command := work.Run.Command; command.Builtin && steps.StartsProgram(command.Script) {
		work.Detail = claim{}
	}
}

type session struct{ agents.Host }

func (s session) execute(ctx context.Context, work engine.Execute, spec sandbox.Spec) (engine.Executed, bool, error) {
	if _, isOwn := work.Detail.(claim); !isOwn {
		return engine.Executed{}, false, nil
	}
	return s.CarryOut(ctx, work, func(ctx context.Context, show func(string)) record.Outcome {
		r := run{s, ctx, work, spec, show}
		first := r.try()
		if !work.Run.IsReplay() || first.Use.Crashed() || ctx.Err() != nil {
			return first
		}
		// A crash may depend on chance or on the clock, so a replay must do without one twice.
		s.ForgetCopy(work.Run.Copy)
		if second := r.try(); second.Use.Crashed() || second.Use.IsUnfit {
			return second
		}
		return first
	}), true, nil
}

// run is one run's work.
type run struct {
	session
	ctx  context.Context
	work engine.Execute
	spec sandbox.Spec
	show func(screen string)
}

// try gives a failure as an outcome too, since the role can act on it.
func (r run) try() record.Outcome {
	outcome, err := r.use()
	if err == nil {
		return outcome
	}
	answer := brief.CannotUse(err)
	if errors.Is(err, drive.ErrNoDisplay) || errors.Is(err, drive.ErrNotApart) {
		answer = brief.WithoutDisplay(err)
	}
	return record.Outcome{ExitCode: 1, Text: answer, Use: &record.Use{IsUnfit: true}}
}

// use keeps nothing that the program writes.
func (r run) use() (outcome record.Outcome, err error) {
	list, err := steps.Parse(r.work.Run.Command.Script)
	if err != nil {
		return outcome, err
	}
	if err := r.CheckExposure(r.work, drive.Confinement(list, r.spec)); err != nil {
		return outcome, err
	}
	visit, err := r.Enter(r.ctx, r.work, &r.spec)
	if err != nil {
		return outcome, err
	}
	defer visit.Close()
	options := drive.Options{Folder: r.Dir, Mask: r.mask, Lingers: list.Lingering(r.work.Run.IsReplay()), Show: func(screen string) { r.show(r.mask(screen)) }}
	result, err := drive.Use(r.ctx, r.Sandbox(), r.spec, list, options)
	if err != nil {
		return outcome, err
	}
	return outcomeOf(list, result, r.mask), nil
}

func (r run) mask(text string) string { return r.MaskFor(r.spec, text) }

func outcomeOf(list steps.List, result drive.Result, mask func(string) string) (outcome record.Outcome) {
	used := brief.Used{
		Unfinished: result.Unfinished, Crash: phrase.FirstLine(mask(result.Crash), maxCrash), HasEnded: result.HasEnded, ExitCode: result.ExitCode,
		Window: mask(result.Window), Screen: mask(result.Screen),
	}
	if trace := mask(result.Trace); !strings.Contains(used.Screen, phrase.LastLine(trace)) {
		used.Trace = trace
	}
	for _, shot := range result.Shots {
		if shot.PNG == nil {
			used.Earlier = append(used.Earlier, brief.EarlierScreen{Number: shot.Number, Text: mask(shot.Text)})
		} else if p, err := picture.New(nameOf(shot, list, len(outcome.Pictures), mask), shot.PNG); err == nil {
			p.Kind = picture.Screenshot
			outcome.Pictures = append(outcome.Pictures, p)
		}
	}
	outcome.Text, outcome.Use = used.Text(), record.UseOf(list, result.Done, result.Begun, used.Crash)
	if outcome.Use.Crashed() || outcome.Use.IsUnfit {
		outcome.ExitCode = 1
	}
	return outcome
}

// nameOf tells one call's screenshots apart, since acceptance keeps one of each name.
func nameOf(shot drive.Shot, list steps.List, earlier int, mask func(string) string) string {
	name := phrase.Title(mask(cmp.Or(shot.Text, list.Command())))
	if earlier == 0 {
		return name
	}
	return fmt.Sprintf("%s (%d)", name, earlier+1)
}
