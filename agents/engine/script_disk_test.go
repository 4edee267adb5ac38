package engine_test

// This file alone knows how the engine has files written, commands run and the workspace observed.

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/staging"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
	"teamtui/exec/workspace"
)

// disk is a real workspace, with its checkpoints in memory.
type disk struct {
	*workspace.Workspace
	p     *player
	saved map[patch.Checkpoint]map[string]string
	left  []patch.Change // in any copy
	raced []string       // what the next write must leave as it is
	// isManual leaves proofs, and the second run of a failed check, to the script.
	isManual bool
}

func newDisk(p *player) *disk {
	w, err := workspace.Open(p.TempDir())
	p.must(err)
	return &disk{Workspace: w, p: p, saved: map[patch.Checkpoint]map[string]string{}}
}

func (d *disk) files() map[string]string {
	files, root := map[string]string{}, os.DirFS(d.Dir())
	d.p.must(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files[path] = string(data)
		return err
	}))
	return files
}

// put removes the file if there is no content.
func (d *disk) put(path, content string) {
	if path = filepath.Join(d.Dir(), path); content == "" {
		d.p.must(os.Remove(path))
		return
	}
	d.p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.p.must(os.WriteFile(path, []byte(content), 0o644))
}

func (d *disk) save(files map[string]string) patch.Checkpoint {
	id := patch.Checkpoint(ahead.Digest(files))
	d.saved[id] = files
	return id
}

func (d *disk) fingerprint() string {
	return d.Fingerprint(nil, func(path string) bool { return d.p.state.Unwatched[path] })
}

func (d *disk) humanWrites(path, content string) error {
	if d.put(path, content); d.p.state == nil || len(engine.View[record.Checks](d.p.state)) == 0 {
		return nil
	}
	return d.p.send(engine.Observed{Fingerprint: d.fingerprint()})
}

func (d *disk) resume() error {
	return d.p.send(engine.Resumed{Rules: d.p.state.Rules, Fingerprint: d.fingerprint()})
}

func (d *disk) rewind(from *engine.State) error {
	now, then := d.files(), d.files()
	for _, span := range from.SpansTo(d.p.state) {
		for _, path := range differing(d.saved[span.From], d.saved[span.To]) {
			then[path] = d.saved[span.To][path]
		}
	}
	plan := patch.Plan{Span: patch.Span{From: d.save(now), To: d.save(then)}, Restored: differing(now, then)}
	return d.p.send(engine.Rewind{From: from, Plan: plan})
}

func (d *disk) chore() engine.Input {
	for _, run := range d.p.state.ActiveRuns() {
		if run.Retired {
			return engine.Executed{Work: engine.Work(run.ID), Outcome: record.Outcome{Ending: record.Stopped}}
		} else if run.Kind == record.LintRun || run.Kind == record.FormatRun {
			return engine.Executed{Work: engine.Work(run.ID)}
		} else if first := d.p.state.Run(run.Again); first != nil && !d.isManual {
			return engine.Executed{Work: engine.Work(run.ID), Outcome: *first.Outcome, Fingerprint: d.fingerprint()}
		} else if run.Kind == record.ProofRun && !d.isManual {
			return d.proof(*run, nil)
		}
	}
	for _, effect := range engine.Effects(d.p.state) {
		switch effect := effect.(type) {
		case engine.Write:
			before, kept := d.save(d.files()), d.raced
			d.raced = nil
			err := d.Apply(slices.DeleteFunc(slices.Clone(effect.Changes), func(change patch.Change) bool { return slices.Contains(kept, change.Path) }))
			return engine.Written{Work: effect.Work, Err: err, Kept: kept, Fingerprint: d.fingerprint(), Span: patch.Span{From: before, To: d.save(d.files())}}
		case engine.Observe:
			return engine.Observed{Work: effect.Work, Fingerprint: d.fingerprint()}
		case engine.Restore:
			for _, path := range differing(d.files(), d.saved[effect.Span.To]) {
				d.put(path, d.saved[effect.Span.To][path])
			}
			return engine.Restored{Fingerprint: d.fingerprint()}
		}
	}
	return nil
}

// running returns the command that the team waits for, if any.
func (d *disk) running() record.Run {
	for _, work := range wanted[engine.Execute](d.p) {
		if !work.Run.Serving {
			return work.Run
		}
	}
	return record.Run{}
}

func (d *disk) awaited() engine.Execute {
	return find(d.p, "command", wanted[engine.Execute](d.p), func(work engine.Execute) bool { return !work.Run.Serving })
}

