package pane

import (
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/diffview"
	"teamtui/ui/markdown"
	"teamtui/ui/mermaid"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// largestMarked bounds the two versions of a document that are rendered whole, to be compared. Their sources always are.
const largestMarked = 128 << 10

// reading is how the human has chosen to see the text at a gate.
type reading struct {
	source     bool
	otherMarks bool // the changes are marked if they usually are not, and the reverse
}

// amendment is how a document differs from its earlier version.
type amendment struct {
	earlier              string
	file                 string // if that is the content of one, which approving replaces
	added, removed, kept int    // lines
	headings             []string
}

// amendmentAt is nil unless a gate holds a document that has changed.
func amendmentAt(state *engine.State, gate engine.Gate) *amendment {
	earlier, file := state.EarlierVersion(gate), ""
	for _, change := range gate.Handoff.Changes {
		if isSavedProse(gate, change) { // approving replaces what is on disk, so that matters more
			earlier, file = change.Before, change.Path
		}
	}
	if earlier == "" {
		return nil
	}
	a := &amendment{earlier: strings.TrimSpace(earlier), file: file}
	heading, fenced := "", false
	for _, line := range diffview.Interleave(linesOf(earlier), linesOf(gate.Handoff.Prose)) {
		if line.Mark != '-' && strings.HasPrefix(line.Text, "```") {
			fenced = !fenced
		}
		if title, found := strings.CutPrefix(strings.TrimLeft(line.Text, "#"), " "); found && line.Text[0] == '#' && !fenced {
			heading = locale.Name(title)
		}
		a.count(line, heading)
	}
	if a.added+a.removed == 0 {
		return nil
	}
	return a
}

// linesOf leaves out the empty ones, which say nothing of how much has changed.
func linesOf(text string) []string {
	return strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

func (a *amendment) count(line diffview.Line, heading string) {
	switch line.Mark {
	case ' ':
		if !strings.HasPrefix(line.Text, "#") { // every document of a step has the same headings
			a.kept++
		}
		return
	case '+':
		a.added++
	default:
		a.removed++
	}
	if heading != "" && !slices.Contains(a.headings, heading) {
		a.headings = append(a.headings, heading)
	}
}

// isRewrite reports whether so little is left that marks would bury the new text.
func (a *amendment) isRewrite() bool { return a.file == "" && a.removed > 2*a.kept }

func (a *amendment) isMarked(r reading) bool { return a.isRewrite() == r.otherMarks }

// summary names where the changes are, since they may lie below the fold.
func (a *amendment) summary() string {
	switch {
	case a.file != "":
		return locale.F("Compared with your %s: +%d −%d", a.file, a.added, a.removed)
	case a.isRewrite():
		return locale.F("Rewritten since the last version: +%d −%d", a.added, a.removed)
	case len(a.headings) == 0:
		return locale.F("Changed since the last version: +%d −%d", a.added, a.removed)
	}
	return locale.F("Changed in %s: +%d −%d", listSome(a.headings), a.added, a.removed)
}

// prose adds a handoff's text, rendered or as its source, with what has changed marked in its place.
func (s *sheet) prose(text string, changed *amendment) {
	draw := s.markdown
	if s.reading.source {
		draw = func(text string) scroll.Section { return scroll.NewText(text, markdown.Plain) }
	}
	switch {
	case text == "":
	case changed == nil || !changed.isMarked(s.reading):
		s.part(draw(text))
	case s.reading.source:
		s.part(marked(s.look, draw(changed.earlier), draw(text)))
	case len(changed.earlier)+len(text) > largestMarked:
		s.aside(locale.T("It is so long that only its source has the changes marked."))
		s.part(draw(text))
	default:
		s.part(marked(s.look, draw(withoutOldDiagrams(changed.earlier, text)), draw(text)))
	}
}

// withoutOldDiagrams leaves of each that has changed only the source lines that are gone, since two drawings cannot be read as one.
func withoutOldDiagrams(earlier, now string) string {
	blocks, stays := markdown.Blocks(now), map[string]bool{}
	for line := range strings.Lines(now) {
		stays[line] = true
	}
	for _, block := range markdown.Blocks(earlier) {
		if mermaid.IsFence(block.Info) && !slices.Contains(blocks, block) {
			gone := slices.DeleteFunc(slices.Collect(strings.Lines(block.Code)), func(line string) bool { return stays[line] })
			earlier = strings.Replace(earlier, block.Info+"\n"+block.Code, "\n"+strings.Join(gone, ""), 1)
		}
	}
	return earlier
}

// marked is the later of two versions, with a sign beside each line that is new and each that has gone.
// It compares them as they are drawn, so that a table or a list keeps its shape.
func marked(look *paint.Look, before, after scroll.Section) scroll.Section {
	return scroll.Block(func(width int) (lines []string) {
		width = max(width-2, 1)
		for _, line := range diffview.Interleave(allLines(before, width), allLines(after, width)) {
			switch words := ansi.Strip(line.Text); {
			case line.Mark == '-' && strings.TrimSpace(words) == "":
			case line.Mark == '-':
				lines = append(lines, look.Removed.Of("− "+words))
			case line.Mark == '+' && strings.TrimSpace(words) != "":
				lines = append(lines, (paint.Bold+look.Added).Of("+ ")+line.Text)
			default:
				lines = append(lines, "  "+line.Text)
			}
		}
		return lines
	})
}

func allLines(section scroll.Section, width int) (lines []string) {
	for i := range section.Chunks() {
		lines = append(lines, section.Chunk(i, width)...)
	}
	return lines
}

// isSavedProse reports whether a change only puts the gate's own text into a file.
func isSavedProse(gate engine.Gate, change diffview.File) bool {
	return change.Path == gate.Handoff.Saves && change.IsText() && strings.TrimSpace(change.After) == strings.TrimSpace(gate.Handoff.Prose)
}

// Authors names the steps whose last reply an open gate shows. The acceptance of an analysis opens with its answer.
func (g *Gates) Authors() (steps []string) {
	for _, gate := range g.state.Gates {
		switch {
		case gate.Kind == engine.HandoffGate && !gate.OfCommand:
			steps = append(steps, gate.Step)
		case gate.Kind == engine.AcceptanceGate && g.state.Team.HasKernel() && g.state.Job.Direct == "":
			steps = append(steps, g.state.Team.Step(gate.Step).Needs...)
		}
	}
	return steps
}

// HasProse reports whether the gates on show have text that is rendered.
func (g *Gates) HasProse() bool {
	return !g.ShowsFiles() && !g.Small() && slices.ContainsFunc(g.page().offers, func(o offer) bool { return o.Handoff.Prose != "" && o.Kind != engine.ToolGate })
}

// ShowsSource reports whether that text is shown as it was written.
func (g *Gates) ShowsSource() bool { return g.reading.source }

// ToggleSource turns from the rendered text to its source, or back.
func (g *Gates) ToggleSource() {
	g.reading.source = !g.reading.source
	g.reread()
}

// Amends reports whether a document on show has an earlier version, and whether the changes are marked.
func (g *Gates) Amends() (amends, marked bool) {
	for _, o := range g.page().offers {
		if o.changed != nil {
			return true, o.changed.isMarked(g.reading)
		}
	}
	return false, false
}

// ToggleMarks shows or hides what has changed in the documents on show.
func (g *Gates) ToggleMarks() {
	g.reading.otherMarks = !g.reading.otherMarks
	g.reread()
}

// reread draws the gates on show in another way, at about the same place.
func (g *Gates) reread() {
	page := g.page()
	page.whole.Replace(g.describe(page.offers).Sections)
	if len(page.columns) > 0 {
		page.columns = g.columns(page.offers[0].Gate, page)
	}
	maps.DeleteFunc(g.pages, func(_ string, other *gatePage) bool { return other != page })
}
