package pane

import (
	"strings"

	"teamtui/agents/engine"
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
}

func (r *Role) addReply(entry engine.Entry) *replySection {
	r.separate(entry)
	p := &replySection{look: r.look, thoughts: scroll.NewText("", func(text string, width int) []string {
		return paint.Margin(r.look.Border.Of("┆ "), r.look.Muted.Wrap(text, width-2))
	})}
	r.view.Add(&fold{unfolded: &r.unfolded, short: gist{p}, whole: p.thoughts}, p)
	return p
}

func (p *replySection) set(text, reasoning string) {
	p.text, p.reasoning = text, reasoning
	p.thoughts.SetText(reasoning)
	if p.document != nil {
		p.document.SetText(text)
	}
}

func (p *replySection) Chunks() int {
	if p.document == nil {
		p.document = markdown.New(p.look.Theme)
		p.document.SetText(p.text)
	}
	return p.document.Chunks()
}

func (p *replySection) Chunk(i, width int) []string { return p.document.Chunk(i, width) }
func (p *replySection) Words(i, width int) string   { return p.document.Words(i, width) }

// gist is a reply's reasoning folded to one line, which shows its latest words.
type gist struct{ of *replySection }

func (g gist) Chunks() int { return min(len(g.of.reasoning), 1) }

func (g gist) Chunk(_, width int) []string {
	label := locale.T("▸ reasoning: ")
	look, thought := g.of.look, strings.TrimSpace(g.of.reasoning)
	thought = thought[strings.LastIndexByte(thought, '\n')+1:]
	if room := max(width-look.Width(label)-1, 0); len(thought) > room {
		thought = "…" + strings.ToValidUTF8(thought[len(thought)-room:], "")
	}
	return []string{look.Muted.Of(look.Cut(label+visible.Line(thought), width))}
}
