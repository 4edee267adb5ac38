package headless

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/secret"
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

// ExportMarkdown writes the same for a person. Whatever a user, model or
// command wrote is fenced, so that no viewer runs or hides any of it.
func ExportMarkdown(w io.Writer, id string, state *engine.State, secrets *secret.Vault) error {
	var text strings.Builder
	section := func(heading, language, body string) {
		if strings.TrimSpace(body) != "" {
			fmt.Fprintf(&text, "\n## %s\n\n%s", heading, reply.Fence(language, visible.Text(secrets.Mask(body))))
		}
	}
	fmt.Fprintf(&text, "# Session %s\n\n%s\nStatus: %s. %s.\n", id, reply.Fence("text", visible.Line(state.Title)), state.Status(), record.DescribeUsage(state.Usage()))
	for _, news := range newsSince(state, 0, 0) {
		switch e := news.event.(type) {
		case entryEvent:
			section(entryHeading(e), "markdown", e.Text)
		case handoffEvent:
			section("Handed on: "+e.Step, "markdown", handoffText(state, news.seq))
		case outputEvent:
			section("Command", "text", "$ "+e.Command+"\n"+e.plain())
		}
	}
	for _, gate := range state.Gates {
		section("Waiting at a gate: "+gate.Step, "markdown", newGateEvent(state, gate).Text)
	}
	if state.Accepted && !state.Job.Answered {
		section("Evidence", "markdown", state.Evidence().Markdown())
	}
	// Once more, for a value that only a later section gave away.
	_, err := io.WriteString(w, secrets.Mask(text.String()))
	return err
}

func entryHeading(e entryEvent) string {
	switch engine.EntryKind(e.Type) {
	case engine.HumanEntry:
		return "You, to " + cmp.Or(e.Role, "the team")
	case engine.NoticeEntry:
		return "Notice"
	}
	return fmt.Sprintf("%s (%s, %s)", e.Role, e.Step, e.Type)
}
