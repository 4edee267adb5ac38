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
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/wording"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
)

// Printer writes events as text or as JSON.
type Printer struct {
	Out  io.Writer
	JSON bool
	Demo bool // the session is not kept

	secrets *secret.Vault // the session's, once there is one
}

// event is a line of `run --json`, which can also tell itself as text. Its exported fields stay English,
// and the others hold what the text says in the human's language.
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
	p.Print(entryEvent{Type: string(engine.NoticeEntry), Text: text, text: locale.Stored(text)})
}

// Stopped ends a run that neither passed nor left a gate waiting.
func (p Printer) Stopped(reason notice.Notice) {
	p.Print(stoppedEvent{"stopped", reason.String(), reason})
}

type sessionEvent struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
}

func (e sessionEvent) plain() string { return locale.F("Session %s in %s", e.ID, e.Workspace) }

type turnEvent struct {
	Type string `json:"type"`
	Step string `json:"step"`
	Role string `json:"role"`

	role string
}

func (e turnEvent) plain() string {
	return locale.F("● %s works on %s…", e.role, locale.Name(e.Step))
}

type entryEvent struct {
	Type string `json:"type"`
	Step string `json:"step,omitempty"`
	Role string `json:"role,omitempty"`
	Seat string `json:"seat,omitempty"`
	Text string `json:"text"`

	role, text string
}

func eventOf(state *engine.State, entry engine.Entry) event {
	e := entryEvent{Type: string(entry.Kind), Step: entry.Step, Role: entry.Role, Text: entry.Text + entry.Notice.String()}
	e.role, e.text = wording.Role(state, entry.Role), wording.Entry(entry)
	switch said := entry.World; {
	case entry.Kind == engine.TellEntry:
		return tellEvent{e.Type, e.Step, said.To, said.Seat, e.Text}
	case entry.Kind == engine.ResultEntry:
		return newResultEvent(entry)
	case said != nil && said.Seat != "":
		e.Seat, e.role = said.Seat, said.Seat
	}
	return e
}

func (e entryEvent) plain() string {
	switch engine.EntryKind(e.Type) {
	case engine.HumanEntry:
		return locale.F("> to %s: %s", cmp.Or(e.role, locale.T("the team")), e.text)
	case engine.ToolEntry, engine.NoticeEntry:
		return "· " + cmp.Or(e.role, locale.Name(e.Step), "teamtui") + locale.T(": ") + e.text
	}
	if e.Text == "" {
		return ""
	}
	return fmt.Sprintf("\n── %s ──\n%s\n ", e.role+locale.F(" (%s)", locale.Name(e.Step)), strings.TrimSpace(e.text))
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
		return locale.F("→ %s handed on", locale.Name(e.Step))
	}
	return locale.F("→ %s handed on, and wrote %s", locale.Name(e.Step), strings.Join(e.Files, locale.T(", ")))
}

type commandEvent struct {
	Type    string         `json:"type"`
	Step    string         `json:"step"`
	Kind    record.RunKind `json:"kind"`
	Command string         `json:"command"`
	Network bool           `json:"network"`

	command string
}

func (e commandEvent) plain() string {
	switch e.Kind {
	case record.ProofRun:
		return locale.T("● Seeing whether the tests can fail, on old and broken code…")
	case record.FindingRun:
		return locale.F("$ %s  (for a finding, on a copy)", e.command)
	case record.BaselineRun:
		return locale.F("$ %s  (on a copy of the code as it was before)", e.command)
	case record.TrialRun:
		return locale.F("$ %s  (on a copy with one candidate)", e.command)
	}
	return "$ " + e.command
}

type servingEvent struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	URL     string `json:"url"`
}

func (e servingEvent) plain() string { return locale.F("Serving at %s", e.URL) }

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

	run *record.Run
}

func (e outputEvent) plain() string {
	mark, text, summary := record.Failed.Mark(), wording.Output(e.run), locale.Stored(e.Summary)
	switch {
	case e.Kind == record.ProofRun && e.OK:
		return strings.TrimSpace(locale.T("· Tried on old and broken code:") + "\n" + text)
	case e.Kind == record.BaselineRun:
		return locale.F("· Before the change: %s", summary)
	case e.Kind == record.ProofRun || e.Kind == record.FindingRun: // a failure is what they look for
		mark = "·"
	case e.OK:
		mark = record.Passed.Mark()
	}
	return strings.TrimSpace(strings.TrimSpace(text) + "\n" + mark + " " + strings.Join(append([]string{summary}, e.Plots...), " · "))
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
	ask

	state *engine.State
	gate  engine.Gate
}

func newGateEvent(state *engine.State, gate engine.Gate) gateEvent {
	handoff := gate.Handoff
	event := gateEvent{
		Type: "gate", ID: gate.ID, Step: gate.Base, Role: state.Team.Role(gate.Role).Base(), Candidate: handoff.Candidate, state: state, gate: gate, Kind: gate.Kind, Notice: gate.Notice.String(),
		Text: handoff.Text(), Files: handoff.Paths(), Commands: handoff.Scripts(), Left: handoff.Left,
		Network: slices.ContainsFunc(handoff.Commands, func(command reply.Command) bool { return command.Network }),
	}
	if task := state.Team.Step(gate.Step).Task; task != nil {
		event.Task = task.ID
	}
	if gate.Kind == engine.AcceptanceGate {
		event.items = itemsOf(state)
	}
	if event.ask = askAt(state, gate); gate.Kind == orders.MoveGate {
		event.Text = event.Prompt
	}
	if gate.Kind == engine.RerunGate {
		event.Text, event.Notice = event.Notice+"\n\n"+event.Text, ""
	}
	return event
}

