package agents

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"teamtui/agents/record"
	"teamtui/agents/staging"
	"teamtui/exec/copies"
	"teamtui/exec/harness"
	"teamtui/exec/patch"
	"teamtui/exec/sandbox"
)

// runCheck has run carry out a check in its copy, and adds the verdict unless somebody stopped it.
func (r *Runner) runCheck(trial Trial, visit *copies.Visit, spec sandbox.Spec, run func(sandbox.Spec) (record.Outcome, error)) (record.Outcome, error) {
	work := trial.Work
	h, err := harness.New(harness.Check{
		Script: work.Run.Command.Script, Before: trial.Before, Only: trial.Only, Kept: work.ReadOnly,
		Read: staging.LayerReader(r.workspace, work.Layer), List: r.layerLister(work.Layer), Mask: r.maskFor(spec),
	})
	if err != nil {
		return record.Outcome{}, err
	}
	defer h.Close()
	o, err := run(h.Instrument(spec))
	if err != nil || o.Ending != "" && o.Ending != record.TimedOut {
		return o, err
	}
	err = visit.Written(h.Search)
	o.Verdict = h.Verdict(harness.Ending{ExitCode: o.ExitCode, TimedOut: o.Ending == record.TimedOut, Output: o.Text})
	return o, err
}

// maskFor hides what a command's terminal and its stored output hide.
func (r *Runner) maskFor(spec sandbox.Spec) func(string) string {
	const shortest = 4 // a shorter value is part of ordinary words
	return func(text string) string {
		text = r.secrets.Mask(text)
		for _, value := range spec.Values {
			if len(value) >= shortest {
				text = strings.ReplaceAll(text, value, "***")
			}
		}
		return text
	}
}

// layerLister gives the names that a folder has in the workspace or in a layer.
func (r *Runner) layerLister(layer []patch.Change) func(folder string) []string {
	return func(folder string) (names []string) {
		entries, _ := os.ReadDir(filepath.Join(r.workspace.Dir(), folder)) // it may be the layer's alone
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		for _, change := range layer {
			if path.Dir(change.Path) == folder {
				names = append(names, path.Base(change.Path))
			}
		}
		return names
	}
}
