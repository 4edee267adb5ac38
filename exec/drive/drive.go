// Package drive uses a program as a person would, inside the sandbox: by keys in a terminal, or by keys and
// clicks on a virtual display. It says whether the program crashed, and leaves none of its processes behind.
//
// Steps follow the program's pace and not the clock's: each waits until the program has taken the last one
// in and has nothing left to compute. So the same steps do the same on a slow machine.
package drive

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"teamtui/exec/sandbox"
	"teamtui/exec/steps"
	"teamtui/exec/terminal"
)

const (
	awaitPatience = 5 * time.Second
	longestUse    = 3 * time.Minute
	maxShots      = 6
)

// Options may be left out.
type Options struct {
	Lingers time.Duration       // after the last step, since a crash may come late
	Show    func(screen string) // is called after each step
	Folder  string              // has the files that the steps name
	Mask    func(string) string // is the one that the caller will apply to the screens
}

// Result is what came of the steps.
type Result struct {
	Begun, Done int    // how many of them. A program that could not start has done none
	Unfinished  string // a sentence on why one could not be done. Those after it were not

	HasEnded bool // by itself
	ExitCode int
	// Crash names the signal or the uncaught error, and Trace is what was printed of it. Neither is masked.
	Crash, Trace string

	Screen string // the text of the terminal at the end
	Window string // the title and size of the window at the end
	Shots  []Shot
}

// Shot is what a screenshot step saw.
type Shot struct {
	Number int // among the call's, from 1
	Text   string
	PNG    []byte // for a window
}

// face is where a program shows itself.
type face interface {
	// open waits until the program is ready for the first step.
	open() error
	act(steps.Step) error
	text() string
	shoot() (Shot, error)
}

// errCannot marks a step that does not fit the program, which is no fault of the program's.
var errCannot = errors.New("not done")

func cannot(why string) error { return fmt.Errorf("%w: %s", errCannot, why) }

var errEnded = cannot("the program had ended")

// Use carries out a checked list that starts a program, in the copy and with the grants of spec.
func Use(ctx context.Context, box *sandbox.Sandbox, spec sandbox.Spec, list steps.List, options Options) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, longestUse)
	defer cancel()
	p, spec := &program{ctx: ctx, mask: options.Mask, cols: 80}, Confinement(list, spec)
	p.given = sync.OnceValue(func() string { return givenBy(list, options.Folder) })
	var f face = keyboard{p}
	// Without a shorter delay, curses takes a second to tell Escape from the start of an arrow.
	spec.Script, spec.Expendable = "export ESCDELAY=100 PYTHONUNBUFFERED=1; "+sandbox.Forgiving(list.Command()), true
	if list[0].Do == steps.Window {
		w, err := newWindow(p, box, &spec)
		if err != nil {
			return Result{}, err
		}
		defer w.close()
		f = w
	}
	cmd, cleanup, err := box.Command(spec)
	if err != nil {
		return Result{}, err
	}
	defer cleanup()
	setUp := terminal.Options{Cols: p.cols, Rows: 24, Start: sandbox.Start, Mask: slices.Collect(maps.Values(spec.Values)), Tap: p.output.add}
	if p.Terminal, err = terminal.Start(cmd, setUp); err != nil {
		return Result{}, err
	}
	defer p.Wait()
	defer p.Stop()
	p.pid = cmd.Process.Pid
	result, err := p.follow(f, list, options.Show)
	if err != nil {
		return Result{}, err
	}
	p.linger(options.Lingers)
	if w, hasWindow := f.(*window); hasWindow {
		result.Window = w.describe()
	}
	p.conclude(list, &result)
	return result, nil
}

func (p *program) follow(f face, list steps.List, show func(string)) (r Result, err error) {
	for i, step := range list {
		switch {
		case p.ctx.Err() != nil:
			err = cannot("the steps took too long")
		case i > 0 && step.Acts() && p.hasEnded():
			err = errEnded
		default:
			// An error that the program outlives is seen here, so that later steps are not taken for its cause.
			if outlivedIn(p.output.plain(0), p.given) == (crash{}) {
				r.Begun = i + 1
			}
			err = p.do(f, step, &r)
		}
		if errors.Is(err, errCannot) {
			r.Unfinished = fmt.Sprintf("Stopped at %s: %v", step, err)
			if slices.Contains(list[i:], steps.Step{Do: steps.Screenshot}) && list[0].Do == steps.Window { // which may show why
				r.shoot(f)
			}
			return r, nil
		} else if err != nil {
			return r, err
		}
		if r.Done = i + 1; show != nil {
			show(p.screen())
		}
	}
	return r, nil
}

func (p *program) do(f face, step steps.Step, r *Result) error {
	switch step.Do {
	case steps.Start, steps.Window:
		return f.open()
	case steps.Wait:
		p.pause(step.Duration())
	case steps.Await:
		// Spaces are left out, since a program may put its words anywhere.
		wanted := withoutSpaces(step.What)
		isShown := func() bool { return strings.Contains(withoutSpaces(f.text()), wanted) }
		if !p.patiently(awaitPatience, isShown) && !isShown() {
			return cannot("that text did not appear")
		}
	case steps.Screenshot:
		r.shoot(f)
	default:
		if err := f.act(step); err != nil {
			return err
		}
		p.rest()
	}
	return nil
}

func (r *Result) shoot(f face) {
	if shot, err := f.shoot(); err == nil { // a window that has closed leaves nothing to see
		if shot.Number = 1; len(r.Shots) > 0 {
			shot.Number += r.Shots[len(r.Shots)-1].Number
		}
		r.Shots = append(r.Shots[max(len(r.Shots)+1-maxShots, 0):], shot)
	}
}

func withoutSpaces(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}

// conclude comes before the program is stopped, so that nothing which it does about that counts.
func (p *program) conclude(list steps.List, r *Result) {
	r.HasEnded, r.Screen = p.hasEnded(), p.screen()
	output := p.output.plain(0)
	found := outlivedIn(output, p.given)
	if r.HasEnded {
		ended := p.Wait()
		r.ExitCode, r.Screen = ended.ExitCode, p.legible(ended.Text)
		if (p.inputs == 0 || ended.LeftKeys || lacksPart().MatchString(output)) && couldNotStart(list.Command(), r.ExitCode, output) {
			r.Done, r.Unfinished = 0, "The program could not start."
			return
		}
		if p.inputs > 0 && ended.LeftKeys && r.Unfinished == "" {
			r.Done, r.Unfinished = list.Reach()-1, "The program ended before it had read all the keys."
		}
		if found == (crash{}) {
			found = fatalIn(r.ExitCode, output, p.output.plain(p.lastInput))
		}
	} else if p.ctx.Err() != nil && r.Unfinished == "" { // so it had no time to crash
		r.Done, r.Unfinished = list.Reach()-1, "The steps took too long."
	}
	if found.comesOfSandbox() {
		r.Done, r.Unfinished = 0, "The program needs the network, which the sandbox keeps from it."
		return
	}
	r.Crash, r.Trace = found.what, found.trace
}
