package pane

import (
	"strings"

	"teamtui/agents/engine"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// A message of the human is folded to this many lines, and at most this many bytes are read for them.
const (
	foldedLines = 4
	foldedBytes = 4096
)

func (r *Role) add(entry engine.Entry) {
	look := r.look
	switch entry.Kind {
	case engine.ReplyEntry, engine.PartialEntry:
		// The finished reply takes over the streamed one, with its drawn lines and the reader's place in them.
		finished := r.streaming
		if r.streaming = nil; finished == nil {
			finished = r.addReply(entry)
		}
		finished.set(entry.Text, entry.Reasoning)
		if entry.Kind == engine.PartialEntry {
			r.view.Add(hanging(look, "", "(cut short)", look.Muted.Wrap))
		}
	case engine.HumanEntry:
		r.separate(entry)
		r.view.Add(scroll.Lazy(func() scroll.Section { return r.message(entry.Text) }))
	case engine.ToolEntry:
		r.separate(entry)
		r.view.Add(hanging(look, look.Muted.Of("→ "), entry.Text, look.Muted.Wrap))
	case engine.NoticeEntry:
		r.separate(entry)
		r.view.Add(hanging(look, look.Warning.Of("• "), entry.Text, r.notice))
	}
}

// notice wraps the items of a list each beside its dash.
func (r *Role) notice(text string, width int) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if item, isItem := strings.CutPrefix(line, "- "); isItem {
			lines = append(lines, r.look.Hang(r.look.Muted.Of("– "), paint.Plain.Wrap(item, width-2))...)
		} else {
			lines = append(lines, r.look.Muted.Wrap(line, width)...)
		}
	}
	return lines
}

// separate leaves a gap before an entry, and names the step where a role goes on to another.
func (r *Role) separate(entry engine.Entry) {
	if r.last.Kind != "" && (entry.Kind != engine.ToolEntry || r.last.Kind != engine.ToolEntry) {
		r.view.Add(scroll.Gap)
	}
	r.last.Kind = entry.Kind
	if entry.Kind != engine.ReplyEntry {
		return
	}
	name, task := entry.Step, sharedTask(r.state.Team, entry.Step)
	if task != nil {
		name = nameOfTask(task)
	}
	if r.last.Step != entry.Step && (r.last.Step != "" || task != nil) {
		r.starts[entry.Step] = len(r.view.Sections)
		r.view.Add(scroll.Block(func(width int) []string {
			return []string{divider(r.look, r.ink.Of(visible.Line(name)), width)}
		}))
	}
	r.last.Step = entry.Step
}

func (r *Role) message(text string) scroll.Section {
	quote := func(text string, width int) []string {
		return paint.Margin(r.look.Accent.Of("▌ "), paint.Bold.Wrap(text, width-2))
	}
	return &fold{unfolded: &r.unfolded, whole: scroll.NewText(text, quote), short: scroll.Block(func(width int) []string {
		lines := quote(strings.ToValidUTF8(text[:min(len(text), foldedBytes)], ""), width)
		if len(lines) > foldedLines {
			return append(lines[:foldedLines-1], r.look.Accent.Of("▌ ")+r.look.Muted.Of("▸ more"))
		}
		return lines
	})}
}

// fold is a section in two lengths.
type fold struct {
	unfolded     *bool
	short, whole scroll.Section
}

func (f *fold) shown() scroll.Section {
	if *f.unfolded {
		return f.whole
	}
	return f.short
}

func (f *fold) Chunks() int                 { return f.shown().Chunks() }
func (f *fold) Chunk(i, width int) []string { return f.shown().Chunk(i, width) }
func (f *fold) Words(i, width int) string   { return scroll.WordsOf(f.shown(), i, width) }

// answer is a reply of a model. Its text is parsed only once it comes into view.
type answer struct {
	look            *paint.Look
	text, reasoning string
	document        *markdown.Document
	thoughts        *scroll.Text
}

func (r *Role) addReply(entry engine.Entry) *answer {
	r.separate(entry)
	p := &answer{look: r.look, thoughts: scroll.NewText("", func(text string, width int) []string {
		return paint.Margin(r.look.Border.Of("┆ "), r.look.Muted.Wrap(text, width-2))
	})}
	r.view.Add(&fold{unfolded: &r.unfolded, short: gist{p}, whole: p.thoughts}, p)
	return p
}

func (p *answer) set(text, reasoning string) {
	p.text, p.reasoning = text, reasoning
	p.thoughts.SetText(reasoning)
	if p.document != nil {
		p.document.SetText(text)
	}
}

func (p *answer) Chunks() int {
	if p.document == nil {
		p.document = markdown.New(p.look.Theme)
		p.document.SetText(p.text)
	}
	return p.document.Chunks()
}

func (p *answer) Chunk(i, width int) []string { return p.document.Chunk(i, width) }
func (p *answer) Words(i, width int) string   { return p.document.Words(i, width) }

// gist is a reply's reasoning folded to one line, which shows its latest words.
type gist struct{ of *answer }

func (g gist) Chunks() int { return min(len(g.of.reasoning), 1) }

func (g gist) Chunk(_, width int) []string {
	const label = "▸ reasoning: "
	look, thought := g.of.look, strings.TrimSpace(g.of.reasoning)
	thought = thought[strings.LastIndexByte(thought, '\n')+1:]
	if room := max(width-look.Width(label)-1, 0); len(thought) > room {
		thought = "…" + strings.ToValidUTF8(thought[len(thought)-room:], "")
	}
	return []string{look.Muted.Of(look.Cut(label+visible.Line(thought), width))}
}
