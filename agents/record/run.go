package record

import (
	"fmt"
	"strings"
	"time"

	"teamtui/agents/reply"
	"teamtui/exec/display"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

// RunKind is why a command runs.
type RunKind string

// The kinds of run.
const (
	SetUpRun    RunKind = "set-up"   // from a handoff
	ToolRun     RunKind = "tool"     // from a role's `run` call
	CheckRun    RunKind = "check"    // gives evidence
	LintRun     RunKind = "lint"     // linters and type checkers
	PageRun     RunKind = "pages"    // opens the changed pages in a browser
	FormatRun   RunKind = "format"   // formats a draft before its gate
	ServerRun   RunKind = "server"   // keeps running once it listens
	BaselineRun RunKind = "baseline" // a suite or a linter again, on a copy of the files as they were before the job
	ProofRun    RunKind = "proof"    // the passed checks again and again, on the old code and on broken code
	CellRun     RunKind = "cell"     // in the kernel
	TrialRun    RunKind = "trial"    // on a copy of the files with a candidate's changes
	FindingRun  RunKind = "finding"  // is to fail because of a fault that a review names
	ProgramRun  RunKind = "program"  // the human tries what was built: sandboxed, with network and display
	OwnRun      RunKind = "own"      // the human's own shell, unsandboxed
)

// IsEvidence reports whether a run's result counts at acceptance, and only for the files that it ran on.
func (k RunKind) IsEvidence() bool { return k == CheckRun || k.HasOwnReport() }

// IsOfRound reports whether a run is one of those that make up a round of checks.
func (k RunKind) IsOfRound() bool { return k.IsEvidence() || k == LintRun }

// HasOwnReport reports whether a run's text is teamtui's own, and has a section of the evidence to itself.
func (k RunKind) HasOwnReport() bool { return k == PageRun }

// Public is the kind under which programs that read teamtui's events know a run.
func (k RunKind) Public() RunKind {
	if k == FormatRun || k.HasOwnReport() {
		return LintRun
	}
	return k
}

// Run is one execution of a command.
type Run struct {
	ID        int           `json:"-"`
	Kind      RunKind       `json:"kind"`
	Step      string        `json:"step,omitempty"` // "" for the human's runs
	Command   reply.Command `json:"command"`
	Of        int           `json:"of,omitempty"`         // the cell that a check runs again
	Again     int           `json:"again,omitempty"`      // the failed check that it repeats, to tell whether that is flaky
	OfFinding bool          `json:"of_finding,omitempty"` // a check that showed a finding
	Afresh    bool          `json:"afresh,omitempty"`     // it starts a new kernel
	Candidate string        `json:"candidate,omitempty"`  // of a trial
	Grants    []grant.Grant `json:"grants,omitempty"`     // beside those of the workspace
	Copy      string        `json:"copy,omitempty"`       // of the workspace, in which it runs
	Limit     time.Duration `json:"limit,omitempty"`      // on its time, in place of the setting

	Before   patch.Checkpoint `json:"-"` // in a session from before copies, the files just before it started
	Serving  bool             `json:"-"` // a server that has finished starting
	Listened int              `json:"-"` // when Ports was set
	Ports    []Port           `json:"-"`
	Retired  bool             `json:"-"` // a server that is being stopped
	Ended    int              `json:"-"`
	Outcome  *Outcome         `json:"-"` // nil while it runs
}

// Port is where a server listens, and where that is forwarded to on the host's loopback.
type Port struct {
	Inside int `json:"inside"`
	Host   int `json:"host"`
}

// URL opens the port in a browser.
func (p Port) URL() string { return fmt.Sprintf("http://127.0.0.1:%d/", p.Host) }

// IsStatic reports whether the run is of linters or formatters, which pass no gate and so get no grants.
func (r *Run) IsStatic() bool {
	return r.Kind == LintRun || r.Kind == FormatRun || r.Kind == BaselineRun && !r.Command.Check
}

// Display is the command as it is shown. A static one names its tools in its first line.
func (r *Run) Display() string {
	if first, _, _ := strings.Cut(r.Command.Script, "\n"); r.IsStatic() && strings.HasPrefix(first, "# ") {
		return first[2:]
	}
	return r.Command.Script
}

// InLine is a command with its steps, if it has any, side by side.
func InLine(command reply.Command) string {
	if command.Builtin {
		return strings.ReplaceAll(command.Script, "\n", "; ")
	}
	return command.Script
}

// ShowsFinding reports whether the run is a finding's command, before its fix or as a check after it.
func (r *Run) ShowsFinding() bool { return r.Kind == FindingRun || r.OfFinding }

// IsReplay reports whether the run does a role's steps again, with no model.
func (r *Run) IsReplay() bool {
	return r.Command.Builtin && r.Kind != ToolRun && !r.Kind.HasOwnReport()
}

// OnOldFiles reports whether the run works on a copy of the files as they were before the job, or on broken ones.
func (r *Run) OnOldFiles() bool { return r.Kind == BaselineRun || r.Kind == ProofRun }

// OnOtherFiles reports whether the run is a comparison, and not about the work as it stands.
func (r *Run) OnOtherFiles() bool { return r.OnOldFiles() || r.Kind == TrialRun }

// Keeps reports whether the run is for the real project, which gets what it changes: a set-up command, a cell or an install.
func (r *Run) Keeps() bool {
	isRolesOwn := r.Kind == ToolRun || r.Kind == TrialRun
	installs := isRolesOwn && r.Command.Network && !r.Command.Check && !r.Command.Builtin
	return r.Kind == SetUpRun || r.Command.Cell && !r.IsLook() || installs
}

// IsLook reports whether the run is Python that sees the kernel's variables, and of which nothing lasts.
func (r *Run) IsLook() bool { return r.Kind == ToolRun && r.Command.Cell }

// BuildsOnEarlier reports whether the run is skipped after a failure before it.
func (r *Run) BuildsOnEarlier() bool {
	return r.Kind == SetUpRun || r.Kind == ToolRun || r.Kind == CellRun
}

// Ending is how a run ended, other than by exiting.
type Ending string

// The endings.
const (
	TimedOut    Ending = "timed out"
	Stopped     Ending = "stopped"
	Interrupted Ending = "interrupted" // teamtui itself ended meanwhile
	NotStarted  Ending = "not started"
)

// Outcome is what came of a run.
type Outcome struct {
	ExitCode int           `json:"exit_code,omitempty"`
	Ending   Ending        `json:"ending,omitempty"`
	Elapsed  time.Duration `json:"elapsed,omitempty"`
	Text     string        `json:"text,omitempty"`  // plain, head and tail
	Lines    []string      `json:"lines,omitempty"` // the end of the output, with its colours
	Exposed  []string      `json:"exposed,omitempty"`
	Grants   []grant.Grant `json:"grants,omitempty"` // all that it had
	Wants    []grant.Grant `json:"wants,omitempty"`  // what its output says that it lacked

	Outputs          []display.Output   `json:"outputs,omitempty"` // of a cell
	ChangedVariables []display.Variable `json:"changed_variables,omitempty"`
	Variables        []display.Variable `json:"variables,omitempty"`
	Losses           []display.Loss     `json:"losses,omitempty"`
	Plots            []string           `json:"plots,omitempty"`  // where its images are saved
	Broken           int                `json:"broken,omitempty"` // the earlier cell that failed, so that this one did not run
	Notebook         string             `json:"notebook,omitempty"`

	Verdict verdict.Verdict `json:"verdict,omitzero"`  // of a check
	RanOn   string          `json:"ran_on,omitempty"`  // the fingerprint of the files before it
	Tests   string          `json:"tests,omitempty"`   // a digest of the test files that the session has written
	Changed []string        `json:"changed,omitempty"` // files that it changed in its copy; for a check, only those that were there
	Touched []string        `json:"touched,omitempty"` // kept files that a check wrote to
	Left    []string        `json:"left,omitempty"`    // what lies behind in its copy

	Written []WrittenTest `json:"written,omitempty"` // the tests of a check that the session wrote
	Proof   *Proof        `json:"proof,omitempty"`

	Pages    *Pages            `json:"pages,omitempty"`
	Use      *Use              `json:"use,omitempty"`
	Pictures []picture.Picture `json:"pictures,omitempty"` // screenshots

	// Before there were copies, a command wrote to the workspace itself. Sessions of that time have these.
	Span        patch.Span     `json:"span,omitzero"`
	Edits       []patch.Change `json:"edits,omitempty"`       // what Span did to text files
	Unaccounted bool           `json:"unaccounted,omitempty"` // Span holds only the files that it removed
}

// Succeeded reports whether the command exited with 0 and, for a check, proved something.
func (o *Outcome) Succeeded() bool {
	return o.Ending == "" && o.ExitCode == 0 && (o.Verdict.Status == "" || o.Verdict.Status == verdict.Passed)
}

// Summary says in a few words how the run ended.
func (o *Outcome) Summary() string {
	switch {
	case o.Ending == TimedOut:
		return fmt.Sprintf("timed out after %s and was killed; it may wait for input or never end", o.Elapsed.Round(time.Second))
	case o.Ending != "":
		return string(o.Ending)
	case o.Proof != nil:
		return o.Proof.Summary()
	case o.Pages != nil:
		return o.Pages.Summary()
	case o.Use != nil && (o.Use.Crashed() || o.Use.IsUnfit || o.ExitCode == 0):
		return o.Use.Summary()
	case o.Verdict.Why != "":
		return o.Verdict.Why
	case o.Verdict.Status == verdict.Passed && o.Verdict.Passes > 0:
		return phrase.Count(o.Verdict.Passes, "test") + " passed"
	}
	return fmt.Sprintf("exit %d", o.ExitCode)
}

// LanguageOf names a command's language, as a fence does.
func LanguageOf(command reply.Command) string {
	if command.Cell {
		return "python"
	} else if command.Builtin {
		return "text"
	}
	return "sh"
}
