package headless

import (
	"io"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/wording"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/secret"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/webpage"
	"teamtui/ui/mermaid"
)

const longestOpenDiff = 60 // lines; a longer one is folded

// diagramWidths are tried in turn. The first fills the page's column, and a wider drawing is scaled or scrolled.
var diagramWidths = []int{112, 160, 400}

// ExportHTML writes a session as one page: first what came of it, and then how.
func ExportHTML(w io.Writer, id string, state *engine.State, secrets *secret.Vault) error {
	p := &sessionPage{state: state, mask: secrets.Mask, shown: map[string]bool{}}
	passages, changes := passagesOf(state), state.ChangesSince(0)
	// A value that only a later text gives away must be masked in the earlier ones too.
	texts := bodiesOf(passages)
	for i := range changes {
		texts = append(texts, &changes[i].Before, &changes[i].After)
	}
	secrets.MaskAll(texts...)

	page := webpage.Page{
		Title:    p.mask(state.Title),
		Subtitle: locale.F("Session %s", id) + " · " + locale.T(string(state.Status())) + " · " + describeUsage(state.Usage()),
	}
	add := func(heading string, parts ...webpage.Part) {
		page.Sections = append(page.Sections, webpage.Section{Heading: heading, Parts: parts})
	}
	add(locale.T("Request"), p.requests()...)
	documents := state.Documents()
	for _, document := range documents {
		add(p.mask(locale.Name(document.Step)), p.markdown(wording.Reply(document.Prose)))
	}
	var history []webpage.Part
	for _, passage := range passages {
		if passage.kind == outcomePassage {
			add(p.mask(passage.heading), p.markdown(passage.body))
		} else {
			history = append(history, p.passage(passage))
		}
	}
	add(locale.T("Pictures"), p.pictures()...)
	add(locale.T("Changes"), p.diffs(changes)...)
	if len(documents)+len(changes) > 0 { // Otherwise the talk is what the team made.
		history = []webpage.Part{webpage.Folded(locale.T("Every message, handoff and command"), history...)}
	}
	add(locale.T("Transcript"), history...)
	_, err := w.Write(page.HTML())
	return err
}

type sessionPage struct {
	state *engine.State
	mask  func(string) string
	shown map[string]bool // pictures, by ID
}

func (p *sessionPage) markdown(text string) webpage.Part {
	return webpage.MarkdownWith(p.mask(text), func(info, code string) webpage.Part {
		if mermaid.IsFence(info) {
			return diagram(code)
		}
		return webpage.Fence(info, code)
	})
}

func diagram(source string) webpage.Part {
	var err error
	for _, width := range diagramWidths {
		var drawing mermaid.Drawing
		if drawing, err = mermaid.Draw(source, width); err == nil {
			return webpage.Join(webpage.Text(drawing.Title), webpage.Drawing(drawing.SVG()), webpage.Note(drawing.Remark()),
				webpage.Folded(locale.T("Mermaid source"), webpage.Code("", source)))
		}
	}
	return webpage.Join(webpage.Code("", source), webpage.Note(mermaid.Explain(err)))
}

// requests is all that the human said, with what they attached.
func (p *sessionPage) requests() (parts []webpage.Part) {
	for _, entry := range p.state.Entries {
		if entry.Kind != engine.HumanEntry {
			continue
		}
		if len(parts) > 0 {
			parts = append(parts, webpage.Note(p.mask(entryHeading(entry.Kind, wording.Role(p.state, entry.Role), entry.Step))))
		}
		parts = append(parts, webpage.Text(p.mask(entry.Text)), p.once(entry.Pictures...))
	}
	return parts
}

// once shows those pictures that the page does not have yet.
func (p *sessionPage) once(pictures ...picture.Picture) webpage.Part {
	var parts []webpage.Part
	for _, one := range pictures {
		if !p.shown[one.ID] {
			p.shown[one.ID] = true
			parts = append(parts, webpage.Picture(p.mask(strings.TrimSuffix(one.Name+" · "+one.Caption, " · ")), one.Data))
		}
	}
	return webpage.Join(parts...)
}

// pictures has those of acceptance, the plots of the good cells, and then whatever else a role looked at.
func (p *sessionPage) pictures() []webpage.Part {
	evidence := p.state.Evidence()
	parts := []webpage.Part{p.once(evidence.References...)}
	for _, shot := range evidence.Screenshots {
		if parts = append(parts, p.once(shot.Picture)); shot.Outdated {
			parts = append(parts, webpage.Note(locale.T("Files have changed since this screenshot.")))
		}
	}
	for _, cell := range engine.View[record.Cells](p.state).All() {
		parts = append(parts, p.plots(cell.Run.Outcome)...)
	}
	var others []webpage.Part
	for _, entry := range p.state.Entries {
		others = append(others, p.once(entry.Pictures...))
	}
	return append(parts, webpage.Folded(locale.T("Other pictures that the team looked at"), others...))
}

// plots has the paths where they were saved as captions.
func (p *sessionPage) plots(outcome *record.Outcome) (parts []webpage.Part) {
	for _, output := range outcome.Outputs {
		if len(output.PNG) > 0 && len(parts) < len(outcome.Plots) {
			parts = append(parts, webpage.Picture(p.mask(outcome.Plots[len(parts)]), output.PNG))
		}
	}
	return parts
}

// diffs takes changes whose texts are masked already, since a diff may cut a secret in two.
func (p *sessionPage) diffs(changes []patch.Change) (parts []webpage.Part) {
	for _, change := range changes {
		if change.Ignored {
			continue
		}
		diff, show := p.mask(diffOf(change)), webpage.Titled
		if strings.Count(diff, "\n") > longestOpenDiff {
			show = webpage.Folded
		}
		parts = append(parts, show(p.mask(change.Path), webpage.Code("diff", diff)))
	}
	return parts
}

func (p *sessionPage) passage(passage passage) webpage.Part {
	heading := p.mask(passage.heading)
	switch passage.kind {
	case commandPassage:
		return webpage.Folded(phrase.Title(passage.body), webpage.Code("", passage.body))
	case handoffPassage:
		return webpage.Folded(heading, p.markdown(passage.body))
	case asidePassage, tellPassage:
		return webpage.Note(heading + locale.T(": ") + passage.body)
	}
	return webpage.Titled(heading, p.markdown(passage.body))
}
