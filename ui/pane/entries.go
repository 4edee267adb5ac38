package pane

import (
	"strings"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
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
			r.view.Add(hanging(look, "", locale.T("(cut short)"), look.Muted.Wrap))
		}
	case engine.HumanEntry:
		r.separate(entry)
		r.view.Add(scroll.Lazy(func() scroll.Section { return r.message(entry.Text) }))
	case engine.ToolEntry:
		r.separate(entry)
		r.view.Add(hanging(look, look.Muted.Of("→ "), entry.Text, look.Muted.Wrap))
	case engine.NoticeEntry:
		r.addNotice(entry.Notice.Local())
	}
	if len(entry.Pictures) > 0 {
		r.view.Add(r.gallery.Thumbnails(entry.Pictures))
	}
}

func (r *Role) addNotice(text string) {
	r.separate(engine.Entry{Kind: engine.NoticeEntry})
	r.view.Add(hanging(r.look, r.look.Warning.Of("• "), text, r.notice))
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
			return append(lines[:foldedLines-1], r.look.Accent.Of("▌ ")+r.look.Muted.Of(locale.T("▸ more")))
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