// text is Text for a person.
func (e gateEvent) text() string {
	switch text := e.gate.Handoff.Text(); e.Kind {
	case engine.RerunGate:
		return e.gate.Notice.Local() + "\n\n" + text
	case engine.AcceptanceGate, engine.ReportGate:
		return wording.Report(e.state, text)
	case engine.ToolGate:
		return text
	case orders.MoveGate:
		return e.Prompt
	default:
		return wording.Reply(text)
	}
}

func (e gateEvent) plain() string {
	lines := []string{"\n" + locale.F("◆ %s waits for you (gate %s)", strings.TrimSpace(locale.Name(e.Step)+" "+e.Task+e.Seat), e.ID)}
	if e.Notice != "" {
		lines = append(lines, e.gate.Notice.Local())
	}
	choices := locale.T("a approve · A always · r REASON reject")
	switch e.Kind {
	case engine.QuestionGate:
		choices = locale.T("r ANSWER reply · a hand on as it is")
	case engine.AcceptanceGate:
		lines, choices = append(lines, e.text()), locale.T("a accept · r NOTE send back")+e.choices()
	case orders.PickGate:
		lines, choices = append(lines, e.withDiffs()), locale.F("a take %s · p NAME take another · r REASON reject all", locale.Name(e.Candidate))+e.candidateNames()
	case engine.RerunGate:
		lines = append(lines, e.text())
	case orders.MoveGate:
		lines, choices = append(append(lines, e.Prompt), wording.Move(engine.View[record.Table](e.state).Move)...), locale.T("type your move · a play the default")
	case orders.PauseGate:
		lines, choices = append(lines, e.Text), locale.T("a go on · A always · r stop")
	default:
		lines = append(lines, e.withDiffs())
	}
	if len(e.Left) > 0 {
		choices += locale.T(" · k keep what is left behind")
	}
	if len(e.Left) > 0 && e.Kind != engine.AcceptanceGate {
		lines = append(lines, locale.F("Left behind in its copy: %s", strings.Join(e.Left, locale.T(", "))))
	}
	if len(e.Commands) > 0 || e.Kind == engine.ReportGate {
		choices += locale.T(" · g WHAT grant once · G WHAT grant for the workspace")
	}
	if e.Network {
		lines = append(lines, locale.T("A command here uses the network; --network lets standing rules approve that."))
	}
	return strings.Join(slices.DeleteFunc(append(lines, "◆ "+choices), func(line string) bool { return line == "" }), "\n")
}

// candidateNames says what to type for each candidate that the text calls otherwise.
func (e gateEvent) candidateNames() (text string) {
	for _, candidate := range engine.View[record.Candidates](e.state) {
		if typed := locale.Typed(candidate.Step); typed != candidate.Step {
			text += " · p " + typed
		}
	}
	return text
}

// withDiffs shows a person the change to an existing file, rather than the whole of it.
func (e gateEvent) withDiffs() string {
	var diffs string
	handoff := &e.gate.Handoff
	handoff.Changes = slices.DeleteFunc(slices.Clone(handoff.Changes), func(change patch.Change) bool {
		if change.IsText() && (change.Created || change.Deleted) {
			return false
		}
		diffs += "\n" + diffOf(change)
		return true
	})
	return strings.TrimSpace(e.text() + diffs)
}

func diffOf(change patch.Change) (diff string) {
	if change.BeforeMode != change.AfterMode && change.BeforeMode != 0 && change.AfterMode != 0 {
		diff = locale.F("%s: mode %s → %s", change.Path, change.BeforeMode, change.AfterMode) + "\n"
	}
	before, after := change.Path, change.Path
	switch {
	case !change.IsText():
		return diff + change.Path + locale.T(": ") + unwritten(change)
	case change.Created:
		before = os.DevNull
	case change.Deleted:
		after = os.DevNull
	case change.Before == change.After:
		return diff + locale.F("%s has the same text", change.Path)
	}
	return diff + cmp.Or(udiff.Unified(before, after, change.Before, change.After), "--- "+before+"\n+++ "+after)
}

func unwritten(change patch.Change) string {
	switch {
	case change.Deleted:
		return locale.T("deleted")
	case change.New().IsLink():
		return locale.F("a link to %s", change.After)
	}
	return locale.T("written; it is large, ignored or not text")
}

type acceptedEvent struct {
	Type  string      `json:"type"`
	Usage model.Usage `json:"usage"`
}

func (e acceptedEvent) plain() string {
	if e.Type == "answered" {
		return "\n" + locale.F("%s.", describeUsage(e.Usage))
	}
	return "\n" + locale.F("Accepted. %s.", describeUsage(e.Usage))
}

func describeUsage(usage model.Usage) string { return locale.Stored(record.DescribeUsage(usage)) }

type draftsEvent struct {
	Type    string      `json:"type"`
	Spent   model.Usage `json:"spent"`
	Dropped model.Usage `json:"dropped"`
}

func (e draftsEvent) plain() string {
	dropped := locale.T("nothing")
	if e.Dropped != (model.Usage{}) {
		dropped = describeUsage(e.Dropped)
	}
	return locale.F("· Drafted ahead so far: %s. Dropped of that: %s.", describeUsage(e.Spent), dropped)
}

type errorEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`

	err error
}

func (e errorEvent) plain() string { return "! " + locale.Explain(e.err) }

type stoppedEvent struct {
	Type   string `json:"type"`
	Reason string `json:"reason"`

	reason notice.Notice
}

func (e stoppedEvent) plain() string { return "\n" + locale.F("Stopped: %s", e.reason.Local()) }
