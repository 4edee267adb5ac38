package pane

import (
	"fmt"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/exec/workspace"
	"teamtui/internal/visible"
	"teamtui/ui/diffview"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// sheet gathers the content of a gate. Everything on it wraps, so that nothing is cut.
type sheet struct {
	look     *paint.Look
	sections []scroll.Section
}

func (s *sheet) add(sections ...scroll.Section) { s.sections = append(s.sections, sections...) }

// part adds sections after a gap.
func (s *sheet) part(sections ...scroll.Section) {
	if len(s.sections) > 0 && len(sections) > 0 {
		s.add(scroll.Gap)
	}
	s.add(sections...)
}

func (s *sheet) heading(text string) { s.part(hanging(s.look, "", text, s.look.Heading.Wrap)) }

func (s *sheet) warning(text string) scroll.Section {
	return hanging(s.look, (paint.Bold + s.look.Warning).Of("! "), text, s.look.Warning.Wrap)
}

func (s *sheet) markdown(text string) scroll.Section {
	document := markdown.New(s.look.Theme)
	document.SetText(text)
	return document
}

// handoff puts what will be written and run before the prose, so that no length of prose can push it out of sight.
func (s *sheet) handoff(gate engine.Gate, author string) {
	if gate.Notice != "" {
		s.add(s.warning(gate.Notice))
	}
	if isSmall(gate) {
		s.add(hanging(s.look, "", "Type in the input to answer "+author+", or hand its reply on as it is.", paint.Plain.Wrap))
		return
	}
	handoff := gate.Handoff
	actions := s.files(handoff.Changes)
	for _, command := range handoff.Commands {
		actions = append(actions, s.command(command))
	}
	s.part(actions...)
	switch {
	case gate.Kind == engine.ReportGate:
		s.part(s.markdown(handoff.Prose))
	case handoff.Prose != "":
		s.part(scroll.NewText(handoff.Prose, markdown.Plain))
	case len(actions) == 0:
		s.part(hanging(s.look, "", "The handoff is empty.", s.look.Muted.Wrap))
	}
}

// tagged sets a tag at the end of the first line or, where there is no room, above it.
func (s *sheet) tagged(lines []string, tag string, width int) []string {
	switch {
	case tag == "":
		return lines
	case len(lines) == 1 && s.look.Width(lines[0]+tag)+2 <= width:
		return []string{lines[0] + "  " + tag}
	}
	return append(wrapColoured(tag, width), lines...)
}

func (s *sheet) files(changes []workspace.Change) []scroll.Section {
	var sections []scroll.Section
	for _, change := range changes {
		sections = append(sections, scroll.Block(func(width int) []string {
			added, removed := diffview.Stat(diffview.File(change))
			mark, tag := s.look.Added.Of("+ "), s.look.Added.Of(fmt.Sprintf("+%d", added))
			if !change.Created {
				mark, tag = s.look.Warning.Of("~ "), tag+s.look.Removed.Of(fmt.Sprintf(" −%d", removed))
			}
			return s.look.Hang(mark, s.tagged(paint.Bold.Verbatim(visible.Line(change.Path), width-2), tag, width-2))
		}))
	}
	return sections
}

func (s *sheet) command(command reply.Command) scroll.Section {
	var check, network string
	if command.Check {
		check = s.look.Muted.Of(visible.Line(paint.Join(" ", "check", strings.Join(command.Criteria, " "))))
	}
	if command.Network {
		network = (paint.Bold + s.look.Warning).Of("uses the network")
	}
	return s.script(command.Script, paint.Join("  ", check, network))
}

func (s *sheet) script(script, tag string) scroll.Section {
	return scroll.Block(func(width int) []string {
		return s.tagged(s.look.Hang(s.look.Accent.Of("$ "), s.look.Code.Verbatim(script, width-2)), tag, width)
	})
}

func (s *sheet) diff(changes []workspace.Change) scroll.Section {
	return scroll.Lazy(func() scroll.Section {
		files := make([]diffview.File, len(changes))
		for i, change := range changes {
			files[i] = diffview.File(change)
		}
		return diffview.New(s.look.Theme, files)
	})
}
