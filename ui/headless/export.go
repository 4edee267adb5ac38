package headless

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/wording"
	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
)

// ExportJSON writes a session's present branch as one object, whose events are those of `run --json`.
func ExportJSON(w io.Writer, id string, state *engine.State, secrets *secret.Vault) error {
	var events []event
	for _, news := range newsSince(state, 0, 0) {
		if handoff, ok := news.event.(handoffEvent); ok {
			handoff.Text = handoffText(state, news.seq)
			news.event = handoff
		}
		events = append(events, news.event)
	}
	for _, gate := range state.Gates {
		events = append(events, newGateEvent(state, gate))
	}
	return writeJSON(w, secrets, struct {
		ID     string        `json:"id"`
		Title  string        `json:"title"`
		Status engine.Status `json:"status"`
		Usage  model.Usage   `json:"usage"`
		Events []event       `json:"events"`
	}{id, state.Title, state.Status(), state.Usage(), events})
}

func writeJSON(w io.Writer, secrets *secret.Vault, value any) error {
	var line bytes.Buffer
	if err := visible.WriteJSON(&line, value); err != nil {
		return err
	}
	_, err := w.Write(secrets.MaskJSON(line.Bytes()))
	return err
}

func handoffText(state *engine.State, id int) string { return state.HandoffsSince(id)[0].Text() }

type passageKind int

const (
	messagePassage passageKind = iota
	asidePassage               // a notice or a tool call
	tellPassage
	handoffPassage
	commandPassage
	outcomePassage // what waits at a gate, or the evidence
)

// A passage is one thing that an export tells a person. Its body is markdown, except for a command.
type passage struct {
	kind          passageKind
	heading, body string
}

func passagesOf(state *engine.State) (all []passage) {
	add := func(kind passageKind, heading, body string) {
		if strings.TrimSpace(body) != "" {
			all = append(all, passage{kind, heading, body})
		}
	}
	for _, news := range newsSince(state, 0, 0) {
		switch e := news.event.(type) {
		case entryEvent:
			entry, kind := engine.EntryKind(e.Type), messagePassage
			if entry == engine.NoticeEntry || entry == engine.ToolEntry {
				kind = asidePassage
			}
			add(kind, entryHeading(entry, e.role, e.Step), e.text)
		case tellEvent:
			add(tellPassage, locale.Name(e.Step), e.plain())
		case handoffEvent:
			add(handoffPassage, locale.F("Handed on: %s", locale.Name(e.Step)), wording.Handoff(state, e.Role, handoffText(state, news.seq)))
		case outputEvent:
			add(commandPassage, locale.T("Command"), "$ "+wording.Command(e.run)+"\n"+e.plain())
		}
	}
	for _, gate := range state.Gates {
		add(outcomePassage, locale.F("Waiting at a gate: %s", locale.Name(gate.Step)), newGateEvent(state, gate).text())
	}
	evidence := state.Evidence()
	accepted, earlier := locale.T("Evidence"), locale.T("Evidence of the work accepted earlier")
	if evidence.NeedsNoCheck {
		accepted, earlier = locale.T("The accepted work"), locale.T("The work accepted earlier")
	}
	if state.Accepted && !state.Job.Answered {
		add(outcomePassage, accepted, wording.Report(state, evidence.Markdown()))
		return all
	}
	add(outcomePassage, earlier, wording.Report(state, state.Delivery.Evidence))
	if _, waits := state.Acceptance(); !waits && !state.Accepted && len(evidence.Checks) > 0 {
		add(outcomePassage, locale.T("Evidence so far; the work is not accepted"), wording.Report(state, evidence.Markdown()))
	}
	return all
}

func bodiesOf(passages []passage) (bodies []*string) {
	for i := range passages {
		bodies = append(bodies, &passages[i].body)
	}
	return bodies
}

func entryHeading(kind engine.EntryKind, role, step string) string {
	switch kind {
	case engine.HumanEntry:
		return locale.F("You, to %s", cmp.Or(role, locale.T("the team")))
	case engine.NoticeEntry:
		return locale.T("Notice")
	}
	return role + locale.F(" (%s)", locale.Name(step)+locale.T(", ")+locale.Name(string(kind)))
}

// ExportMarkdown writes the same for a person. Whatever a user, model or
// command wrote is fenced, so that no viewer runs or hides any of it.
func ExportMarkdown(w io.Writer, id string, state *engine.State, secrets *secret.Vault) error {
	passages := passagesOf(state)
	secrets.MaskAll(bodiesOf(passages)...)
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s\n%s\n", locale.F("Session %s", id), reply.Fence("text", visible.Line(secrets.Mask(state.Title))),
		locale.F("Status: %s. %s.", locale.T(string(state.Status())), describeUsage(state.Usage())))
	var bodies []string
	for i, p := range passages {
		bodies = append(bodies, p.body)
		if next := i + 1; next < len(passages) && p.kind == tellPassage && passages[next].kind == tellPassage {
			continue // a heading for each would bury them
		}
		p.body, bodies = strings.Join(bodies, "\n"), nil
		language := "markdown"
		if p.kind == commandPassage {
			language = "text"
		}
		fmt.Fprintf(&text, "\n## %s\n\n%s", secrets.Mask(p.heading), reply.Fence(language, visible.Text(p.body)))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
