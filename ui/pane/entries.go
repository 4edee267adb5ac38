package pane

import (
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// A message of the human is folded to this many lines, and at most this many bytes are read for them.
const (
	foldedLines = 4
	foldedBytes = 4096
)

// History is a pane of what was said: a role's, or the transcript.
type History interface {
	Pane
	LeaveToGates(steps []string)
	Unfold()
}

// feed is a history as it is drawn, in a role's pane and in the transcript alike.
type feed struct {
	look     *paint.Look
	gallery  *Gallery
	view     scroll.View
	unfolded bool
	lastKind engine.EntryKind
	replies  map[string]*replySection // the latest of each step
	atGate   []*replySection
}

func (f *feed) clear() {
	*f = feed{look: f.look, gallery: f.gallery, unfolded: f.unfolded, view: scroll.View{Follows: true}, replies: map[string]*replySection{}}
}

func isReply(entry engine.Entry) bool {
	return entry.Kind == engine.ReplyEntry || entry.Kind == engine.PartialEntry
}

func (f *feed) add(entry engine.Entry) {
	look := f.look
	if said := entry.World; said != nil && said.Seat != "" && entry.Kind == engine.HumanEntry {
		entry.Text = "@" + said.Seat + " " + entry.Text
	} else if said != nil && entry.Kind == engine.ReplyEntry {
		f.view.Add(scroll.Block(func(int) []string { return []string{nameOfSeat(look, said.Seat)} }))
	}
	switch entry.Kind {
	case engine.TellEntry:
		f.view.Add(scroll.Lazy(func() scroll.Section { return told(look, entry) }))
	case engine.ReplyEntry, engine.PartialEntry:
		reply := f.newReply()
		f.addReply(reply)
		f.finish(reply, entry)
	case engine.HumanEntry:
		f.view.Add(scroll.Lazy(func() scroll.Section { return f.message(entry.Text) }))
	case engine.ToolEntry:
		f.view.Add(hanging(look, look.Muted.Of("→ "), wording.ToolCall(entry.Text), look.Muted.Wrap))
	case engine.NoticeEntry:
		f.addNotice(entry.Notice.Local())
	}
	if len(entry.Pictures) > 0 {
		f.view.Add(f.gallery.Thumbnails(entry.Pictures))
	}
}

// finish gives a reply its final text. One that streamed keeps its drawn lines, and the reader's place in them.
func (f *feed) finish(reply *replySection, entry engine.Entry) {
	reply.set(entry.Text, entry.Reasoning)
	if entry.World == nil { // a step's last reply need not be that of the seat at its gate
		f.replies[entry.Step] = reply
	}
	if entry.Kind == engine.PartialEntry {
		f.view.Add(hanging(f.look, "", locale.T("(cut short)"), f.look.Muted.Wrap))
	}
}

func (f *feed) addNotice(text string) {
	f.view.Add(hanging(f.look, f.look.Warning.Of("• "), text, f.notice))
}

// notice wraps the items of a list each beside its dash.
func (f *feed) notice(text string, width int) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if item, isItem := strings.CutPrefix(line, "- "); isItem {
			lines = append(lines, f.look.Hang(f.look.Muted.Of("– "), paint.Plain.Wrap(item, width-2))...)
		} else {
			lines = append(lines, f.look.Muted.Wrap(line, width)...)
		}
	}
	return lines
}

// separate leaves a gap before an entry, except among tool calls that no divider parts.
func (f *feed) separate(kind engine.EntryKind, divided bool) {
	if len(f.view.Sections) > 0 && (divided || kind != engine.ToolEntry || f.lastKind != engine.ToolEntry) {
		f.view.Add(scroll.Gap)
	}
	f.lastKind = kind
}

// divide adds a line across the pane. Its label is worded only if it comes into view.
func (f *feed) divide(label func() string) {
	f.view.Add(scroll.Block(func(width int) []string { return []string{divider(f.look, label(), width)} }))
}

// LeaveToGates has the last reply of each step stand as one line, unless the human is reading back.
func (f *feed) LeaveToGates(steps []string) {
	for _, reply := range f.atGate {
		reply.isAtGate = false
	}
	f.atGate = f.atGate[:0]
	for _, step := range steps {
		if reply := f.replies[step]; reply != nil && !f.view.Scrolled() {
			reply.isAtGate, f.atGate = true, append(f.atGate, reply)
		}
	}
}

// Unfold shows or hides reasoning and the rest of long messages.
func (f *feed) Unfold() {
	f.unfolded = !f.unfolded
	f.view.Changed()
}

// Scroll moves through the history.
func (f *feed) Scroll(lines int) { f.view.Scroll(lines) }

func (f *feed) message(text string) scroll.Section {
	quote := func(text string, width int) []string {
		return paint.Margin(f.look.Accent.Of("▌ "), paint.Bold.Wrap(text, width-2))
	}
	return &fold{unfolded: &f.unfolded, whole: scroll.NewText(text, quote), short: scroll.Block(func(width int) []string {
		lines := quote(strings.ToValidUTF8(text[:min(len(text), foldedBytes)], ""), width)
		if len(lines) > foldedLines {
			return append(lines[:foldedLines-1], f.look.Accent.Of("▌ ")+f.look.Muted.Of(locale.T("▸ more")))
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
