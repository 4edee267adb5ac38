package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"teamtui/agents/model"
)

// maxReply bounds a reply's text, reasoning and calls together. It is several times any model's output limit.
const maxReply = 8 << 20

// A draft puts a reply together from its chunks.
type draft struct {
	report          *reporter
	text, reasoning strings.Builder
	reasoningField  string
	think           thinkSplitter
	details         []*detail
	reasoningItems  []json.RawMessage
	phase           string
	calls           callSet
	usage           *wireUsage
	cached          int
	finishReason    string

	size      int
	loopCheck time.Time
	// runaway is set when the reply would never end.
	runaway bool
}

func newDraft(report *reporter, patience time.Duration) *draft {
	return &draft{report: report, loopCheck: time.Now().Add(patience)}
}

func (d *draft) add(c chunk) {
	d.usage = cmp.Or(c.Usage, d.usage)
	if c.Timings != nil {
		d.cached = c.Timings.Cached
	}
	d.phase = cmp.Or(c.phase, d.phase)
	if c.reasoningItem != nil {
		d.reasoningItems = append(d.reasoningItems, c.reasoningItem)
		d.size += len(c.reasoningItem)
	}
	if len(c.Choices) == 0 {
		return
	}
	choice := &c.Choices[0]
	d.usage = cmp.Or(choice.Usage, d.usage)
	d.finishReason = cmp.Or(d.finishReason, choice.FinishReason)
	change := cmp.Or(choice.Message, &choice.Delta)

	reasoning, field := change.reasoning()
	d.reasoningField = cmp.Or(d.reasoningField, field)
	text, thought := d.think.split(change.Content.text)
	d.write(text, reasoning+thought)
	d.size += len(change.Content.text) + len(reasoning)
	for _, piece := range change.ReasoningDetails {
		d.addDetail(piece)
	}
	for _, piece := range change.ToolCalls {
		d.size += d.calls.add(piece)
	}
	d.runaway = d.size > maxReply || d.loops()
}

func (d *draft) write(text, reasoning string) {
	d.text.WriteString(text)
	d.reasoning.WriteString(reasoning)
	if text != "" || reasoning != "" {
		d.report.send(model.Progress{Text: text, Reasoning: reasoning})
	}
}

// loops looks for a loop once a second, and only in a reply that has run for a
// while: one that arrives faster costs no waiting, and the size limit ends it.
func (d *draft) loops() bool {
	if time.Until(d.loopCheck) > 0 {
		return false
	}
	d.loopCheck = time.Now().Add(time.Second)
	return loopPeriod(d.text.String()) > 0 || loopPeriod(d.reasoning.String()) > 0 || loopPeriod(d.calls.lastArguments()) > 0
}

// detail is one block of reasoning_details. The pieces of a text block are joined.
type detail struct {
	fields map[string]any
	text   strings.Builder
}

func (d *draft) addDetail(piece map[string]any) {
	const textBlock = "reasoning.text"
	last := len(d.details) - 1
	if last < 0 || piece["type"] != textBlock || d.details[last].fields["type"] != textBlock {
		d.details = append(d.details, &detail{fields: map[string]any{}})
		d.size += len(fmt.Sprint(piece))
		last++
	}
	for name, value := range piece {
		if text, ok := value.(string); ok && name == "text" {
			d.details[last].text.WriteString(text)
		} else if value != nil && value != "" {
			d.details[last].fields[name] = value
		}
	}
}

func (d *draft) finish(origin, name string, prices listing) (model.Reply, error) {
	switch d.finishReason {
	case "content_filter":
		return model.Reply{}, errFiltered
	case "error", "abort", "aborted", "insufficient_system_resource":
		return model.Reply{}, fmt.Errorf("it ended with the finish reason %s", d.finishReason)
	}
	d.write(d.think.flush())
	m := model.Message{
		Role: model.Assistant, Content: d.text.String(), Reasoning: d.reasoning.String(),
		Origin: origin, Model: name, ReasoningField: d.reasoningField, ReasoningItems: d.reasoningItems, Phase: d.phase,
	}
	if m.Reasoning == "" {
		m.Content, m.Reasoning = splitUnopenedThink(m.Content)
	}
	if d.runaway {
		m.Content, m.Reasoning = trimLoop(m.Content), trimLoop(m.Reasoning)
	}
	if len(m.Content) != d.text.Len() || len(m.Reasoning) != d.reasoning.Len() {
		d.report.restart(model.Progress{Text: m.Content, Reasoning: m.Reasoning})
	}
	for _, block := range d.details {
		if block.text.Len() > 0 {
			block.fields["text"] = block.text.String()
		}
		encoded, _ := json.Marshal(block.fields) // It came from JSON.
		m.ReasoningDetails = append(m.ReasoningDetails, encoded)
	}
	cut := d.runaway || d.finishReason == "length" || d.finishReason == "model_length"
	if !cut {
		m.ToolCalls = d.calls.finish()
	}
	return model.Reply{Message: m, Cut: cut, Usage: d.usage.priced(prices, d.cached, time.Now())}, nil
}
