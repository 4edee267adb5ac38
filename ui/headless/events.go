package headless

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/internal/visible"
)

// Printer writes events as text or as JSON.
type Printer struct {
	Out  io.Writer
	JSON bool
	Demo bool // the session is not kept

	secrets *secret.Vault // the session's, once there is one
}

// event is a line of `run --json`, which can also tell itself as text.
type event interface{ plain() string }

// Print ignores a failed write: the session is saved whether or not anyone listens.
func (p Printer) Print(e event) {
	if p.secrets == nil {
		p.secrets = secret.New(nil)
	}
	if p.JSON {
		_ = writeJSON(p.Out, p.secrets, e)
	} else if text := strings.TrimRight(e.plain(), "\n"); text != "" {
		fmt.Fprintln(p.Out, visible.Text(p.secrets.Mask(text)))
	}
}

// Note tells a person what a program learns from the exit status.
func (p Printer) Note(text string) {
	if !p.JSON {
		fmt.Fprintln(p.Out, "\n"+visible.Text(text))
	}
}

// Notice tells of something outside any session.
func (p Printer) Notice(text string) {
	p.Print(entryEvent{Type: string(engine.NoticeEntry), Text: text})
}

// Stopped ends a run that neither passed nor left a gate waiting.
func (p Printer) Stopped(reason string) { p.Print(stoppedEvent{"stopped", reason}) }

type sessionEvent struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
}

func (e sessionEvent) plain() string { return fmt.Sprintf("Session %s in %s", e.ID, e.Workspace) }

type turnEvent struct {
	Type string `json:"type"`
	Step string `json:"step"`
	Role string `json:"role"`
}

func (e turnEvent) plain() string { return fmt.Sprintf("● %s works on %s…", e.Role, e.Step) }

type entryEvent struct {
	Type string `json:"type"`
	Step string `json:"step,omitempty"`
	Role string `json:"role,omitempty"`
	Text string `json:"text"`
}

func (e entryEvent) plain() string {
	switch engine.EntryKind(e.Type) {
	case engine.HumanEntry:
		return fmt.Sprintf("> to %s: %s", cmp.Or(e.Role, "the team"), e.Text)
	case engine.ToolEntry, engine.NoticeEntry:
		return fmt.Sprintf("· %s: %s", cmp.Or(e.Role, e.Step, "teamtui"), e.Text)
	}
	if e.Text == "" {
		return ""
	}
	return fmt.Sprintf("\n── %s (%s) ──\n%s\n ", e.Role, e.Step, strings.TrimSpace(e.Text))
}

type handoffEvent struct {
	Type     string   `json:"type"`
	Step     string   `json:"step"`
	Role     string   `json:"role"`
	Files    []string `json:"files"`
	Commands []string `json:"commands"`
	Apart    bool     `json:"apart,omitempty"` // a candidate, of which nothing was written
	Text     string   `json:"text,omitempty"`  // in an export
}

func (e handoffEvent) plain() string {
	if len(e.Files) == 0 || e.Apart {
		return fmt.Sprintf("→ %s handed on", e.Step)
	}
	return fmt.Sprintf("→ %s handed on, and wrote %s", e.Step, strings.Join(e.Files, ", "))
}

type commandEvent struct {
	Type    string         `json:"type"`
	Step    string         `json:"step"`
	Kind    record.RunKind `json:"kind"`
	Command string         `json:"command"`
	Network bool           `json:"network"`
}

func (e commandEvent) plain() string {
	switch e.Kind {
	case record.ProofRun:
		return "● Seeing whether the tests can fail, on old and broken code…"
	case record.FindingRun:
		return "$ " + e.Command + "  (for a finding, on a copy)"
	case record.BaselineRun:
		return "$ " + e.Command + "  (on a copy of the code as it was before)"
	case record.TrialRun:
		return "$ " + e.Command + "  (on a copy with one candidate)"
	}
	return "$ " + e.Command
}

type servingEvent struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	URL     string `json:"url"`
}

func (e servingEvent) plain() string { return "Serving at " + e.URL }

type outputEvent struct {
	Type     string         `json:"type"`
	Step     string         `json:"step"`
	Kind     record.RunKind `json:"kind"`
	Command  string         `json:"command"`
	OK       bool           `json:"ok"`
	ExitCode int            `json:"exit_code"`
	Summary  string         `json:"summary"`
	Plots    []string       `json:"plots,omitempty"`
	Text     string         `json:"text"`
}

func (e outputEvent) plain() string {
	mark := record.Failed.Mark()
	switch {
	case e.Kind == record.ProofRun && e.OK:
		return strings.TrimSpace("· Tried on old and broken code:\n" + e.Text)
	case e.Kind == record.BaselineRun:
		return "· Before the change: " + e.Summary
	case e.Kind == record.ProofRun || e.Kind == record.FindingRun: // a failure is what they look for
		mark = "·"
	case e.OK:
		mark = record.Passed.Mark()
	}
	return strings.TrimSpace(strings.TrimSpace(e.Text) + "\n" + mark + " " + strings.Join(append([]string{e.Summary}, e.Plots...), " · "))
}

