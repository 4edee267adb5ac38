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

// script is the Detail of a run of this kind.
type script string

func layOut(_ *engine.State, work *engine.Execute) {
	if command := work.Run.Command; command.Builtin && steps.StartsProgram(command.Script) {
		work.Detail = script(command.Script)
	}
}

type session struct{ agents.Host }

func (s session) execute(ctx context.Context, work engine.Execute, spec sandbox.Spec) (engine.Executed, bool, error) {
	text, isOwn := work.Detail.(script)
	if !isOwn {
		return engine.Executed{}, false, nil
	}
	return s.CarryOut(ctx, work, func(ctx context.Context) record.Outcome {
		outcome, err := s.use(ctx, work, spec, string(text))
		if err != nil { // which the role can act on
			outcome = record.Outcome{ExitCode: 1, Text: brief.CannotUse(err), Use: &record.Use{IsUnfit: true}}
		}
		if errors.Is(err, drive.ErrNoDisplay) || errors.Is(err, drive.ErrNotApart) {
			outcome.Text = phrase.Paragraphs(outcome.Text, brief.WithoutDisplay)
		}
		return outcome
	}), true, nil
}

// use keeps nothing that the program writes.
func (s session) use(ctx context.Context, work engine.Execute, spec sandbox.Spec, text string) (outcome record.Outcome, err error) {
	list, err := steps.Parse(text)
	if err != nil {
		return outcome, err
	}
	if err := s.CheckExposure(work, drive.Confinement(list, spec)); err != nil {
		return outcome, err
	}
	visit, err := s.Enter(ctx, work, &spec)
	if err != nil {
		return outcome, err
	}
	defer visit.Close()
	result, err := drive.Use(ctx, s.Sandbox(), spec, list, list.Lingering(work.Run.IsReplay()))
	if err != nil {
		return outcome, err
	}
	return outcomeOf(list, result, func(text string) string { return s.MaskFor(spec, text) }), nil
}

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
			used.Earlier = append(used.Earlier, brief.EarlierScreen{Step: shot.Step, Text: mask(shot.Text)})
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
