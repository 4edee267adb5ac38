package pane

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/ui/diffview"
	"teamtui/ui/markdown"
	"teamtui/ui/scroll"
)

// Clip is a text that can be copied, as its author wrote it rather than as it is drawn.
type Clip struct{ Name, Text string }

// Copyable is a pane that offers clips.
type Copyable interface {
	// Clips lists them, the likeliest first. Some may be empty.
	Clips() []Clip
}

// Clips offers the lowest reply in sight and its blocks, and then the last reply if that is another.
func (f *feed) Clips() (clips []Clip) {
	_, end := f.view.Sight()
	shown, last := lastReply(f.view.Sections[:end]), lastReply(f.view.Sections)
	if shown != nil && shown != last {
		clips = append(shown.clips(locale.T("the reply in sight")), Clip{locale.T("the last reply"), last.text})
	} else if last != nil {
		clips = last.clips(locale.T("the last reply"))
	}
	return clips
}

func lastReply(sections []scroll.Section) *replySection {
	for _, section := range slices.Backward(sections) {
		if reply, ok := section.(*replySection); ok && reply.text != "" {
			return reply
		}
	}
	return nil
}

func (p *replySection) clips(name string) []Clip {
	return append([]Clip{{name, p.text}}, blocksOf(p.text)...)
}

func blocksOf(text string) (clips []Clip) {
	for _, block := range markdown.Blocks(text) {
		clips = append(clips, Clip{strings.TrimSpace(locale.F("the block %s", block.Info)), block.Code})
	}
	return clips
}

// Clips offers the handoffs and their parts, or in the diff view the changes first. Files that are left out are in no patch.
func (g *Gates) Clips() (clips []Clip) {
	page := g.page()
	diff := patchOf(locale.T("the diff"), slices.DeleteFunc(slices.Clone(page.files), func(file *changedFile) bool { return file.leftOut })...)
	if g.ShowsFiles() {
		file := page.files[page.menu.Selected]
		return []Clip{diff, patchOf(locale.F("the diff of %s", file.Path), file), file.clip()}
	}
	if g.Gate().Kind == engine.AcceptanceGate {
		e := g.state.Evidence()
		if e.NeedsNoCheck {
			return []Clip{{locale.T("the document"), e.Document}, diff}
		}
		return []Clip{diff, {locale.T("the review"), phrase.Paragraphs(e.Findings, e.Review)}, {locale.T("the start command"), cmp.Or(g.state.Outside, g.state.Program)}}
	}
	for _, o := range page.offers {
		clips = append(clips, Clip{locale.T("the handoff"), o.Handoff.Text()})
	}
	clips = append(clips, diff)
	for _, o := range page.offers {
		for _, file := range o.files {
			clips = append(clips, file.clip())
		}
		for _, command := range o.Handoff.Commands {
			clips = append(clips, Clip{locale.T("the command"), command.Script})
		}
		clips = append(clips, blocksOf(o.Handoff.Prose)...)
	}
	return clips
}

// patchOf says in its name if it lacks a file.
func patchOf(name string, files ...*changedFile) Clip {
	changes, lacks := make([]diffview.File, len(files)), 0
	for i, file := range files {
		if changes[i] = file.File; !diffview.Patchable(file.File) {
			lacks++
		}
	}
	if lacks > 0 {
		name = locale.F("%s, without %s", name, locale.Count(lacks, "binary or large file"))
	}
	return Clip{name, diffview.Patch(changes...)}
}

func (f *changedFile) clip() Clip {
	if f.New().IsLink() {
		return Clip{}
	}
	return Clip{locale.F("the file %s", f.Path), f.After}
}

// shownRun is a finished run, and the first of its sections.
type shownRun struct {
	*record.Run
	first int
}

// Clips offers each finished command in sight and its output, the lowest first.
func (r *Runs) Clips() (clips []Clip) {
	start, end := r.view.Sight()
	for _, run := range slices.Backward(r.finished) {
		if run.first >= end {
			continue
		}
		if isProof(run.Run) { // its command is that of a check, but its output is not
			clips = append(clips, Clip{locale.T("what the proof tried"), run.Outcome.Text})
		} else {
			clips = append(clips, Clip{locale.F("the output of %s", wording.Command(run.Run)), run.Outcome.Text}, Clip{locale.T("the command"), run.Command.Script})
		}
		if run.first <= start {
			break
		}
	}
	return clips
}
