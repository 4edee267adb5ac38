package pane

import (
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/wording"
	"teamtui/exec/grant"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// A longer list of files is cut, so that it cannot push a command or the evidence out of reach.
const longestList = 24

// sheet gathers the content of a gate. Everything on it wraps, so that nothing is cut.
type sheet struct {
	look     *paint.Look
	files    []*changedFile
	plots    []scroll.Section
	pictures [][]scroll.Section       // by row, each with its gap
	granted  map[string][]grant.Grant // by script
	keepKey  string                   // "" where nothing can be kept
	listKey  string                   // of the list of the evidence; "" except at acceptance
	reading  reading
	reportOf *engine.State // nil unless the text is teamtui's own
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

func (s *sheet) markdown(text string) scroll.Section {
	document := markdown.New(s.look.Theme)
	if s.reportOf != nil {
		document.SetText(wording.Report(s.reportOf, text))
	} else {
		document.SetText(wording.Reply(text))
	}
	return document
}

// handoff puts what will be written and run before the prose, so that no length of prose can push it out of sight.
func (s *sheet) handoff(gate engine.Gate, author string, changed *amendment) {
	s.notice(gate.Notice)
	s.amended(changed)
	if isSmall(gate) {
		s.add(hanging(s.look, "", locale.F("Type in the input to answer %s, or hand its reply on as it is.", author), paint.Plain.Wrap))
		return
	}
	handoff, actions := gate.Handoff, s.actions(gate.Handoff)
	s.part(actions...)
	s.leftovers(handoff.Left)
	switch {
	case gate.Kind == engine.ToolGate: // its arguments must show as they are sent
		s.part(scroll.NewText(handoff.Prose, markdown.Plain))
	case handoff.Prose == "" && len(actions) == 0:
		s.part(hanging(s.look, "", locale.T("The handoff is empty."), s.look.Muted.Wrap))
	default:
		s.prose(handoff.Prose, changed)
	}
}

// notice adds teamtui's own words.
func (s *sheet) notice(n notice.Notice) {
	if !n.IsZero() {
		s.add(hanging(s.look, (paint.Bold + s.look.Warning).Of("! "), n.Local(), s.look.Warning.Wrap))
	}
}

func (s *sheet) amended(changed *amendment) {
	if changed != nil {
		s.add(hanging(s.look, (paint.Bold + s.look.Accent).Of("± "), changed.summary(), s.look.Accent.Wrap))
	}
}

func (s *sheet) actions(handoff record.Handoff) []scroll.Section {
	actions := s.fileList()
	for _, command := range handoff.Commands {
		actions = append(actions, s.command(command))
	}
	return actions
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

func (s *sheet) fileList() []scroll.Section {
	var sections []scroll.Section
	files := s.files
	if len(files) > longestList {
		files = files[:longestList/2]
	}
	for _, file := range files {
		sections = append(sections, scroll.Block(func(width int) []string {
			sign, tag := file.marks(s.look)
			name := visible.Line(paint.Join(" → ", file.From, file.Path))
			return s.look.Hang(sign, s.tagged(paint.Bold.Verbatim(name, width-2), tag, width-2))
		}))
	}
	if rest := s.files[len(files):]; len(rest) > 0 {
		sections = append(sections, hanging(s.look, s.look.Warning.Of("… "), describeRest(rest), s.look.Warning.Wrap))
	}
	return sections
}

func describeRest(files []*changedFile) string {
	created, deleted := 0, 0
	for _, file := range files {
		if file.Created {
			created++
		} else if file.Deleted {
			deleted++
		}
	}
	return locale.F("and %d more files: %d new, %d changed, %d deleted. The diff view lists all.", len(files), created, len(files)-created-deleted, deleted)
}

func (s *sheet) command(command reply.Command) scroll.Section {
	if command.Cell {
		return s.cell(command.Script)
	}
	var tags []string
	if command.Check {
		tags = append(tags, s.look.Muted.Of(strings.TrimSpace(locale.F("check %s", criteriaOf(command)))))
	}
	if command.Serve {
		tags = append(tags, (paint.Bold + s.look.Accent).Of(locale.T("a server: keeps running")))
	}
	if command.Network {
		tags = append(tags, (paint.Bold + s.look.Warning).Of(locale.T("uses the network")))
	}
	return s.script(command.Script, tags...)
}

func criteriaOf(command reply.Command) string {
	var names []string
	for _, id := range command.Criteria {
		names = append(names, locale.Name(id))
	}
	return visible.Line(strings.Join(names, " "))
}

func (s *sheet) cell(code string) scroll.Section {
	tag := paint.Join("  ", s.look.Muted.Of(locale.T("Python, for the kernel")), s.look.Warning.Of(describeGrants(s.granted[code])))
	return scroll.Block(func(width int) []string {
		return append(wrapColoured(tag, width), python(s.look, code).Chunk(0, width)...)
	})
}

func (s *sheet) script(script string, tags ...string) scroll.Section {
	tag := paint.Join("  ", append(tags, s.look.Warning.Of(describeGrants(s.granted[script])))...)
	return scroll.Block(func(width int) []string {
		return s.tagged(s.look.Hang(s.look.Accent.Of("$ "), s.look.Code.Verbatim(script, width-2)), tag, width)
	})
}

// diff adds the changes that approving would write.
func (s *sheet) diff() {
	for _, file := range s.files {
		if !file.leftOut && !file.isProse {
			s.part(file.section)
		}
	}
}

// aside adds something that is good to know, and no reason to decide either way.
func (s *sheet) aside(text string) {
	s.add(hanging(s.look, s.look.Muted.Of("· "), text, s.look.Muted.Wrap))
}

func (s *sheet) leftovers(paths []string) {
	if len(paths) > 0 && s.keepKey != "" {
		s.aside(locale.F("Left behind in the copy, unless %s keeps it: %s", s.keepKey, listSome(paths)))
	}
}

// listSome names the first few of what may be thousands.
func listSome(names []string) string {
	const most = 6
	listed := visible.Line(strings.Join(names[:min(len(names), most)], locale.T(", ")))
	if len(names) > most {
		return locale.F("%s and %d more", listed, len(names)-most)
	}
	return listed
}

// indented is a section behind a margin of two cells.
type indented struct {
	scroll.Section
	margin string
}

func (in indented) Chunk(i, width int) []string {
	return paint.Margin(in.margin, in.Section.Chunk(i, width-2))
}

func (in indented) Words(i, width int) string { return scroll.WordsOf(in.Section, i, width-2) }
