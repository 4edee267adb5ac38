package pane

import (
	"strings"
	"unicode/utf8"

	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// replySection is a reply of a model. Its text is parsed only once it comes into view.
type replySection struct {
	look            *paint.Look
	text, reasoning string
	document        *markdown.Document
	thoughts        *scroll.Text
	lead            scroll.Section // the thoughts, folded or not
	isAtGate        bool
}

func (f *feed) newReply() *replySection {
	p := &replySection{look: f.look, thoughts: scroll.NewText("", func(text string, width int) []string {
		return paint.Margin(f.look.Border.Of("┆ "), f.look.Muted.Wrap(text, width-2))
	})}
	p.lead = &fold{unfolded: &f.unfolded, short: gist{p}, whole: p.thoughts}
	return p
}

func (f *feed) addReply(p *replySection) { f.view.Add(p.lead, p) }

func (p *replySection) set(text, reasoning string) {
	if p.document != nil && text != p.text {
		p.document.SetText(wording.Reply(text))
	}
	p.text, p.reasoning = text, reasoning
	p.thoughts.SetText(reasoning)
}

func (p *replySection) Chunks() int {
	if p.isAtGate {
		return 1
	}
	if p.document == nil {
		p.document = markdown.New(p.look.Theme)
		p.document.SetText(wording.Reply(p.text))
	}
	return p.document.Chunks()
}

func (p *replySection) Chunk(i, width int) []string {
	if p.isAtGate {
		return p.look.Hang(p.look.Warning.Of("◆ "), p.look.Muted.Wrap(locale.T("Its handoff is at the gate."), width-2))
	}
	return p.document.Chunk(i, width)
}

func (p *replySection) Words(i, width int) string {
	if p.isAtGate {
		return ""
	}
	return p.document.Words(i, width)
}

// gist is a reply's reasoning folded to one line, which shows its latest words.
type gist struct{ of *replySection }

func (g gist) Chunks() int { return min(len(g.of.reasoning), 1) }

func (g gist) Chunk(_, width int) []string {
	label := locale.T("▸ reasoning: ")
	look, thought := g.of.look, strings.TrimSpace(g.of.reasoning)
	thought = thought[strings.LastIndexByte(thought, '\n')+1:]
	room := max(width-look.Width(label), 1)
	thought = strings.ToValidUTF8(thought[max(len(thought)-utf8.UTFMax*(room+1), 0):], "") // so that a long line is not measured
	return []string{look.Muted.Of(look.Cut(label+look.CutStart(visible.Line(thought), room-1), width))}
}
