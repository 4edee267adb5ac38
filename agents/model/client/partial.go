package client

import (
	"strings"
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// maxReply bounds a reply's text, reasoning and calls together. It is several times any model's output limit.
const maxReply = 8 << 20

// A partialReply is put together from a stream's pieces.
type partialReply struct {
	report          *reporter
	text, reasoning strings.Builder
	think           thinkSplitter
	calls           callSet
	finished        bool

	size      int
	loopCheck time.Time
	// runaway is set when the reply would never end.
	runaway bool
}

func newPartialReply(report *reporter, patience time.Duration) *partialReply {
	return &partialReply{report: report, loopCheck: time.Now().Add(patience)}
}

func (p *partialReply) add(piece wire.Piece) {
	text, thought := p.think.split(piece.Text)
	p.write(text, piece.Reasoning+thought)
	p.size += len(piece.Text) + len(piece.Reasoning) + piece.Kept
	for _, call := range piece.Calls {
		p.size += p.calls.add(call)
	}
	p.finished = p.finished || piece.Finished
	p.runaway = p.size > maxReply || p.loops()
}

func (p *partialReply) write(text, reasoning string) {
	p.text.WriteString(text)
	p.reasoning.WriteString(reasoning)
	if text != "" || reasoning != "" {
		p.report.send(model.Progress{Text: text, Reasoning: reasoning})
	}
}

// loops looks for a loop once a second, and only in a reply that has run for a
// while: one that arrives faster costs no waiting, and the size limit ends it.
func (p *partialReply) loops() bool {
	if time.Until(p.loopCheck) > 0 {
		return false
	}
	p.loopCheck = time.Now().Add(time.Second)
	return loopPeriod(p.text.String()) > 0 || loopPeriod(p.reasoning.String()) > 0 || loopPeriod(p.calls.lastArguments()) > 0
}

func (p *partialReply) finish(ending wire.Ending) model.Reply {
	p.write(p.think.flush())
	m := ending.Message
	m.Role, m.Content, m.Reasoning = model.Assistant, p.text.String(), p.reasoning.String()
	if m.Reasoning == "" {
		m.Content, m.Reasoning = splitUnopenedThink(m.Content)
	}
	if p.runaway {
		m.Content, m.Reasoning = trimLoop(m.Content), trimLoop(m.Reasoning)
	}
	if len(m.Content) != p.text.Len() || len(m.Reasoning) != p.reasoning.Len() {
		p.report.restart(model.Progress{Text: m.Content, Reasoning: m.Reasoning})
	}
	cut := p.runaway || ending.Cut
	if !cut {
		m.ToolCalls = p.calls.finish()
	}
	return model.Reply{Message: m, Cut: cut}
}