type gateEvent struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Step      string          `json:"step"`
	Role      string          `json:"role"`
	Kind      engine.GateKind `json:"kind"`
	Text      string          `json:"text"`
	Files     []string        `json:"files"`
	Commands  []string        `json:"commands"`
	Left      []string        `json:"left,omitempty"`
	Network   bool            `json:"network,omitempty"`
	Task      string          `json:"task,omitempty"`
	Candidate string          `json:"candidate,omitempty"`
	Notice    string          `json:"notice,omitempty"`
	items

	handoff record.Handoff
}

func newGateEvent(state *engine.State, gate engine.Gate) gateEvent {
	handoff := gate.Handoff
	event := gateEvent{
		Type: "gate", ID: gate.ID, Step: gate.Base, Role: state.Team.Role(gate.Role).Base(), Candidate: handoff.Candidate, handoff: handoff, Kind: gate.Kind, Notice: gate.Notice.String(),
		Text: handoff.Text(), Files: handoff.Paths(), Commands: handoff.Scripts(), Left: handoff.Left,
		Network: slices.ContainsFunc(handoff.Commands, func(command reply.Command) bool { return command.Network }),
	}
	if task := state.Team.Step(gate.Step).Task; task != nil {
		event.Task = task.ID
	}
	if gate.Kind == engine.AcceptanceGate {
		event.items = itemsOf(state)
	}
	if gate.Kind == engine.RerunGate {
		event.Text, event.Notice = event.Notice+"\n\n"+event.Text, ""
	}
	return event
}

func (e gateEvent) plain() string {
	lines := []string{fmt.Sprintf("\n◆ %s waits for you (gate %s)", strings.TrimSpace(e.Step+" "+e.Task), e.ID), e.Notice}
	choices := "a approve · A always · r REASON reject"
	switch e.Kind {
	case engine.QuestionGate:
		choices = "r ANSWER reply · a hand on as it is"
	case engine.AcceptanceGate:
		lines, choices = append(lines, e.Text), "a accept · r NOTE send back"+e.choices()
	case orders.PickGate:
		lines, choices = append(lines, withDiffs(e.handoff)), "a take "+e.Candidate+" · p NAME take another · r REASON reject all"
	case engine.RerunGate:
		lines = append(lines, e.Text)
	default:
		lines = append(lines, withDiffs(e.handoff))
	}
	if len(e.Left) > 0 {
		choices += " · k keep what is left behind"
	}
	if len(e.Left) > 0 && e.Kind != engine.AcceptanceGate {
		lines = append(lines, "Left behind in its copy: "+strings.Join(e.Left, ", "))
	}
	if len(e.Commands) > 0 || e.Kind == engine.ReportGate {
		choices += " · g WHAT grant once · G WHAT grant for the workspace"
	}
	if e.Network {
		lines = append(lines, "A command here uses the network; --network lets standing rules approve that.")
	}
	return strings.Join(slices.DeleteFunc(append(lines, "◆ "+choices), func(line string) bool { return line == "" }), "\n")
}

// withDiffs shows a person the change to an existing file, rather than the whole of it.
func withDiffs(handoff record.Handoff) string {
	var diffs string
	handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
		if change.IsText() && (change.Created || change.Deleted) {
			return false
		}
		diffs += "\n" + diffOf(change)
		return true
	})
	return strings.TrimSpace(handoff.Text() + diffs)
}

func diffOf(change patch.Change) (diff string) {
	if change.BeforeMode != change.AfterMode && change.BeforeMode != 0 && change.AfterMode != 0 {
		diff = fmt.Sprintf("%s: mode %s → %s\n", change.Path, change.BeforeMode, change.AfterMode)
	}
	before, after := change.Path, change.Path
	switch {
	case !change.IsText():
		return diff + change.Path + ": " + unwritten(change)
	case change.Created:
		before = os.DevNull
	case change.Deleted:
		after = os.DevNull
	case change.Before == change.After:
		return diff + change.Path + " has the same text"
	}
	return diff + cmp.Or(udiff.Unified(before, after, change.Before, change.After), "--- "+before+"\n+++ "+after)
}

func unwritten(change patch.Change) string {
	switch {
	case change.Deleted:
		return "deleted"
	case change.New().IsLink():
		return "a link to " + change.After
	}
	return "written; it is large, ignored or not text"
}

type acceptedEvent struct {
	Type  string      `json:"type"`
	Usage model.Usage `json:"usage"`
}

func (e acceptedEvent) plain() string {
	if e.Type == "answered" {
		return "\n" + record.DescribeUsage(e.Usage) + "."
	}
	return "\nAccepted. " + record.DescribeUsage(e.Usage) + "."
}

type draftsEvent struct {
	Type    string      `json:"type"`
	Spent   model.Usage `json:"spent"`
	Dropped model.Usage `json:"dropped"`
}

func (e draftsEvent) plain() string {
	dropped := "nothing"
	if e.Dropped != (model.Usage{}) {
		dropped = record.DescribeUsage(e.Dropped)
	}
	return "· Drafted ahead so far: " + record.DescribeUsage(e.Spent) + ". Dropped of that: " + dropped + "."
}

type errorEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (e errorEvent) plain() string { return "! " + e.Message }

type stoppedEvent struct {
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

func (e stoppedEvent) plain() string { return "\nStopped: " + e.Reason }