// exit ends the command, which made writes of the form PATH=WORD, or PATH= to remove one.
func (d *disk) exit(status int, output string, writes []string) error {
	work := d.awaited()
	delete(d.p.seen.work, work.ID())
	result := engine.Executed{Work: work.Work, Outcome: record.Outcome{ExitCode: status, Text: output, Grants: work.Run.Grants}}
	outcome, command := &result.Outcome, work.Run.Command
	if work.Run.Kind == record.CheckRun {
		outcome.RanOn, result.Fingerprint = d.fingerprint(), d.fingerprint()
	}
	for _, write := range writes {
		path, content, _ := strings.Cut(write, "=")
		before, existed := staging.LayerReader(d.Workspace, work.Layer)(path)
		change := patch.Change{Path: path, Before: before, After: content, Created: !existed, Deleted: content == "", Ignored: d.Ignorer(nil)(path, false)}
		switch {
		case work.Run.Keeps() || work.Run.Kind == record.ToolRun && !change.Ignored:
			result.Changes = append(result.Changes, change)
		case slices.Contains(work.ReadOnly, path):
			outcome.Touched = append(outcome.Touched, path)
		case existed && !change.Ignored:
			outcome.Changed = append(outcome.Changed, path)
		default:
			outcome.Left, d.left = append(outcome.Left, path), append(d.left, change)
		}
	}
	if command.Check && !command.Cell {
		outcome.Verdict = verdictOf(command.Script, status, output)
	} else if command.Check && status == 0 {
		outcome.Verdict = verdict.Verdict{Status: verdict.Passed, Passes: record.Assertions(command.Script)}
	}
	if status != 0 {
		outcome.Wants = grant.Suggest(output)
	}
	return d.p.send(result)
}

// proof sees every criterion fail but those named. A name of the form PATH:LINE is a gap.
func (d *disk) proof(run record.Run, missed []string) engine.Executed {
	proof := record.Proof{Unproven: map[string]string{}}
	for _, c := range d.p.state.Evidence().Criteria {
		if slices.Contains(missed, c.ID) {
			proof.Unproven[c.ID] = record.NoBreakNoticed
		} else if len(c.Tests) > 0 {
			proof.Sightings = append(proof.Sightings, record.Sighting{Criterion: c.ID, Test: c.Tests[0].Name})
		}
	}
	for _, name := range missed {
		if path, line, isGap := strings.Cut(name, ":"); isGap {
			proof.Gaps = append(proof.Gaps, record.Gap{Path: path, Line: d.p.number(line), Code: "pass"})
		}
	}
	return engine.Executed{Work: engine.Work(run.ID), Outcome: record.Outcome{Proof: &proof}}
}

var ranTests, failedTest = regexp.MustCompile(`(?m)^Ran (\d+) test`), regexp.MustCompile(`(?m)^(?:FAIL|ERROR): (\S+)`)

// verdictOf stands in for the report of unittest, whose output the scripts give.
func verdictOf(script string, status int, output string) verdict.Verdict {
	v := verdict.Verdict{Status: verdict.Passed}
	for _, m := range failedTest.FindAllStringSubmatch(output, -1) {
		v.Tests = append(v.Tests, verdict.Test{Name: m[1], Status: verdict.Failed, Cause: verdict.Assertion})
	}
	if m := ranTests.FindStringSubmatch(output); m != nil {
		ran, _ := strconv.Atoi(m[1])
		if v.Passes = ran - len(v.Tests); ran == 0 {
			return verdict.Verdict{Status: verdict.NoTests, Why: "unittest ran no test: it found none, or all were skipped"}
		}
	}
	switch {
	case len(v.Tests) > 0:
		v.Status, v.Why = verdict.Failed, fmt.Sprintf("%d failed", len(v.Tests))
	case status != 0:
		v.Status, v.Why, v.Partial = verdict.Failed, fmt.Sprintf("exit status %d", status), true
	case v.Passes == 0:
		v.Tests = []verdict.Test{{Name: script, Status: verdict.Passed, Script: true}}
	}
	name := strings.Replace(script[strings.LastIndex(script, " ")+1:], "test_greet", "test_hello", 1)
	for i := range v.Passes {
		v.Tests = append(v.Tests, verdict.Test{Name: name + strings.Repeat("+", i), Status: verdict.Passed})
	}
	return v
}

func (d *disk) listen(port int) error {
	return d.p.send(engine.Listening{Work: d.awaited().Work, Ports: []record.Port{{Inside: port, Host: port}}})
}

// describe says what a command is run on, or returns "" for another effect.
func (d *disk) describe(effect engine.Effect) string {
	work, is := effect.(engine.Execute)
	if !is {
		return ""
	}
	text := fmt.Sprintf("run %s for %s: %s", work.Run.Kind, work.Run.Step, inShort(work.Run.Command.Script))
	for _, change := range work.Layer {
		if change.Deleted {
			text += "; without " + change.Path
		} else {
			text += fmt.Sprintf("; with %s: %s", change.Path, inShort(change.After))
		}
	}
	return text + list("; read-only", work.ReadOnly) + list("; granted", work.Run.Grants)
}
